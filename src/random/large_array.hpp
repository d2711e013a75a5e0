#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>

namespace oddsmith::random {

/// Like `calloc` without the zeros: it throws `std::bad_alloc`, and `free` releases it.
void* allocate_large(std::size_t count, std::size_t item_bytes);

/// Uninitialised plain items, on huge pages where the system has them. For a large array that is touched once, and at
/// random, faults and address translation on small pages cost as much as the work.
template <class Item>
class LargeArray {
 public:
  explicit LargeArray(std::size_t size) : items_(static_cast<Item*>(allocate_large(size, sizeof(Item)))), size_(size) {}

  [[nodiscard]] std::span<Item> span() const { return {items_.get(), size_}; }

 private:
  struct Free {
    void operator()(Item* items) const { std::free(items); }
  };

  std::unique_ptr<Item, Free> items_;
  std::size_t size_;
};

}  // namespace oddsmith::random
