// The mean and variance of the whole of a die. They are kept as fractions in both arithmetics.

#include "exact/tables/moments.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>

#include "dice/shortcut.hpp"
#include "exact/chain/chain.hpp"
#include "exact/endless/endless.hpp"
#include "exact/endless/moment_algebra.hpp"
#include "exact/tables/distribution_data.hpp"

namespace oddsmith::exact {
namespace {

mpq_class parsed(const Fraction& hexadecimal) {
  return {mpz_class(hexadecimal.numerator, 16), mpz_class(hexadecimal.denominator, 16)};
}

/// None unless the operator lets the moments of its sides stand for them.
template <class Of>
std::optional<Moments> binary_moments(const dice::Binary& binary, Of of) {
  using dice::Operator;
  if (binary.op != Operator::add && binary.op != Operator::subtract && binary.op != Operator::multiply) return {};
  const Moments left = of(binary.left);
  const Moments right = of(binary.right);
  if (binary.op == Operator::multiply) return product(left, right);
  return sum(left, binary.op == Operator::add ? right : product(right, fixed(-1)));
}

/// The moments of finite dice, which tabulates only what is not a sum or a product.
template <class W>
class FiniteMoments {
 public:
  explicit FiniteMoments(EngineOver<W>& engine) : engine_(engine), budget_(engine.budget()), memory_(budget_) {}

  Moments of(const dice::Die& die) {
    if (const auto known = shared_.find(die.get()); known != shared_.end()) return known->second;
    if (budget_.needs_stack()) return budget_.with_stack([&] { return of(die); });
    budget_.spend(2000);
    // A call that was kept may turn out to be empty, and only its table says so.
    std::optional<Moments> found = EngineOver<W>::solved(*die) || die->deferred ? std::nullopt : derived(die);
    if (!found || is_unwieldy(*found)) found = moments_of(*engine_.table(die));
    found->exact = is_exact<W>;
    if (die->handles > 1) {
      memory_.grow(256 + 8 * limbs_of(*found));
      shared_.emplace(die.get(), *found);
    }
    return std::move(*found);
  }

 private:
  static std::size_t limbs_of(const Moments& moments) {
    return mpz_size(moments.mean->get_den_mpz_t()) + mpz_size(moments.variance->get_num_mpz_t()) +
           mpz_size(moments.variance->get_den_mpz_t());
  }

  /// Products of products double their digits. The tables then say whether that is an overflow or too much work.
  static bool is_unwieldy(const Moments& moments) {
    return limbs_of(moments) > 1000 || abs(*moments.mean) > 0x1p64 || *moments.variance > 0x1p128;
  }

  std::optional<Moments> derived(const dice::Die& die) {
    using Found = std::optional<Moments>;
    return match<Found>(
        die->recipe,
        [](const dice::Range& range) {
          const mpq_class sides = mpq_class(to_gmp(range.high)) - to_gmp(range.low) + 1;
          return Moments{mpq_class((sides - 1) / 2 + to_gmp(range.low)), mpq_class((sides * sides - 1) / 12)};
        },
        [&](const dice::Binary& it) { return binary_moments(it, [&](const dice::Die& side) { return of(side); }); },
        [&](const dice::Repeat& it) {
          return it.count->bounds.low >= 0 ? repeated(of(it.count), of(it.die)) : Found();
        },
        [&](const dice::Pool& pool) {
          Moments total = fixed(0);
          for (const auto& group : pool.groups) total = sum(total, of_group(group));
          return total;
        },
        [](AnyOf<dice::Empty, dice::Faces, dice::Keep, dice::Lookup, dice::Map, dice::Filter, dice::Explode,
                 dice::Choose, dice::State, dice::Steps, dice::Expansion, dice::Mixture>) { return std::nullopt; });
  }

  Moments of_group(const dice::Pool::Group& group) {
    Moments all = repeated(fixed(group.count), of(group.die));
    if (!group.dealt || group.count == 1) return all;
    // Cards that are not put back vary less, by the share of the other cards that stay in the deck.
    const auto* faces = group.die->as<dice::Faces>();
    const mpq_class cards = faces != nullptr
                                ? mpq_class(to_gmp(std::reduce(faces->copies.begin(), faces->copies.end())))
                                : mpq_class(to_gmp(group.die->bounds.high)) - to_gmp(group.die->bounds.low) + 1;
    *all.variance *= (cards - to_gmp(group.count)) / (cards - 1);
    return all;
  }

