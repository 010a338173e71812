# CPack reads this once for each kind of package.
set(components program notices)
if(CPACK_MAPC_BUNDLES AND CPACK_GENERATOR STREQUAL "TGZ")
  list(APPEND components libraries)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS)
foreach(component IN LISTS components)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_MAPC_BUILD} mapc ${component} /)
endforeach()
