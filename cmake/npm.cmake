find_program(NODE NAMES node nodejs REQUIRED)
find_program(NPM npm REQUIRED)

# mapc_npm_packages(folder) installs what the folder's lock file lists into node_modules of the same folder of the
# build. What needs them depends on the file `installed` there.
function(mapc_npm_packages folder)
  set(lists ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/package.json ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/package-lock.json)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${folder}/installed DEPENDS ${lists} VERBATIM
                     WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder}
                     COMMAND ${CMAKE_COMMAND} -E copy ${lists} .
                     COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --prefer-offline
                     COMMAND ${CMAKE_COMMAND} -E touch installed)
endfunction()
