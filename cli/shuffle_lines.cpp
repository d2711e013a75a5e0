#include "shuffle_lines.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "oddsmith/random/sample.hpp"

namespace oddsmith::cli {
namespace {

constexpr std::size_t piece_bytes = 128 << 10;

/// Sets the top bit of those of the eight bytes at `at` that are `wanted`, and no other bit.
std::uint64_t match_bytes(const char* at, char wanted) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  constexpr std::uint64_t low_bits = ones * 0x7F;
  std::uint64_t word;
  std::memcpy(&word, at, sizeof word);
  word ^= ones * static_cast<unsigned char>(wanted);
  return ~(((word & low_bits) + low_bits) | word | low_bits);
}

/// Calls `found` with the offset just past each terminator. On short lines a call to memchr for each would take longer
/// than the shuffle, so this looks at 64 bytes at a time.
template <class Found>
void for_each_line_end(std::string_view text, char terminator, Found found) {
  std::size_t at = 0;
  for (; at + 64 <= text.size(); at += 64) {
    std::uint64_t ends = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 64; i += 8)
      ends |= match_bytes(&text[at + i], terminator) * 0x0002040810204081 >> 56 << i;
    for (; ends != 0; ends &= ends - 1) found(at + std::countr_zero(ends) + 1);
  }
  for (; at < text.size(); ++at) {
    if (text[at] == terminator) found(at + 1);
  }
}

}  // namespace

Lines::Lines(Input& input, char terminator, Budget& budget) {
  std::size_t size = 0;
  for (std::size_t got = 1; got > 0; size += got) {
    if (text_.span().size() <= size + PieceWriter::padding) {
      const std::size_t wanted = std::max(static_cast<std::size_t>(input.status().st_size), 2 * size) + piece_bytes;
      budget.foresee("the input", 0, static_cast<double>(wanted));
      random::LargeArray<char> larger(wanted);
      std::copy_n(text_.span().begin(), size, larger.span().begin());
      text_ = std::move(larger);
    }
    got = input.read(text_.span().subspan(size, text_.span().size() - size - PieceWriter::padding));
    budget.spend(got);
  }
  if (size > 0 && text_.span()[size - 1] != terminator) text_.span()[size++] = terminator;
  index(size, terminator, budget);
}

Lines::Lines(std::span<const std::string> words, char terminator) : handles_(words.size()) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t begin = text.size();
    text.append(words[i]).push_back(terminator);
    handles()[i] = handle(begin, text.size());
  }
  text_ = random::LargeArray<char>(text.size() + PieceWriter::padding);
  std::ranges::copy(text, text_.span().begin());
}

inline Lines::Handle Lines::handle(std::size_t begin, std::size_t end) {
  if (end - begin >= long_line) [[unlikely]]
    long_ends_.push_back(end);
  return Handle{begin} << 16 | std::min(end - begin, long_line);
}

void Lines::index(std::size_t size, char terminator, Budget& budget) {
  const std::string_view text(text_.span().data(), size);
  std::size_t count = 0;
  std::size_t at = 0;
  for (; at + 8 <= size; at += 8) count += (match_bytes(&text[at], terminator) >> 7) * 0x0101010101010101 >> 56;
  count += std::ranges::count(text.substr(at), terminator);

  budget.foresee("the input", 0, static_cast<double>(size + count * sizeof(Handle)));
  handles_ = random::LargeArray<Handle>(count);
  for_each_line_end(text, terminator, [this, next = handles().data(), begin = std::size_t{0}](std::size_t end) mutable {
    *next++ = handle(std::exchange(begin, end), end);
  });
}

void Lines::write(std::span<const Handle> lines, PieceWriter& writer) const {
  constexpr std::size_t ahead = 24;  // Nearly every line is a cache miss, so many are asked for at once.
  const char* const text = text_.span().data();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i + ahead < lines.size()) {
      const char* const coming = text + (lines[i + ahead] >> 16);
      __builtin_prefetch(coming);
      __builtin_prefetch(coming + std::max<std::size_t>(lines[i + ahead] & long_line, PieceWriter::padding) - 1);
    }
    const std::size_t begin = lines[i] >> 16;
    std::size_t size = lines[i] & long_line;
    if (size == long_line) size = *std::ranges::upper_bound(long_ends_, begin) - begin;
    writer.padded_text({text + begin, size});
  }
}

std::vector<std::string> sample_lines(Input& input, char terminator, std::uint64_t count, Rng& rng, Budget& budget) {
  Reservoir<std::string> kept(count);
  const random::LargeArray<char> room(piece_bytes);
  std::string unfinished;  // The start of a line that the last piece cut.
  std::size_t held = 0;    // Once the sample is full, lines only take the place of others.
  while (const std::size_t got = input.read(room.span())) {
    std::string_view piece(room.span().data(), got);
    if (const std::size_t end = piece.find(terminator); end != piece.npos) {
      kept.offer(unfinished += piece.substr(0, end), rng);
      unfinished.clear();
      piece.remove_prefix(end + 1);
    }
    std::size_t begin = 0;
    for_each_line_end(piece, terminator, [&](std::size_t end) {
      kept.offer(piece.substr(begin, end - 1 - begin), rng);
      begin = end;
    });
    unfinished += piece.substr(begin);
    budget.spend(got);
    held += kept.size() < count ? got : 0;
    budget.foresee("the sample", 0, static_cast<double>(held + kept.size() * sizeof(std::string) + unfinished.size()));
  }
  if (!unfinished.empty()) kept.offer(unfinished, rng);
  return std::move(kept).finish(rng);
}

}  // namespace oddsmith::cli
