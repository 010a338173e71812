find_package(Catch2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(mapc_tests ${sources})
target_link_libraries(mapc_tests PRIVATE pipeline inspect dungeon mapc_common_headers Catch2::Catch2WithMain hwy::hwy
                                         LibLZMA::LibLZMA ${SQUISH_LIBRARY} nlohmann_json::nlohmann_json)
target_precompile_headers(mapc_tests PRIVATE catch.h <Eigen/Geometry> <fmt/format.h> <filesystem>)
# The tests' own code takes far longer to optimise than to run.
target_compile_options(mapc_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(mapc_tests PRIVATE MAPC_EXECUTABLE="$<TARGET_FILE:mapc>"
                                              MAPC_EXAMPLES="${PROJECT_SOURCE_DIR}/examples"
                                              MAPC_ENGINE_GAME="${CMAKE_CURRENT_SOURCE_DIR}/engine")
add_dependencies(mapc_tests mapc)

if(MAPC_MPI)
  target_sources(mapc_tests PRIVATE farm/farm_test.cpp)
  set_property(SOURCE farm/farm_test.cpp PROPERTY COMPILE_DEFINITIONS MAPC_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()

mapc_npm_packages(browser)
target_sources(mapc_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/browser/installed)
target_link_libraries(mapc_tests PRIVATE stb_and_tinygltf)
set(node_path ${CMAKE_CURRENT_BINARY_DIR}/browser/node_modules:${PROJECT_BINARY_DIR}/viewer/node_modules)
set_property(SOURCE showroom.cpp PROPERTY COMPILE_DEFINITIONS MAPC_NODE="${NODE}" MAPC_NODE_PATH="${node_path}"
             MAPC_BROWSER_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/browser")

# Every build compiles the fuzzer, and scripts/fuzz links it.
add_library(fuzzed_parsers OBJECT fuzz/parsers.cpp)
target_link_libraries(fuzzed_parsers PRIVATE frontend inspect mapc_common_headers)
if(MAPC_FUZZ)
  add_executable(fuzzer $<TARGET_OBJECTS:fuzzed_parsers>)
  target_link_libraries(fuzzer PRIVATE frontend inspect)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

include(Catch)
catch_discover_tests(mapc_tests)
add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
