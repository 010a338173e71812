# The page of `mapc view`, bundled with three.js into one C++ string.
mapc_npm_packages(viewer)
file(GLOB viewer_sources CONFIGURE_DEPENDS viewer/src/*)
add_custom_command(OUTPUT viewer_page.cpp VERBATIM
                   DEPENDS ${PROJECT_BINARY_DIR}/viewer/installed viewer/bundle.js ${viewer_sources}
                   COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${PROJECT_BINARY_DIR}/viewer/node_modules
                           ${NODE} ${PROJECT_SOURCE_DIR}/viewer/bundle.js ${PROJECT_BINARY_DIR}/viewer_page.cpp)
add_library(viewer_page STATIC ${PROJECT_BINARY_DIR}/viewer_page.cpp)
