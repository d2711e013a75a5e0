cmake_minimum_required(VERSION 3.25)
project(oddsmith VERSION 0.1.0 DESCRIPTION "The engine for dice and games of chance" LANGUAGES CXX)

option(ODDSMITH_TESTS "Build the tests" OFF)
option(ODDSMITH_BENCHMARKS "Build the benchmarks" OFF)
set(ODDSMITH_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Contraction into fused multiply-adds would make results depend on the processor.
add_compile_options(-Wall -Wextra -ffp-contract=off)
if(ODDSMITH_SANITIZE)
  add_compile_options(-fsanitize=${ODDSMITH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ODDSMITH_SANITIZE})
endif()

find_package(Threads REQUIRED)
# These three are used through their headers: src/base/format.cpp and src/simd/targets.cpp say why.
find_path(BOOST_INCLUDE_DIR boost/unordered/unordered_flat_map.hpp REQUIRED)
find_path(FMT_INCLUDE_DIR fmt/format-inl.h REQUIRED)
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(oddsmith STATIC ${library_sources})
add_library(oddsmith::oddsmith ALIAS oddsmith)
include(games/embed.cmake)
target_include_directories(oddsmith PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(oddsmith PUBLIC cxx_std_20)
target_link_libraries(oddsmith PRIVATE $<BUILD_INTERFACE:oddsmith_internal> Threads::Threads)

# What the library's own shells and tests need to include its internal headers.
add_library(oddsmith_internal INTERFACE)
target_include_directories(oddsmith_internal INTERFACE src)
target_include_directories(oddsmith_internal SYSTEM
                           INTERFACE ${BOOST_INCLUDE_DIR} ${FMT_INCLUDE_DIR} ${HIGHWAY_INCLUDE_DIR})
target_compile_definitions(oddsmith_internal INTERFACE ODDSMITH_VERSION="${PROJECT_VERSION}")

add_subdirectory(cli)
add_subdirectory(serve)
if(ODDSMITH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ODDSMITH_BENCHMARKS)
  add_subdirectory(bench)
endif()
include(cmake/install.cmake)
