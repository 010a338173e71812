find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this setting ccache passes over every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

add_library(mapc_options INTERFACE)
target_compile_options(mapc_options INTERFACE -Wall -Wextra -Wshadow -fno-math-errno
                                              $<$<BOOL:${MAPC_WERROR}>:-Werror>)

# Parsing Eigen is most of a small file's compile time, so it is done once.
file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
add_library(mapc_common_headers OBJECT ${CMAKE_BINARY_DIR}/common_headers.cpp)
target_link_libraries(mapc_common_headers PUBLIC Eigen3::Eigen fmt::fmt mapc_options)
target_precompile_headers(mapc_common_headers PRIVATE <Eigen/Geometry> <fmt/format.h> <algorithm> <filesystem>
                          <functional> <map> <optional> <span> <string> <unordered_map> <vector>)

# mapc_component(name USES targets... LINKS targets...) builds src/name as a library.
# Its headers are reached through a folder that holds a link to src/name and nothing else,
# so including a header of a component that USES does not lead to fails the build.
# Windows keeps links for administrators, so a build there goes without that check.
function(mapc_component name)
  cmake_parse_arguments(arg "" "" "USES;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows\\.cpp$")
  endif()
  set(headers ${CMAKE_BINARY_DIR}/include/${name})
  if(CMAKE_HOST_WIN32)
    set(headers ${CMAKE_SOURCE_DIR}/src)
  else()
    file(MAKE_DIRECTORY ${headers})
    file(CREATE_LINK ${CMAKE_SOURCE_DIR}/src/${name} ${headers}/${name} SYMBOLIC)
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${headers})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS} mapc_common_headers)
  target_precompile_headers(${name} REUSE_FROM mapc_common_headers)
endfunction()
