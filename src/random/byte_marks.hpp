#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "random/large_array.hpp"

namespace oddsmith::random {

/// Where one byte occurs in a text, as a bit for each place. On short lines, finding each end with its own call to
/// `memchr` would take longer than shuffling them.
class ByteMarks {
 public:
  ByteMarks(std::string_view text, char wanted);

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Calls `visit` with each offset, in order.
  template <class Visit>
  void for_each(Visit visit) const {
    std::size_t start = 0;
    for (std::uint64_t bits : words_.span()) {
      for (; bits != 0; bits &= bits - 1) visit(start + std::countr_zero(bits));
      start += 64;
    }
  }

 private:
  LargeArray<std::uint64_t> words_;
  std::size_t count_;
};

}  // namespace oddsmith::random
