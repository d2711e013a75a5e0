# One executable for each target: program_fuzzer.cpp makes program_fuzzer.
file(GLOB targets CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} checks.cpp grammar.cpp)
  target_link_libraries(${name} PRIVATE oddsmith oddsmith_internal ${GMP_LIBRARY})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
