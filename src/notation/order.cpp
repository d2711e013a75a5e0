#include "notation/order.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "notation/doubts.hpp"
#include "notation/rules.hpp"

namespace oddsmith::notation {
namespace {

/// The fixed order is that of the kinds in `Modifier::rule`, where filters rank with selections.
std::size_t stage_of(const Modifier& modifier) { return modifier.rule.index() - (modifier.is<Filter>() ? 1 : 0); }

bool rolls_again(const Modifier& modifier) { return modifier.is<Reroll, Explosion>(); }

/// Whether these are a minimum and a maximum that is no lower.
bool leave_room(const Clamp& one, const Clamp* other) {
  return other != nullptr && one.op != other->op && dice::apply(one.op, other->bound, one.bound, {}) == other->bound;
}

void append(Tests& tests, const Tests& more) { tests.insert(tests.end(), more.begin(), more.end()); }

class Ordering {
 public:
  Ordering(std::vector<Modifier>& modifiers, const Dice* dice, Span bare, const Scanner& scanner)
      : modifiers_(modifiers), dice_(dice), bare_(bare), scanner_(scanner) {}

  void settle() {
    if (scanner_.dialect() == Dialect::foundry) {
      move_where_it_changes_nothing();
      settle_foundry_clamps();
      require_settled_caps();
      return;
    }
    if (scanner_.dialect() == Dialect::standard) require_fixed_order();
    std::ranges::stable_sort(modifiers_, {}, stage_of);
    merge_tests();
    require_compatible();
  }

 private:
  [[nodiscard]] std::string_view typed(const Modifier& modifier) const { return scanner_.text(modifier.where); }

  /// Whether `early`, which was written first, gives the same result if it is applied after `late`.
  [[nodiscard]] bool commute(const Modifier& early, const Modifier& late) const {
    if (early.is<Count>()) return late.is<Selection>();
    if (!early.is<Selection>() || late.is<Unique>()) return false;
    const bool keeps_all = dice_ != nullptr && !dice_->rolled_count && std::ranges::none_of(modifiers_, adds_dice) &&
                           kept_places({&early, 1}, dice_->count).count == dice_->count;
    return keeps_all || late.is<Clamp>();
  }

  void require_fixed_order() const {
    for (auto late = modifiers_.begin(); late != modifiers_.end(); ++late) {
      for (auto early = modifiers_.begin(); early != late; ++early) {
        if (stage_of(*early) > stage_of(*late) && !commute(*early, *late)) fail_on_order(*early, *late);
      }
    }
  }

  [[nodiscard]] std::string respelled() const {
    std::vector<Modifier> sorted = modifiers_;
    std::ranges::stable_sort(sorted, {}, stage_of);
    std::string text(scanner_.text(bare_));
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      if (i == 0 || sorted[i].where.begin != sorted[i - 1].where.begin) text += typed(sorted[i]);
    }
    return text;
  }

  [[noreturn]] void fail_on_order(const Modifier& early, const Modifier& late) const {
    const bool foundry_can = early.is<Selection>() && rolls_again(late);
    fail(late.where,
         fmt::format("{} is written after {}, but is applied before it, and the order changes the result", typed(late),
                     typed(early)),
         "write " + respelled(), foundry_remedy(foundry_can, "to apply them as written"));
  }

  void move_where_it_changes_nothing() {
    for (auto late = modifiers_.begin(); late != modifiers_.end(); ++late) {
      const auto count = std::ranges::find_if(modifiers_.begin(), late, &Modifier::is<Count>);
      if (count != late && rolls_again(*late)) {
        fail(late->where,
             fmt::format("Foundry's manual has {} count the dice that {} rolls later, but its code adds their faces",
                         typed(*count), typed(*late)),
             fmt::format("write {} to count them", respelled()));
      }
      for (auto at = late; at != modifiers_.begin() && stage_of(at[-1]) > stage_of(*at) && commute(at[-1], *at); --at) {
        std::swap(at[-1], *at);
      }
    }
  }

