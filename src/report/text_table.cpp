#include "report/text_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "oddsmith/simulation.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"

namespace oddsmith::report {

TextTable::TextTable(Writer& out, std::vector<Column> columns, bool colour)
    : out_(out), columns_(std::move(columns)), colour_(colour) {
  columns_[0].gap_before = 0;
  for (const Column& column : columns_) *this << column.heading;
}

void TextTable::leave_out_headings() {
  if (out_.is_markdown) return;
  text_.clear();
  cells_.clear();
  headed_ = true;
}

TextTable& TextTable::operator<<(std::string_view cell) {
  text_ += cell;
  return end_cell({cell.size(), columns_of(cell)});
}

TextTable& TextTable::bar(double share, std::size_t width) {
  constexpr std::string_view block = "█";
  static constexpr std::array<std::string_view, 8> parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  static constexpr auto blocks = [block] {
    std::array<char, widest_bar * block.size()> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = block[i % block.size()];
    return bytes;
  }();
  const auto eighths = static_cast<std::size_t>(
      std::lround(std::min(share, 1.0) * 8 * static_cast<double>(std::min(width, widest_bar))));
  const std::size_t columns = (eighths + 7) / 8;
  text_.append(blocks.data(), eighths / 8 * block.size()).append(parts[eighths % 8]);
  return end_cell({columns * block.size(), columns});
}

TextTable& TextTable::end_cell(Cell cell) {
  constexpr std::size_t cells_in_a_page = 4096;
  cells_.push_back(cell);
  columns_[column_].width = std::max(columns_[column_].width, cell.width);
  if (++column_ == columns_.size()) {
    column_ = 0;
    if (cells_.size() >= cells_in_a_page) write_page();
  }
  return *this;
}

void TextTable::finish() {
  write_page();
  if (out_.is_markdown) out_ << '\n';
}

void TextTable::write_markdown_page() {
  std::string_view text = text_;
  for (auto cell = cells_.begin(); cell != cells_.end();) {
    if (!headed_) out_ << '\n';
    for (std::size_t i = 0; i < columns_.size(); ++i, ++cell) {
      out_ << "| " << markdown_text(text.substr(0, cell->bytes)) << ' ';
      text.remove_prefix(cell->bytes);
    }
    out_ << "|\n";
    if (std::exchange(headed_, true)) continue;
    for (const Column& column : columns_) out_ << (column.left ? "|:--" : "|--:");
    out_ << "|\n";
  }
  text_.clear();
  cells_.clear();
}

void TextTable::write_page() {
  if (out_.is_markdown) return write_markdown_page();
  text_.append(Writer::padding, ' ');
  const char* text = text_.data();
  for (auto cell = cells_.begin(); cell != cells_.end(); headed_ = true) {
    std::size_t owed = 0;  // Spaces are written only before text, so that no line ends in them.
    for (const Column& column : columns_) {
      const auto [bytes, width] = *cell++;
      owed += column.gap_before + (column.left ? 0 : column.width - width);
      if (bytes > 0) {
        out_.spaces(std::exchange(owed, 0));
        const std::string_view shade = !colour_ ? "" : headed_ ? column.ink : ink::faint;
        if (shade.empty()) {
          out_.padded({text, bytes});
        } else {
          out_ << painted({text, bytes}, shade, true);
        }
      }
      owed += column.left ? column.width - width : 0;
      text += bytes;
    }
    out_ << '\n';
  }
  text_.clear();
  cells_.clear();
}

std::string format_chance(const Probability& chance, bool certain) {
  if (certain) return "100.000%";
  if (chance.is_zero()) return "0";
  // This runs for each of millions of rows, so it sets its few digits by hand.
  const auto digit = [](long number) { return static_cast<char>('0' + number % 10); };
  if (const double value = chance.value(); value >= 0.0001) {
    const long parts = std::lround(value * 100'000);
    if (parts >= 100'000) return ">99.999%";
    const std::array text{digit(parts / 10'000), digit(parts / 1000), '.', digit(parts / 100),
                          digit(parts / 10),     digit(parts),        '%'};
    return {text.begin() + (parts < 10'000 ? 1 : 0), text.end()};
  }
  auto [digits, exponent] = chance.decimal();
  long hundredths = std::lround(digits * 100);
  if (hundredths == 1000) hundredths = 100, ++exponent;
  std::array<char, 32> text{digit(hundredths / 100), '.', digit(hundredths / 10), digit(hundredths), 'e'};
  return {text.data(), std::to_chars(text.data() + 5, text.data() + text.size(), exponent).ptr};
}

std::string format_figure(double figure) {
  const double size = std::abs(figure);
  if (size >= 1e15 || (size < 1e-4 && size > 0)) return fmt::format("{:.4g}", figure);
  const int decimals = size < 1 ? 6 : size < 100 ? 4 : 2;
  std::string text = fmt::format("{:.{}f}", figure + 0.0, decimals);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string format_percent(double share) {
  if (share != 0 && std::abs(share) < 5e-5) return fmt::format("{:.2g}%", 100 * share);
  return share > 0.999995 && share < 1 - 1e-12 ? ">99.999%" : fmt::format("{:.3f}%", 100 * share + 0.0);
}

std::string grouped(std::string digits) {
  for (std::size_t end = std::min(digits.find('.'), digits.size()); end > 3;) digits.insert(end -= 3, 1, ',');
  return digits;
}

std::string grouped(std::uint64_t count) { return grouped(std::to_string(count)); }

std::string format_length(double length) {
  return length < 1e15 ? grouped(format_figure(length)) : format_figure(length);
}

std::string one_in(const Probability& chance) {
  const double rounds = 1 / chance.value();
  return std::isfinite(rounds) ? "1 in " + format_length(rounds) : "chance " + format_chance(chance, false);
}

std::string trials_text(const Trials& trials) {
  return fmt::format("{} trial{}, seed {}", grouped(trials.count()), trials.count() == 1 ? "" : "s",
                     trials.seed.to_string());
}

void write_seed(Writer& out, const Trials& trials, bool colour) {
  write_wrapped(out, "seed " + trials.seed.to_string(), SIZE_MAX, ink::faint, colour);
}

void write_wrapped(Writer& out, std::string_view text, std::size_t width, std::string_view ink, bool colour) {
  if (out.is_markdown) return write_markdown_block(out, text, ink == ink::bold);
  while (!text.empty()) {
    std::size_t end = std::min(text.find(' '), text.size());
    for (std::size_t used = columns_of(text.substr(0, end)); end < text.size();) {
      const std::size_t next = std::min(text.find(' ', end + 1), text.size());
      used += columns_of(text.substr(end, next - end));
      if (used > width) break;
      end = next;
    }
    out << painted(text.substr(0, end), ink, colour && !ink.empty()) << '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

}  // namespace oddsmith::report
