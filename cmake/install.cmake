# What `cmake --install` installs: the component `program`. cmake/packages.cmake adds what only a download needs.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

install(TARGETS mapc)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs editors TYPE DOC)
# Not what a build of the examples left there.
install(DIRECTORY examples TYPE DOC FILES_MATCHING REGEX "\\.(vmf|vmt|map|wad|rad|txt)$")

if(NOT UNIX OR CMAKE_CROSSCOMPILING)
  return()
endif()

# Else CMake pads the built program's RPATH with empty entries, and those load libraries from the working folder.
set_target_properties(mapc PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

add_custom_command(TARGET mapc POST_BUILD VERBATIM
                   COMMAND mapc manual > mapc.1
                   COMMAND gzip -9nf mapc.1
                   COMMAND mapc completions bash > mapc.bash
                   COMMAND mapc completions zsh > _mapc
                   COMMAND mapc completions fish > mapc.fish)
# Debian's zsh looks in another folder for the completions of packages.
set(MAPC_ZSH_FOLDER zsh/site-functions CACHE STRING "Where under share/ the completions for zsh go")
install(FILES ${PROJECT_BINARY_DIR}/mapc.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/mapc.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME mapc)
install(FILES ${PROJECT_BINARY_DIR}/_mapc DESTINATION ${CMAKE_INSTALL_DATADIR}/${MAPC_ZSH_FOLDER})
install(FILES ${PROJECT_BINARY_DIR}/mapc.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

include(cmake/packages.cmake)
