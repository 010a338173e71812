add_executable(light_error light_error.cpp)
target_link_libraries(light_error PRIVATE inspect mapc_common_headers nlohmann_json::nlohmann_json)
target_precompile_headers(light_error REUSE_FROM mapc_common_headers)

add_test(NAME benchmark COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test ${PROJECT_BINARY_DIR})
