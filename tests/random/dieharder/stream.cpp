// stream SEED STREAM: writes the generator's bytes until the reader goes.

#include <array>
#include <cstdio>
#include <string>

#include "oddsmith/random/rng.hpp"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  oddsmith::Rng rng(oddsmith::Seed::parse(argv[1]), std::stoull(argv[2]));
  std::array<std::byte, 1 << 16> bytes;
  do {
    rng.fill(bytes);
  } while (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size());
}
