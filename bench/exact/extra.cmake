add_executable(empty_program exact/empty.cpp)
