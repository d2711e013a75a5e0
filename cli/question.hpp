#pragma once

#include <functional>

#include "command.hpp"
#include "oddsmith/oddsmith.hpp"

namespace oddsmith::cli {

/// What `dist` and `run` share: the flags for how to answer and how to show it.
class Question : public Action {
 protected:
  void declare_common(Flags& flags);

  /// Asks under a watch, then writes the report, and its notes to standard error.
  void answer(const std::function<Report()>& ask, Stream& out);

  Options options_;

 private:
  Style style_ = terminal_style();
};

}  // namespace oddsmith::cli
