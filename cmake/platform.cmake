# What the executable needs on one system or another.
if(MAPC_MIMALLOC)
  # The geometry stages make and drop millions of small polygons. Once linked, it takes the place of malloc.
  find_package(mimalloc 2 REQUIRED)
  target_link_libraries(mapc PRIVATE $<IF:$<TARGET_EXISTS:mimalloc>,mimalloc,mimalloc-static>)
  target_sources(mapc PRIVATE src/allocation.cpp)
endif()

if(WIN32)
  enable_language(RC)
  configure_file(cmake/windows/mapc.rc.in mapc.rc @ONLY)
  target_sources(mapc PRIVATE ${PROJECT_BINARY_DIR}/mapc.rc)
  set_property(SOURCE ${PROJECT_BINARY_DIR}/mapc.rc PROPERTY OBJECT_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/windows/mapc.manifest)
endif()

if(MINGW)
  # oneTBB names this without looking for it.
  find_package(Threads REQUIRED)
  # Every thread gets as much stack as Linux gives the first, for the trees' recursion.
  target_link_options(mapc PRIVATE -static LINKER:--stack,8388608 LINKER:--gc-sections)
  # See the end of src/support/platform_windows.cpp.
  target_link_options(support INTERFACE LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
endif()
