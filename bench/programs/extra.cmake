add_executable(time_programs programs/time_programs.cpp)
target_link_libraries(time_programs PRIVATE oddsmith oddsmith_internal ${GMP_LIBRARY})
