# Read at the start of Embree's build, which does not know MinGW.

# It would take the compiler for Microsoft's.
set(CMAKE_CXX_COMPILER_FRONTEND_VARIANT GNU)
# It asks for checks that MinGW has only in a further library.
add_compile_options(-U_FORTIFY_SOURCE -w)
# A static build installs this target, which it makes only for an older TBB.
add_library(TBB INTERFACE)
# TBB names this without looking for it.
find_package(Threads REQUIRED)

# mapc uses one kind of tree, of one kind of triangle. The other kinds are most of Embree's time to compile, and it has
# no options for them, so the lines that make and name them are taken out.
file(GLOB tables kernels/bvh/bvh?_factory.cpp kernels/bvh/bvh_intersector*_bvh?.cpp)
execute_process(COMMAND grep -lE "IF_ENABLED_TRIS.*Triangle4[iv]" ${tables} OUTPUT_VARIABLE untrimmed)
if(untrimmed)
  execute_process(COMMAND sed -Ei "/SELECT_SYMBOL.*Collider/d
                                   /^ *IF_ENABLED_TRIS/{/[^Q]BVH[48]Triangle4(Intersector|SceneBuilderSAH)/!d}" ${tables}
                  COMMAND_ERROR_IS_FATAL ANY)
endif()

function(trim_embree)
  set(unused "curve_inter|instance|collider|refit|rotate|_hair|_morton|_spatial|_mb|_twolevel|\\.rc")
  string(APPEND unused "|scene_(user|quad|curves|line|grid|points)")
  foreach(target embree embree_avx embree_avx2 embree_avx512)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "(${unused})[^/]*$")
    # The code for AVX builds the trees of the later instruction sets.
    list(FILTER sources EXCLUDE REGEX "(builder|primrefgen)[^/]*avx(2|512)\\.cpp$")
    set_property(TARGET ${target} PROPERTY SOURCES ${sources})
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/kernels/common/default.h)
  endforeach()
endfunction()
cmake_language(DEFER CALL trim_embree)
