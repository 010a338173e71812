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

include(Catch)
catch_discover_tests(mapc_tests)