  EngineOver<W>& engine_;
  Budget& budget_;
  Reservation memory_;
  boost::unordered_flat_map<const dice::Node*, Moments> shared_;
};

}  // namespace

template <class W>
Moments moments_of(const Table<W>& table) {
  const Distribution whole = distribution_of(SharedTable<W>(SharedTable<W>(), &table));
  if constexpr (is_exact<W>) {
    return {parsed(*whole.exact_mean(16)), parsed(*whole.exact_variance(16)), true};
  } else {
    return {mpq_class(*whole.mean()), mpq_class(*whole.sd()) * mpq_class(*whole.sd()), false};
  }
}

template <class W>
Moments Endless<W>::moments(const Die& die) {
  if (!die->endless) return FiniteMoments<W>(engine_).of(die);
  if (!notes(die).moments) {
    if (budget_.needs_stack()) return budget_.with_stack([&] { return moments(die); });
    const Level level(*this, die->where);
    std::optional<Moments> found = derive_moments(die);
    if (!found) found = series_moments(die);
    notes(die).moments = found ? *found : measure_moments(die);
  }
  return *notes(die).moments;
}

template <class W>
std::optional<Moments> Endless<W>::derive_moments(const Die& die) {
  budget_.spend(2000);
  if (const dice::Shortcut* shortcut = die->shortcut(); shortcut != nullptr && shortcut->moments() != nullptr) {
    return *shortcut->moments();
  }
  if (Chain<W>* play = chain(die)) return play->moments(*this);
  if (const Die other = stand_in(die)) return moments(other);
  using Found = std::optional<Moments>;
  return match<Found>(
      die->recipe,
      [&](const dice::Binary& it) { return binary_moments(it, [&](const Die& side) { return moments(side); }); },
      [&](const dice::Pool& pool) {
        Moments total = fixed(0);
        for (const auto& group : pool.groups) {
          total = sum(total, group.die->endless ? repeated(fixed(group.count), moments(group.die))
                                                : moments(die_of(group, die->where)));
        }
        return total;
      },
      [&](const dice::Repeat& it) {
        return reach(it.count).low >= 0 ? repeated(moments(it.count), moments(it.die)) : Found();
      },
      [&](const dice::Explode& explode) -> Found {
        if (!reach(explode.die).closed() || explode.depth != dice::Explode::endless) return std::nullopt;
        const Burst<W> burst = burst_of(explode, die->where);
        if (burst.going.empty()) return moments_of(burst.stopping);
        const mpq_class odds = to_fraction(burst.going.total) / to_fraction(burst.stopping.total);
        const Moments explosions{odds, odds * (1 + odds), true};
        return sum(repeated(explosions, moments_of(burst.going)), moments_of(burst.stopping));
      },
      [&](const dice::Mixture& mixture) -> Found {
        if (mixture.cut_short) return std::nullopt;
        Blend blend;
        for (std::size_t i = 0; i < mixture.parts.size(); ++i) {
          const W& share = Solution<W>::of(*die)->shares[i];
          blend.add(to_fraction(share), moments(mixture.parts[i]));
        }
        return blend.result();
      },
      [](AnyOf<dice::Keep, dice::Lookup, dice::Filter>) { return std::nullopt; },
      [](SolvedElsewhere) { return std::nullopt; });
}

template <class W>
Moments Endless<W>::measure_moments(const Die& die) {
  const Spread all = spread(die, {}, Real(1e-20));
  const Table<W>& table = *all.part.table;
  Moments found = moments_of(table);
  found.exact &= !all.below && !all.above && all.part.error.is_zero();

  // A figure stands only if the outcomes that we are unsure of add next to nothing to it.
  const double mean = found.mean->get_d();
  double spread_of_all = 0;
  double furthest = 0;
  double pull = 0;
  double squared_pull = 0;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double away = std::abs(static_cast<double>(table.outcomes[i]) - mean);
    const double share = ratio(table.weights[i], table.total).value() * away;
    spread_of_all += share;
    furthest = std::max(furthest, away);
    if ((i == 0 && all.below) || (i + 1 == table.size() && all.above)) {
      pull += share;
      squared_pull += share * away;
    }
  }
  // What was cut off lies further out than anything that is left.
  const double error = 100 * all.part.error.value();
  pull += error * furthest;
  squared_pull += error * furthest * furthest;
  constexpr double negligible = 1e-11;
  if (pull > negligible * spread_of_all) found.mean.reset();
  if (!found.mean || squared_pull > negligible * found.variance->get_d()) found.variance.reset();
  return found;
}

template <class W>
bool Endless<W>::has_higher_mean(const Die& a, const Die& b) {
  const Moments first = moments(a);
  const Moments second = moments(b);
  if (!first.mean || !second.mean) fail((first.mean ? b : a)->where, "the mean of this option cannot be bounded");
  return is_higher(*first.mean, *second.mean, first.exact && second.exact);
}

#define INSTANTIATE(W)                                                    \
  template Moments moments_of(const Table<W>&);                           \
  template Moments Endless<W>::moments(const Die&);                       \
  template std::optional<Moments> Endless<W>::derive_moments(const Die&); \
  template bool Endless<W>::has_higher_mean(const Die&, const Die&);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
