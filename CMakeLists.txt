# Builds the C++ core and its tests, without R. R builds its package from src/Makevars.
cmake_minimum_required(VERSION 3.18)
project(repcompare LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
# Most of the compiler's time goes into Eigen, which a single unit needs only once.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each target as one unit")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_package(Threads REQUIRED)
find_path(EIGEN_FOLDER Eigen/Core PATH_SUFFIXES eigen3 cmeel.prefix/include/eigen3 REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.cpp)
add_library(repcompare_core STATIC ${core_sources})
target_include_directories(repcompare_core PUBLIC src/core)
target_include_directories(repcompare_core SYSTEM PUBLIC ${EIGEN_FOLDER})
target_compile_definitions(repcompare_core PUBLIC EIGEN_DONT_PARALLELIZE)
target_compile_options(repcompare_core PRIVATE -Wno-psabi)
target_link_libraries(repcompare_core PUBLIC Threads::Threads)

if(SKBUILD)
  add_subdirectory(python)
endif()

option(REPCOMPARE_TESTS "Build the core's tests" ON)
if(REPCOMPARE_TESTS)
  enable_testing()
  add_subdirectory(tests/core)
endif()
