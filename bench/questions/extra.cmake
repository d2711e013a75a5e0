add_executable(time_example questions/time_example.cpp)
target_link_libraries(time_example PRIVATE oddsmith ${GMP_LIBRARY})
