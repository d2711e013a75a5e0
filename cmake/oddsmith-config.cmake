include(CMakeFindDependencyMacro)
find_dependency(Threads)

# Only the linker needs GMP: no installed header includes it.
find_library(ODDSMITH_GMP_LIBRARY gmp)
if(NOT ODDSMITH_GMP_LIBRARY)
  set(oddsmith_FOUND FALSE)
  set(oddsmith_NOT_FOUND_MESSAGE "Oddsmith needs GMP: install it (libgmp-dev), or set ODDSMITH_GMP_LIBRARY.")
  return()
endif()
if(NOT TARGET oddsmith::gmp)
  add_library(oddsmith::gmp UNKNOWN IMPORTED)
  set_target_properties(oddsmith::gmp PROPERTIES IMPORTED_LOCATION "${ODDSMITH_GMP_LIBRARY}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/oddsmith-targets.cmake")
