#include <algorithm>

#include "base/format.hpp"
#include "oddsmith/edge.hpp"

namespace oddsmith {

std::string_view BundledGame::summary() const {
  const std::string_view comment = text.substr(text.find_first_not_of("\\ "));
  const std::string_view line = comment.substr(0, comment.find_first_of("\\\n"));
  return line.substr(0, line.find_last_not_of(". ") + 1);
}

std::span<const BundledGame> bundled_games() {
  static constexpr std::array games{
#include "games.inc"
  };
  return games;
}

const BundledGame& bundled_game(std::string_view name) {
  const auto found = std::ranges::find(bundled_games(), name, &BundledGame::name);
  if (found != bundled_games().end()) return *found;
  std::string names;
  for (const BundledGame& game : bundled_games()) names += fmt::format("{}{}", names.empty() ? "" : ", ", game.name);
  throw Error(Error::Kind::input, fmt::format("there is no game '{:.80}'", name), "the bundled games are " + names);
}

}  // namespace oddsmith
