cmake_minimum_required(VERSION 3.25)
project(mapc VERSION 0.1.0 LANGUAGES C CXX)

option(MAPC_TESTS "Build the tests" ON)
option(MAPC_MIMALLOC "Allocate with mimalloc, which sanitizers cannot see into" ${LINUX})
option(MAPC_MPI "Share a build among the ranks that mpirun starts" OFF)
option(MAPC_FUZZ "Link the fuzzer, as scripts/fuzz does" OFF)
option(MAPC_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/dependencies.cmake)
include(cmake/components.cmake)
include(cmake/npm.cmake)
include(cmake/viewer.cmake)

# Each folder names the folders that it may include. Includes run downward only.
mapc_component(support USES fmt::fmt TBB::tbb Boost::headers LINKS hwy::hwy PkgConfig::xxhash)
mapc_component(geometry USES Eigen3::Eigen Boost::headers LINKS embree hwy::hwy TBB::tbb)
mapc_component(world USES geometry support)
# This file rounds step by step, as engines do.
set_source_files_properties(src/world/luxel_extents.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off SKIP_PRECOMPILE_HEADERS ON)
mapc_component(assets USES world LINKS ${SQUISH_LIBRARY})
mapc_component(frontend USES assets)
mapc_component(csg USES world)
mapc_component(bsptree USES world LINKS hwy::hwy)
# So that every instruction set chooses the same planes.
set_source_files_properties(src/bsptree/plane_tally.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off SKIP_PRECOMPILE_HEADERS ON)
mapc_component(portals USES world)
mapc_component(surfaces USES portals)
mapc_component(collision USES assets csg bsptree portals LINKS Qhull::qhull_r)
mapc_component(combine USES collision)
mapc_component(pvs USES world LINKS hwy::hwy)
mapc_component(radiosity USES world LINKS hwy::hwy)
mapc_component(lumps USES world LINKS PkgConfig::libzip LibLZMA::LibLZMA)
mapc_component(packing USES assets lumps)
mapc_component(props USES collision radiosity lumps)
mapc_component(reuse USES assets LINKS hwy::hwy)
# What one build of mapc remembers, no other may recall.
add_custom_target(source_digest BYPRODUCTS source_digest.cpp VERBATIM COMMAND ${CMAKE_COMMAND}
                  -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${PROJECT_BINARY_DIR}/source_digest.cpp
                  "-DTOOLS=${CMAKE_CXX_COMPILER_VERSION} $<CONFIG> ${CMAKE_CXX_FLAGS} ${embree_VERSION}"
                  -P ${PROJECT_SOURCE_DIR}/cmake/source_digest.cmake)
target_sources(reuse PRIVATE ${PROJECT_BINARY_DIR}/source_digest.cpp)
mapc_component(farm USES reuse LINKS hwy::hwy)
if(MAPC_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
  target_link_libraries(farm PRIVATE MPI::MPI_CXX)
  target_compile_definitions(farm PRIVATE MAPC_MPI)
  set_target_properties(farm PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
else()
  file(GLOB mpi_sources src/farm/mpi/*.cpp)
  set_source_files_properties(${mpi_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()
mapc_component(inspect USES assets lumps props pvs
               LINKS viewer_page Boost::headers nlohmann_json::nlohmann_json PkgConfig::libdeflate stb_and_tinygltf)
mapc_component(dungeon USES frontend inspect)
mapc_component(pipeline USES frontend csg bsptree portals surfaces collision combine pvs radiosity lumps packing props
               reuse
               LINKS nlohmann_json::nlohmann_json)
mapc_component(cli USES pipeline inspect dungeon farm LINKS cxxopts::cxxopts nlohmann_json::nlohmann_json)
target_compile_definitions(cli PRIVATE MAPC_VERSION="${PROJECT_VERSION}")

add_executable(mapc src/main.cpp)
target_link_libraries(mapc PRIVATE cli mapc_options)
include(cmake/platform.cmake)
include(cmake/install.cmake)

if(MAPC_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
