# The downloads for Linux and macOS, which CPack makes. They add two components to `program`: `notices`, the licences
# of what is compiled into mapc, and in the Linux tarball `libraries`, the shared libraries with their licences.
set(notices ${CMAKE_INSTALL_DOCDIR}/licenses)
set(only_notices COMPONENT notices EXCLUDE_FROM_ALL)
install(FILES LICENSE TYPE DOC RENAME copyright ${only_notices})
install(FILES ${PROJECT_BINARY_DIR}/viewer/node_modules/three/LICENSE DESTINATION ${notices} RENAME three.js ${only_notices})

if(VCPKG_TOOLCHAIN)
  # Its libraries are static.
  install(DIRECTORY ${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share/ DESTINATION ${notices} ${only_notices}
          FILES_MATCHING PATTERN copyright)
  set(CPACK_GENERATOR TGZ)
elseif(LINUX)
  set(bundle ${CMAKE_INSTALL_LIBDIR}/mapc)
  cmake_path(RELATIVE_PATH bundle BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE way_to_bundle)
  set_property(TARGET mapc PROPERTY INSTALL_RPATH $ORIGIN/${way_to_bundle})
  # Unlike a RUNPATH, an RPATH also serves the libraries' own needs, so they are bundled unchanged.
  target_link_options(mapc PRIVATE LINKER:--disable-new-dtags)

  set(script "include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])")
  set(header_libraries ${Boost_INCLUDE_DIRS}/boost/version.hpp ${Eigen3_CONFIG} ${cxxopts_CONFIG} ${nlohmann_json_CONFIG})
  install(CODE "${script}\nmapc_install_notices([[${notices}]] [[${header_libraries}]])" ${only_notices})
  install(CODE "${script}\nmapc_install_libraries([[$<TARGET_FILE:mapc>]] [[${bundle}]] [[${notices}]])"
          COMPONENT libraries EXCLUDE_FROM_ALL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_MAPC_BUNDLES ON)
else()
  return()
endif()

string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
set(CPACK_PACKAGE_CONTACT "The mapc authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "map compiler for Source, GoldSrc and Quake")
set(CPACK_PACKAGE_DESCRIPTION "mapc compiles a .vmf or .map file into a playable BSP, with visibility and
light. It also packs, checks, draws and exports compiled maps.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS xdg-utils)
set(CPACK_MAPC_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package_contents.cmake)
include(CPack)
