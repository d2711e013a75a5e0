#include "random/byte_marks.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "oddsmith/random/rng.hpp"
#include "support.hpp"

namespace oddsmith {
namespace {

TEST(ByteMarks, AgreeWithALookAtEachByte) {
  Rng rng(1);
  for (const std::size_t size : {0, 1, 63, 64, 65, 1000}) {
    std::string text;
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < size; ++i) {
      text += "\n\x8Ax"[rng.below(4)];
      if (text.back() == '\n') expected.push_back(i);
    }
    on_every_target([&] {
      const random::ByteMarks marks(text, '\n');
      std::vector<std::size_t> found;
      marks.for_each([&](std::size_t offset) { found.push_back(offset); });
      EXPECT_EQ(found, expected);
      EXPECT_EQ(marks.count(), expected.size());
    });
  }
}

}  // namespace
}  // namespace oddsmith
