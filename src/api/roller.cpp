#include "api/workspace.hpp"
#include "notation/expression_roller.hpp"
#include "notation/line.hpp"
#include "notation/lower.hpp"
#include "notation/reading.hpp"
#include "oddsmith/roll.hpp"

namespace oddsmith {

struct Roller::State {
  State(std::string_view expression, Limits limits) : text(expression), budget(std::move(limits)) {}

  std::string text;
  Source source{"<expression>", text};
  notation::Line tree;
  Budget budget;
  notation::ExpressionRoller roller{text, budget};
};

Roller::Roller(std::string_view expression, Dialect dialect, Limits limits)
    : state_(std::make_unique<State>(expression, std::move(limits))) {
  state_->source.locating([&] {
    state_->tree = notation::parse(state_->text, dialect);
    api::Workspace workspace(state_->budget, false);
    notation::require_defined(state_->tree.roll, workspace.graph, *workspace.engine);
  });
}

Roller::Roller(Roller&&) noexcept = default;
Roller& Roller::operator=(Roller&&) noexcept = default;
Roller::~Roller() = default;

const Roll& Roller::roll(Rng& rng) {
  return *state_->source.locating([&] { return &state_->roller.roll(state_->tree.roll, rng); });
}

Ratio Roller::total(Rng& rng) {
  return state_->source.locating([&] { return state_->roller.total(state_->tree.roll, rng); });
}

std::uint64_t Roller::times() const { return state_->tree.times; }

std::string_view Roller::text() const {
  const Span where = state_->tree.roll.where;
  return state_->source.text.substr(where.begin, where.end - where.begin);
}

std::string Roller::reading() const { return notation::reading_of(state_->tree); }

}  // namespace oddsmith
