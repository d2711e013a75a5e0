#include "random/table.hpp"

#include <array>

namespace oddsmith::random {
namespace {

constexpr std::string_view byte_order_mark = "\uFEFF";

/// What a cell may be padded with and look no different.
constexpr std::array<std::string_view, 6> blanks{" ", "\t", "\u00A0", "\u200B", byte_order_mark, "\x1A"};

void trim(std::string& text) {
  const auto visible = [](char letter) { return letter > ' ' && letter < 0x7F; };
  if (text.empty() || (visible(text.front()) && visible(text.back()))) return;
  std::string_view rest = text;
  for (std::size_t before = 0; before != rest.size();) {
    before = rest.size();
    for (const std::string_view blank : blanks) {
      if (rest.starts_with(blank)) rest.remove_prefix(blank.size());
      if (rest.ends_with(blank)) rest.remove_suffix(blank.size());
    }
  }
  if (rest.size() != text.size()) text = std::string(rest);
}

}  // namespace

TableReader::TableReader(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {
  if (text.starts_with(byte_order_mark)) at_ = byte_order_mark.size();
}

bool TableReader::next() {
  row_.clear();
  while (row_.empty() && at_ < text_.size()) {
    for (bool more = true; more; ++at_) {
      read_cell();
      more = at_ < text_.size() && text_[at_] == delimiter_;
    }
    while (!row_.empty() && row_.back().text.empty()) row_.pop_back();
  }
  if (delimiter_ == ' ' && !row_.empty()) split_last_word();
  return !row_.empty();
}

bool TableReader::at_cell_end() const {
  return at_ == text_.size() || text_[at_] == '\n' || text_[at_] == '\r' ||
         (text_[at_] == delimiter_ && delimiter_ != ' ');
}

void TableReader::read_cell() {
  TableCell& cell = row_.emplace_back();
  while (!at_cell_end() && (text_[at_] == ' ' || text_[at_] == '\t')) ++at_;
  cell.span.begin = at_;
  if (!at_cell_end() && text_[at_] == '"') read_quoted(cell);
  const std::uint32_t plain = at_;
  while (!at_cell_end()) ++at_;
  cell.text += text_.substr(plain, at_ - plain);
  cell.span.end = at_;
  trim(cell.text);
}

void TableReader::read_quoted(TableCell& cell) {
  const Span opening{at_, at_ + 1};
  while (true) {
    const std::size_t quote = text_.find('"', ++at_);
    if (quote == text_.npos) fail(opening, "this quote is never closed");
    cell.text += text_.substr(at_, quote - at_);
    at_ = static_cast<std::uint32_t>(quote + 1);
    if (!text_.substr(at_).starts_with('"')) break;
    cell.text += '"';
  }
  // Two stray quotes would otherwise swallow the rows between them. A true cell of several lines ends at its quote.
  if (!at_cell_end() && cell.text.find_first_of("\r\n") != cell.text.npos) fail(opening, "this quote is never closed");
}

void TableReader::split_last_word() {
  TableCell& whole = row_.front();
  const std::size_t space = whole.text.rfind(' ');
  if (space == whole.text.npos) return;
  TableCell last{whole.text.substr(space + 1), whole.span};
  last.span.begin = static_cast<std::uint32_t>(text_.rfind(last.text, whole.span.end - last.text.size()));
  whole.text.resize(space);
  trim(whole.text);
  row_.push_back(std::move(last));
}

}  // namespace oddsmith::random
