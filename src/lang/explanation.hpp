#pragma once

#include <string_view>
#include <vector>

#include "dice/solver.hpp"
#include "lang/program.hpp"

namespace oddsmith::lang {

/// The step of a function that did most to keep its branches apart.
struct Obstacle {
  Span where;
  std::string_view why;  ///< A literal; empty if there is no such step.
};

/// How the costly calls of a run were solved.
class Explanation {
 public:
  void add(Span call, std::string_view name, const dice::Method& method, const Obstacle& obstacle);

  /// One note for each place and way of solving, followed by one for its obstacle if it has any.
  void append_to(std::vector<Note>& notes) const;

 private:
  struct Site {
    Span call;
    std::string name;
    std::size_t calls;
    dice::Method largest;
    Obstacle obstacle;
  };
  std::vector<Site> sites_;
};

}  // namespace oddsmith::lang
