find_package(benchmark REQUIRED)

# One executable for each folder with Google Benchmark programs: bench/exact/*_bench.cpp make exact_bench.
# A folder that needs more, such as a peer's library, says so in its own extra.cmake.
file(GLOB timings CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_bench.cpp)
list(TRANSFORM timings REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_bench.cpp)
  add_executable(${folder}_bench ${sources})
  target_link_libraries(${folder}_bench PRIVATE oddsmith oddsmith_internal ${GMP_LIBRARY} benchmark::benchmark_main)
endforeach()

file(GLOB extras CONFIGURE_DEPENDS */extra.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