  /// Foundry's clamps leave the face for later tests to see. Plain clamps are quicker, and stay where none can tell.
  void settle_foundry_clamps() {
    const auto first = std::ranges::find_if(modifiers_, &Modifier::is<Clamp>);
    const auto changes_faces = [](const Modifier& modifier) {
      const auto* explosion = modifier.as<Explosion>();
      return explosion != nullptr && (explosion->compound || explosion->penetrating);
    };
    if (first == modifiers_.end()) return;
    const auto count = std::ranges::find_if(modifiers_, &Modifier::is<Count>);
    if (std::ranges::any_of(modifiers_, changes_faces)) {  // That is not Foundry's notation, so its clamps are plain.
      const auto late = std::ranges::find_if(count, modifiers_.end(), &Modifier::is<Clamp>);
      if (late != modifiers_.end()) fail_on_order(*count, *late);
      return;
    }
    const auto selects = [](const Modifier& modifier) { return modifier.is<Selection>(); };
    const bool paired = first + 1 != modifiers_.end() && leave_room(*first->as<Clamp>(), first[1].as<Clamp>());
    if (count == modifiers_.end() && std::all_of(first + (paired ? 2 : 1), modifiers_.end(), selects)) return;
    for (Modifier& modifier : modifiers_) {
      if (auto* clamp = std::get_if<Clamp>(&modifier.rule)) clamp->keeps_face = true;
    }
    const auto again = std::ranges::find_if(first, modifiers_.end(), rolls_again);
    if (again == modifiers_.end()) return;
    std::stable_partition(first, again, selects);
    const auto together = std::find_if(again, modifiers_.end(), looks_at_several);
    if (together != modifiers_.end()) {
      fail(together->where,
           fmt::format("{} is not supported among dice of which only some are clamped", typed(*together)),
           fmt::format("write {} to clamp them all", respelled()));
    }
  }

  /// Which dice a cap leaves as they are depends on their order, which is not kept, unless they are alike.
  void require_settled_caps() const {
    for (const Modifier& modifier : std::span(modifiers_).subspan(modifiers_.empty() ? 0 : 1)) {
      const auto* reroll = modifier.as<Reroll>();
      if (reroll != nullptr && reroll->cap && reroll->tests[0].op != Operator::equal) {
        fail(modifier.where, "a cap on rerolls of several faces is supported only as the first modifier");
      }
    }
  }

  /// Adds `next` to `last` if the two are one rule with several tests.
  [[nodiscard]] bool merge(Modifier& last, const Modifier& next) const {
    if (last.rule.index() != next.rule.index()) return false;
    bool alike = true;
    if (auto* count = std::get_if<Count>(&last.rule)) {
      if (count->kind != next.as<Count>()->kind) return false;
      append(count->tests, next.as<Count>()->tests);
    } else if (auto* reroll = std::get_if<Reroll>(&last.rule)) {
      alike = reroll->once == next.as<Reroll>()->once;
      append(reroll->tests, next.as<Reroll>()->tests);
    } else if (auto* explosion = std::get_if<Explosion>(&last.rule)) {
      const Explosion& other = *next.as<Explosion>();
      alike = explosion->once == other.once && explosion->compound == other.compound &&
              explosion->penetrating == other.penetrating && explosion->cap == other.cap;
      append(explosion->tests, other.tests);
    } else {
      return false;
    }
    if (!alike) {
      fail(
          next.where,
          fmt::format("{} and {} work in different ways, so their tests cannot form one set", typed(last), typed(next)),
          "use the same kind for both", foundry_remedy(true, "to apply one after the other"));
    }
    last.where = {std::min(last.where.begin, next.where.begin), std::max(last.where.end, next.where.end)};
    return true;
  }

  void merge_tests() {
    std::vector<Modifier> merged;
    for (Modifier& modifier : modifiers_) {
      if (std::ranges::none_of(merged, [&](Modifier& earlier) { return merge(earlier, modifier); })) {
        merged.push_back(std::move(modifier));
      }
    }
    modifiers_ = std::move(merged);
  }

  /// Turns down the pairs on whose meaning no two programs agree.
  void require_compatible() const {
    for (std::size_t i = 1; i < modifiers_.size(); ++i) {
      const Modifier& early = modifiers_[i - 1];
      const Modifier& late = modifiers_[i];
      const auto* count = early.as<Count>();
      const bool takes_away = count != nullptr && count->kind == Count::Kind::successes && late.is<Count>() &&
                              late.as<Count>()->kind == Count::Kind::take_one;
      if (late.is<Unique>() || early.is<Matches>() || (count != nullptr && !takes_away)) {
        fail(late.where, fmt::format("{} and {} cannot be used together", typed(early), typed(late)), "",
             foundry_remedy(count != nullptr && late.is<Count>(), "to apply one after the other"));
      }
    }
  }

  std::vector<Modifier>& modifiers_;
  const Dice* dice_;
  Span bare_;
  const Scanner& scanner_;
};

}  // namespace

void put_in_order(std::vector<Modifier>& modifiers, const Dice* dice, Span bare, const Scanner& scanner) {
  if (modifiers.size() > 1) Ordering(modifiers, dice, bare, scanner).settle();
}

}  // namespace oddsmith::notation
