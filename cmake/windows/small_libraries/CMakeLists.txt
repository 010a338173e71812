# Two libraries for scripts/build-windows. libdeflate 1.14 has no CMake build, and Qhull's makes a dozen things more.
cmake_minimum_required(VERSION 3.25)
project(small_libraries LANGUAGES C)

file(GLOB sources ${LIBDEFLATE}/lib/*.c ${LIBDEFLATE}/lib/x86/*.c)
add_library(deflate STATIC ${sources})
target_include_directories(deflate PRIVATE ${LIBDEFLATE})
file(CONFIGURE OUTPUT libdeflate.pc CONTENT
     "Name: libdeflate\nDescription: DEFLATE\nVersion: 1\nLibs: -L${CMAKE_INSTALL_PREFIX}/lib -ldeflate\n")
install(TARGETS deflate)
install(FILES ${LIBDEFLATE}/libdeflate.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/libdeflate.pc DESTINATION lib/pkgconfig)

file(GLOB sources ${QHULL}/src/libqhull_r/*.c)
add_library(qhull_r STATIC ${sources})
install(TARGETS qhull_r EXPORT QhullConfig INCLUDES DESTINATION include)
install(EXPORT QhullConfig NAMESPACE Qhull:: DESTINATION lib/cmake/Qhull)
install(DIRECTORY ${QHULL}/src/libqhull_r TYPE INCLUDE FILES_MATCHING PATTERN *.h)
