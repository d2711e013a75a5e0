#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "notation/syntax.hpp"

namespace oddsmith::notation {

/// A cursor over notation. There are no tokens, because what a letter or a space means depends on what it touches.
/// Letters match in either case. It is cheap to copy, which is how the parser looks ahead.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  [[nodiscard]] std::uint32_t position() const { return at_; }
  [[nodiscard]] Span since(std::uint32_t begin) const { return {begin, at_}; }
  [[nodiscard]] std::string_view text(Span span) const { return text_.substr(span.begin, span.end - span.begin); }

  /// Whether only a comment is left.
  [[nodiscard]] bool finished() const { return at_ == text_.size() || text_[at_] == '#'; }

  /// The next byte in lower case, or 0 at the end.
  [[nodiscard]] char peek() const;
  [[nodiscard]] bool at_digit() const { return peek() >= '0' && peek() <= '9'; }
  [[nodiscard]] bool at_letter() const { return peek() >= 'a' && peek() <= 'z'; }
  [[nodiscard]] bool at(std::string_view word) const { return Scanner(*this).take(word); }

  /// Moves past `word`, which is in lower case, if it comes next.
  bool take(std::string_view word);
  bool take_minus() { return take("-") || take("−") || take("–"); }
  std::optional<Operator> take_comparison();

  /// Digits, or with `take_integer` also a minus before them.
  std::optional<Outcome> take_whole();
  std::optional<Outcome> take_integer();

  /// Moves past spaces and [labels], and says whether there was a space.
  bool skip_blanks();

  /// Fails at the next word or character: "expected `wanted`, but found ...".
  [[noreturn]] void expected(std::string_view wanted, std::string mend = {}) const;

  /// The next word or character.
  [[nodiscard]] Span ahead() const;

 private:
  std::string_view text_;
  std::uint32_t at_ = 0;
};

std::string_view symbol_of(Operator op);

/// The text without the spaces, line ends and byte-order marks around it.
std::string_view trimmed(std::string_view text);

}  // namespace oddsmith::notation
