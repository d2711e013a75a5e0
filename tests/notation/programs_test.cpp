// Random notation against the program that means the same, and the three modes against each other.

#include <array>

#include "notation/support.hpp"
#include "oddsmith/roll.hpp"
#include "oddsmith/simulation.hpp"

namespace oddsmith::testing {
namespace {

struct Twins {
  std::string notation;
  std::string program;
};

class Maker {
 public:
  explicit Maker(std::uint64_t seed) : rng_(seed) {}

  Twins expression(int depth) {
    if (depth == 0) return rng_.below(6) == 0 ? same(number(0, 9)) : term();
    const Twins a = expression(depth - 1);
    const Twins b = expression(static_cast<int>(rng_.below(depth)));
    const std::string op = std::array{" + ", " - ", " * ", " >= ", " < ", " = ", " != "}[rng_.below(7)];
    switch (rng_.below(8)) {
      case 0:
        return {"max(" + a.notation + "," + b.notation + ")", "[highest of " + a.program + " and " + b.program + "]"};
      case 1: return {"abs(" + a.notation + ")", "[absolute " + a.program + "]"};
      case 2: return {"floor(abs(" + a.notation + ")/3)", "([absolute " + a.program + "] / 3)"};
      default: return {"((" + a.notation + ")" + op + "(" + b.notation + "))", "(" + a.program + op + b.program + ")"};
    }
  }

 private:
  static Twins same(const std::string& text) { return {text, text}; }
  std::string number(int low, int high) { return std::to_string(rng_.between(low, high)); }

  Twins die() {
    const std::string sides = number(4, 10);
    const std::string face = number(1, 3);
    const std::string plain = "d" + sides;
    return std::array<Twins, 7>{{
        same(plain),
        same("d{-1,0,0," + sides + "}"),
        {"dF", "d{-1..1}"},
        {plain + "r" + face, "[reroll " + plain + " on " + face + "]"},
        {plain + "ro<=" + face, "[reroll " + plain + " once on {1.." + face + "}]"},
        {plain + "min" + face, "[highest of " + plain + " and " + face + "]"},
        {plain + "r1max" + face, "[lowest of [reroll " + plain + " on 1] and " + face + "]"},
    }}[rng_.below(7)];
  }

  Twins term() {
    const Twins one = die();
    const std::string count = number(3, 6);
    const std::string some = number(1, 2);
    const Twins pool{count + one.notation, count + "d(" + one.program + ")"};
    return std::array<Twins, 8>{{
        pool,
        {"(d3)" + one.notation, "((d3)d(" + one.program + "))"},
        {pool.notation + "kh" + some, "[highest " + some + " of " + pool.program + "]"},
        {pool.notation + "kl" + some, "[lowest " + some + " of " + pool.program + "]"},
        {pool.notation + "dl" + some, "[highest " + count + " - " + some + " of " + pool.program + "]"},
        {pool.notation + "dh1dl1", "[middle " + count + " - 2 of " + pool.program + "]"},
        {pool.notation + "cs>=" + some, "[count {" + some + "..10} in " + pool.program + "]"},
        {"{" + pool.notation + "+d12}kh" + some, "[highest " + some + " of " + pool.program + " and d12]"},
    }}[rng_.below(8)];
  }

  Rng rng_;
};

constexpr int rounds = 150;

TEST(Notation, AgreesWithItsProgram) {
  for (int seed = 0; seed < rounds; ++seed) {
    const auto [notation, program] = Maker(seed).expression(seed % 3);
    const Distribution written = dist(notation, {.exact = true}).outputs[0].distribution;
    const Distribution programmed = run("output " + program, {.exact = true}).outputs[0].distribution;
    ASSERT_TRUE(std::ranges::equal(written.outcomes(), programmed.outcomes())) << notation << '\n' << program;
    for (std::size_t i = 0; i < written.size(); ++i) ASSERT_EQ(written.count(i), programmed.count(i)) << notation;
  }
}

TEST(Modes, AgreeWithEachOther) {
  for (int seed = 0; seed < rounds; ++seed) {
    const auto [notation, program] = Maker(rounds + seed).expression(seed % 3);
    SCOPED_TRACE(notation);
    const Report counted = dist(notation, {.exact = true});
    const Distribution& exact = counted.outputs[0].distribution;
    const Distribution rounded = run("output " + program).outputs[0].distribution;
    ASSERT_TRUE(std::ranges::equal(rounded.outcomes(), exact.outcomes()));
    for (std::size_t i = 0; i < exact.size(); ++i) ASSERT_NEAR(rounded.values()[i] / exact.values()[i], 1, 1e-12);

    const Simulation trials{.trials = {0, 20'000}, .seed = seed};
    for (Report simulated : {simulate(notation, trials), simulate_program("output " + program, trials)}) {
      compare(simulated, counted);
      EXPECT_GT(simulated.outputs[0].sample->comparison->fit.p_value, 1e-6);
    }
    Rng rng(seed);
    Roller roller(notation);
    for (int i = 0; i < 20; ++i) EXPECT_TRUE(exact.index_of(roller.roll(rng).total.numerator));
  }
}

}  // namespace
}  // namespace oddsmith::testing
