#pragma once

#include <array>
#include <memory>
#include <vector>

#include "oddsmith/random/rng.hpp"
#include "sample/column.hpp"

namespace oddsmith::sampling {

/// Rolls fair dice. Those of up to 256 sides are rolled in bulk, several to each 16 bits of the stream, and handed out
/// as they are wanted, so that a short column costs no more for each die than a long one.
class Tray {
 public:
  explicit Tray(Shelf& shelf);
  ~Tray();

  /// Forgets the dice that are left over, and goes on from the start of this stream.
  void restart(const Seed& seed, std::uint64_t stream);

  /// The column may be borrowed, and then lasts until the next roll.
  Column roll(Extent faces, std::size_t trials);

  [[nodiscard]] Rng& rng() { return rng_; }

 private:
  struct Heap;

  void refill(Heap& heap, std::size_t wanted);

  Shelf& shelf_;
  Rng rng_{Seed{}};
  std::array<std::unique_ptr<Heap>, 256> heaps_;  ///< By the number of sides, less 1.
};

}  // namespace oddsmith::sampling
