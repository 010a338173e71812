# What the executable needs on one system or another.
if(MAPC_MIMALLOC)
  # The geometry stages make and drop millions of small polygons. Once linked, it takes the place of malloc.
  find_package(mimalloc 2 REQUIRED)
  target_link_libraries(mapc PRIVATE mimalloc)
  target_sources(mapc PRIVATE src/allocation.cpp)
endif()
