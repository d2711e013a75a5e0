// GMP's own allocator aborts when the system has no memory, and would take Python or the server with it. These
// functions throw instead. GMP's frames have nothing to destroy, so all that unwinding them costs is their scratch
// memory.

#include <cstdlib>
#include <new>

#include "exact/weights/big.hpp"

namespace oddsmith::exact {
namespace {

// A product frees its old limbs before it asks for new ones. If that fails, the number still points to the old, and its
// destructor frees them again.
thread_local void* last_freed = nullptr;
thread_local void* dangling = nullptr;

void* granted(void* block) {
  if (block == nullptr) {
    dangling = last_freed;
    throw std::bad_alloc();
  }
  last_freed = nullptr;
  if (block == dangling) dangling = nullptr;
  return block;
}

void* allocate_limbs(std::size_t bytes) { return granted(std::malloc(bytes)); }

void* reallocate_limbs(void* block, std::size_t, std::size_t bytes) { return granted(std::realloc(block, bytes)); }

void free_limbs(void* block, std::size_t) {
  if (block == dangling) {
    dangling = nullptr;
    return;
  }
  last_freed = block;
  std::free(block);
}

}  // namespace

bool make_gmp_throw() noexcept {
  // Blocks from GMP's defaults and from ours are interchangeable. A program that has set its own keeps them.
  void* (*allocate)(std::size_t) = nullptr;
  void* (*reallocate)(void*, std::size_t, std::size_t) = nullptr;
  void (*release)(void*, std::size_t) = nullptr;
  void* (*by_default)(std::size_t) = nullptr;
  mp_get_memory_functions(&allocate, &reallocate, &release);
  mp_set_memory_functions(nullptr, nullptr, nullptr);
  mp_get_memory_functions(&by_default, nullptr, nullptr);
  const bool is_free = allocate == by_default;
  is_free ? mp_set_memory_functions(allocate_limbs, reallocate_limbs, free_limbs)
          : mp_set_memory_functions(allocate, reallocate, release);
  return is_free;
}

}  // namespace oddsmith::exact
