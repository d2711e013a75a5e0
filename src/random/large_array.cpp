#include "random/large_array.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace oddsmith::random {

void* allocate_large(std::size_t count, std::size_t item_bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  if (count > PTRDIFF_MAX / item_bytes) throw std::bad_alloc();
  const std::size_t bytes = count * item_bytes;
  const std::size_t whole_pages = (bytes + huge_page - 1) / huge_page * huge_page;
  void* const memory = bytes < huge_page ? std::malloc(bytes + 1) : std::aligned_alloc(huge_page, whole_pages);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (bytes >= huge_page) ::madvise(memory, whole_pages, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace oddsmith::random
