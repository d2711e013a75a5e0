#pragma once

// Plain methods in GMP's own integers, which share no code with the engine, and the means to compare with them.

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <vector>

#include "exact/engine.hpp"

namespace oddsmith::exact::testing {

using dice::Die;
using dice::Graph;
using dice::Operator;
using dice::Outcome;

using Counts = std::map<Outcome, mpz_class>;
using Faces = std::vector<Outcome>;

struct Session {
  explicit Session(Arithmetic arithmetic = Arithmetic::floating, Limits limits = {})
      : budget(std::move(limits)), graph(budget), engine(make_engine(graph, arithmetic)) {}

  Die d(Outcome sides) { return graph.range(1, sides); }
  Die d(std::int64_t count, Outcome sides) { return graph.pool(count, d(sides), {}); }
  Distribution solve(const Die& die) const { return engine->distribution(die); }

  Budget budget;
  Graph graph;
  std::unique_ptr<Engine> engine;
};

/// A body made of a function.
class BodyOf : public dice::Body {
 public:
  using Function = std::function<dice::Branch(std::span<const dice::Drawn>, std::size_t)>;
  explicit BodyOf(Function function) : function_(std::move(function)) {}
  dice::Branch run(std::span<const dice::Drawn> drawn, std::size_t changed) override {
    return function_(drawn, changed);
  }

 private:
  Function function_;
};

inline dice::Branch number(Outcome value) { return {value, {}, false}; }

/// Checks a property on seeded random cases, which `pick` draws and RapidCheck shrinks.
void for_all(const std::function<::testing::AssertionResult()>& property);
std::int64_t pick(std::int64_t low, std::int64_t high);
/// Up to `most` faces with repeats: close together, on a stride, or far apart.
Faces pick_faces(int most);

/// Whether both arithmetics give these counts: one exactly, the other within `tolerance` relative.
::testing::AssertionResult solves_to(const std::function<Die(Session&)>& make, const Counts& expected,
                                     double tolerance = 1e-12);
::testing::AssertionResult matches(const Distribution& actual, const Counts& expected, double tolerance = 1e-12);

Counts counts_of(const Faces& faces);
Counts combine(Operator op, const Counts& a, const Counts& b);

/// The first schoolbook method: f(s, n) is the sum of f(s - face, n - 1) over the faces.
Counts sum_by_recursion(int count, const Faces& faces);
/// The second: a table of two rows, one die at a time.
Counts sum_by_two_rows(int count, const Faces& faces);

struct Group {
  int count;
  Faces faces;
  bool dealt;
};
std::vector<Group> pick_pool(bool mixed);
Die pool_of(Graph& graph, const std::vector<Group>& groups);
/// How many ordered rolls give each sorted one, highest first.
std::map<Faces, mpz_class> all_rolls(const std::vector<Group>& groups);

}  // namespace oddsmith::exact::testing
