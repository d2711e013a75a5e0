// Reading a table of names and tickets. A row that is skipped or misread changes who wins, and nobody would notice. So
// only a header that can be recognised is taken for one, and whatever could be read in two ways is an error.

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "base/format.hpp"
#include "base/source.hpp"
#include "base/utf8.hpp"
#include "oddsmith/random/draw.hpp"
#include "random/decimal.hpp"
#include "random/table.hpp"

namespace oddsmith {
namespace {

using random::Decimal;
using random::TableCell;
using random::TableReader;
using Row = std::vector<TableCell>;

/// In order of preference: a comma is the likeliest to be part of a name or a number.
constexpr std::string_view delimiters = "\t;|, ";
constexpr int most_title_rows = 50;
constexpr std::string_view header_mend = "if the file has a header, call its columns name and tickets";

// Labels in lower case, each between bars.
constexpr std::string_view name_labels = "|name|names|fullname|entrant|participant|player|person|member|user|item|";
constexpr std::string_view ticket_labels =
    "|tickets|ticketcount|numberoftickets|numtickets|weight|weights|entries|chances|count|quantity|qty|";
constexpr std::string_view total_labels = "|total|totals|grandtotal|subtotal|";

/// Whether the cell is one of the labels, apart from case, punctuation and a remark in brackets.
bool is_label(const TableCell& cell, std::string_view labels) {
  std::string word = "|";
  for (const char letter : cell.text) {
    if (letter == '(' || letter == '[') break;
    if (word.size() == 2 && labels.find(word) == labels.npos) return false;  // Most names end here.
    if (letter >= 'A' && letter <= 'Z') {
      word += static_cast<char>(letter - 'A' + 'a');
    } else if (std::string_view(" _-:#*.").find(letter) == std::string_view::npos) {
      word += letter;
    }
  }
  return labels.find(word += '|') != labels.npos;
}

/// A comment, Excel's note of the delimiter, or the fence around a table copied from Markdown.
bool is_remark(std::string_view text) {
  return text.starts_with("# ") || text.starts_with("sep=") || text.starts_with("```");
}

struct Layout {
  char delimiter = ',';
  int header_row = -1;  ///< Among the rows that are not blank, or -1.
  std::size_t columns = 2;
  std::size_t name = 0;
  std::size_t tickets = 1;
};

/// The layout that this row announces, if it is a header.
std::optional<Layout> read_header(const Row& row) {
  std::vector<std::size_t> names, tickets, others;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (Decimal::parse(row[i].text)) return std::nullopt;
    if (row[i].text.empty()) continue;
    (is_label(row[i], name_labels) ? names : is_label(row[i], ticket_labels) ? tickets : others).push_back(i);
  }
  if (tickets.empty() || names.size() + others.size() == 0) return std::nullopt;
  if (names.empty()) names.swap(others);
  if (names.size() != 1 || tickets.size() != 1) {
    fail(row.front().span.through(row.back().span),
         fmt::format("cannot tell which column holds the {}", tickets.size() != 1 ? "tickets" : "names"),
         "call one column name and one tickets, and give the others different labels");
  }
  return Layout{.columns = row.size(), .name = names[0], .tickets = tickets[0]};
}

/// Under a wrong guess at the delimiter, good quotes can look bad. Bad ones are reported when the rows are read.
bool has_next(TableReader& reader) {
  try {
    return reader.next();
  } catch (const Fault&) {
    return false;
  }
}

Layout find_layout(std::string_view text) {
  std::optional<char> plain;  // The first delimiter that gives a row which ends in a number.
  for (const char delimiter : delimiters) {
    if (delimiter == ' ' && plain) break;
    if (text.find(delimiter) == text.npos) continue;
    TableReader reader(text, delimiter);
    for (int index = 0; index < most_title_rows && has_next(reader); ++index) {
      if (auto layout = read_header(reader.row())) {
        layout->delimiter = delimiter;
        layout->header_row = index;
        return *layout;
      }
      if (!plain && reader.row().size() > 1 &&
          reader.row().back().text.find_first_not_of("0123456789.,") == text.npos) {
        plain = delimiter;
      }
    }
  }
  return {.delimiter = plain.value_or(',')};
}

/// Where commas part the cells, numbers are written as in English. Elsewhere either mark may be the decimal one.
Decimal read_tickets(const TableCell& cell, char delimiter, std::string_view mend) {
  std::string text = cell.text.substr(cell.text.starts_with('+') ? 1 : 0);
  if (text.starts_with('-')) fail(cell.span, fmt::format("tickets cannot be negative, and this is {}", text));
  if (const auto whole = text.find_first_not_of("0123456789") == text.npos ? Decimal::parse(text) : std::nullopt) {
    return *whole;
  }
  for (const std::string_view separator : {" ", "\u00A0", "\u202F", "'", "\u2019", "_"}) {
    text = random::without_grouping(text, separator);
  }
  for (const std::string_view mark : {",", "."}) {
    const std::string joined = random::without_grouping(text, mark);
    if (joined.size() + 1 == text.size() && joined.find_first_of(".,") == text.npos) {  // One mark, three digits.
      if (delimiter != ',') {
        fail(cell.span, fmt::format("'{}' could be {} or a fraction", cell.text, joined),
             fmt::format("write {}, or {}0 for the fraction", joined, text));
      }
      if (mark == ".") continue;
    }
    text = joined;
  }
  std::ranges::replace(text, ',', '.');
  const auto number = Decimal::parse(text);
  if (!number) fail(cell.span, fmt::format("'{}' is not a number of tickets", cell.text), std::string(mend));
  return *number;
}

struct Entry {
  TableCell name;
  Decimal tickets;
  Span tickets_span;
};

std::vector<Entry> read_entries(std::string_view text) {
  const Layout layout = find_layout(text);
  std::vector<Entry> entries;
  entries.reserve(std::min<std::size_t>(std::ranges::count(text, '\n') + 1, text.size() / 4));
  TableReader reader(text, layout.delimiter);
  Row header;
  for (int index = 0; reader.next(); ++index) {
    const Row& row = reader.row();
    const Span whole = row.front().span.through(row.back().span);
    const auto has = [&](std::size_t column) { return column < row.size() && !row[column].text.empty(); };
    if (index == layout.header_row) header = row;
    if (index < layout.header_row && has(layout.name) && has(layout.tickets) &&
        Decimal::parse(row[layout.tickets].text)) {
      fail(whole, "this row is above the header, but reads as an entrant", "move it below the header, or remove it");
    }
    if (index <= layout.header_row || std::ranges::equal(row, header, {}, &TableCell::text, &TableCell::text)) continue;
    if (row.size() == 1 && is_remark(row[0].text)) continue;
    if (row.size() > layout.columns) {
      fail(whole, fmt::format("this row has {} cells, where {} were expected", row.size(), layout.columns),
           header.empty()
               ? "put quotes around a cell with a comma in it, or add a header that names the columns name and tickets"
               : "put quotes around a cell that holds the separator");
    }
    if (!has(layout.name)) fail(whole, "this row has no name");
    if (!has(layout.tickets)) fail(whole, "this row has no number of tickets", "write 0 for somebody who has none");
    const TableCell& tickets = row[layout.tickets];
    entries.push_back({row[layout.name],
                       read_tickets(tickets, layout.delimiter, header.empty() && entries.empty() ? header_mend : ""),
                       tickets.span});
  }
  return entries;
}

Raffle read_raffle(std::string_view text) {
  std::vector<Entry> entries = read_entries(text);
  int shift = 0;
  for (const Entry& entry : entries) shift = std::max(shift, -entry.tickets.exponent);

  Raffle raffle;
  boost::unordered_flat_map<std::string_view, std::size_t, std::hash<std::string_view>> places(entries.size());
  std::uint64_t total = 0;
  for (const Entry& entry : entries) {
    const auto tickets = entry.tickets.scaled(shift);
    // A spreadsheet's total must not enter the draw. Sum is a name too, so that label needs more proof.
    if (&entry == &entries.back() && tickets == total && entries.size() > 2 && is_label(entry.name, "|sum|")) continue;
    if (is_label(entry.name, total_labels)) {
      if (tickets == total) continue;
      fail(entry.name.span, "this row reads as a total, but is not the sum of the tickets above it", "remove the row");
    }
    if (!tickets || __builtin_add_overflow(total, *tickets, &total)) {
      refuse(entry.tickets_span,
             fmt::format("the tickets{} add up to 2^64 or more",
                         shift > 0 ? fmt::format(", counted to {} decimals,", shift) : ""),
             "use smaller numbers, or fewer decimals");
    }
    const auto [place, is_new] = places.emplace(entry.name.text, raffle.names.size());
    if (is_new) {
      raffle.names.push_back(entry.name.text);
      raffle.tickets.push_back(0);
    }
    raffle.tickets[place->second] += *tickets;
  }
  return raffle;
}

}  // namespace

Raffle Raffle::parse(std::string_view text, std::string_view file_name) {
  if (text.size() > random::largest_table) {
    refuse({}, fmt::format("{} is over the limit of {}", file_name, format_bytes(random::largest_table)));
  }
  Raffle raffle = Source{file_name, text}.locating([&] {
    require_utf8(text);
    return read_raffle(text);
  });
  if (raffle.names.empty()) fail({}, fmt::format("{} lists nobody", file_name), "give a name and tickets on each line");
  return raffle;
}

}  // namespace oddsmith
