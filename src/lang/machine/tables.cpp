#include "lang/machine/tables.hpp"

#include <charconv>

#include "base/format.hpp"
#include "lang/values/sequence_builder.hpp"

namespace oddsmith::lang::machine {
namespace {

constexpr std::int64_t largest_wild_multiplier = 1000;
constexpr std::size_t longest_strip = 100'000;

Datum::Parts items_of(Datum value) { return value.kind() == Datum::sequence ? value.parts() : Datum::Parts{value}; }

bool is_table(Datum value) {
  return std::ranges::all_of(items_of(value), [](Datum row) { return row.kind() == Datum::tuple; });
}

/// The lengths of run that a column of pays is for.
struct Runs {
  std::int32_t shortest;
  std::int32_t longest;
};

/// From the field's name for a heading such as "x3", "3 of a kind", "8-9" or "12+". Nothing if it is unclear.
std::optional<Runs> runs_in(std::string_view name, std::int32_t most) {
  const auto has = [&](std::string_view words) { return name.find(words) != std::string_view::npos; };
  if (std::ranges::any_of(std::array{"than", "less", "fewer", "most", "over", "under", "up_to"}, has)) return {};
  const bool is_open = std::ranges::any_of(std::array{"or_more", "at_least", "and_up", "plus"}, has);
  constexpr std::string_view digits = "0123456789";
  const auto number = [&] {
    name.remove_prefix(std::min(name.find_first_of(digits), name.size()));
    std::int32_t run = 0;
    name.remove_prefix(std::from_chars(name.data(), name.data() + name.size(), run).ptr - name.data());
    return run;
  };
  const std::int32_t shortest = number();
  if (shortest == 0) return {};
  const std::string_view between = name.substr(0, name.find_first_of(digits));
  if (between == name) return Runs{shortest, is_open ? std::max(shortest, most) : shortest};
  const std::int32_t longest = number();
  const bool is_range = (between == "_" || between == "_to_") && name.find_first_of(digits) == std::string_view::npos;
  if (is_open || !is_range || longest <= shortest) return {};
  return Runs{shortest, std::min(longest, most)};
}

}  // namespace

reels::Symbol Tables::symbol(Datum value) {
  if (value.kind() != Datum::label && value.kind() != Datum::number) {
    fail({}, "a symbol must be a label or a whole number, but this is " + codec_.vocabulary().describe(value));
  }
  const auto [entry, is_new] = numbers_.try_emplace(codec_.vocabulary().text(value), symbols_.size());
  if (is_new) symbols_.push_back({entry->first, codec_.value_of(value)});
  return entry->second;
}

std::vector<reels::Symbol> Tables::symbols(Datum value) {
  std::vector<reels::Symbol> all;
  for (const Datum item : items_of(value)) all.push_back(symbol(item));
  return all;
}

Value Tables::sequence(std::span<const reels::Symbol> symbols, Budget& budget) {
  SequenceBuilder items(codec_, budget);
  for (const reels::Symbol each : symbols) items.add(symbols_[each].value);
  return items.take();
}

std::int64_t Tables::whole(Datum value, std::string_view role, std::int64_t least, std::int64_t most) const {
  if (!value.is_numeric() || !value.ratio().whole() || value.head() < least || value.head() > most) {
    fail({},
         fmt::format("{} must be a whole number from {} to {}, but this is {:.200}", role, least,
                     format_count(static_cast<double>(most)), codec_.vocabulary().cite(value)),
         value.is_numeric() && !value.ratio().whole() ? "count the stake and the pays in smaller coins" : "");
  }
  return value.head();
}

std::vector<std::int64_t> Tables::wholes(Datum value, std::string_view role, std::int64_t least,
                                         std::int64_t most) const {
  std::vector<std::int64_t> all;
  for (const Datum item : items_of(value)) all.push_back(whole(item, role, least, most));
  if (all.empty()) fail({}, fmt::format("{} is needed, but this sequence is empty", role));
  return all;
}

bool Tables::is_blank(Datum value) const {
  return value.kind() == Datum::label && codec_.vocabulary().labels[value.head()].empty();
}

Datum::Parts Tables::fields_of(Datum row) const {
  constexpr std::array numberings{"stop", "position", "pos", "index", "line", "payline", "row", "number", "no"};
  Datum::Parts fields = row.parts();
  if (std::ranges::count(numberings, codec_.vocabulary().forms[row.head()][0]) != 0) fields.erase(fields.begin());
  return fields;
}

std::vector<reels::Column> Tables::strips(Datum value) {
  std::vector<Datum::Parts> columns;
  if (value.kind() == Datum::tuple) {
    for (const Datum strip : value.parts()) columns.push_back(items_of(strip));
  } else if (value.kind() == Datum::sequence && is_table(value)) {
    for (const Datum row : value.parts()) {
      if (row.head() != value.part(0).head()) fail({}, "the rows of this table of reels have different fields");
      const Datum::Parts cells = fields_of(row);
      columns.resize(cells.size());
      for (std::size_t reel = 0; reel < cells.size(); ++reel) columns[reel].push_back(cells[reel]);
    }
  } else {
    fail({},
         "reels must be a table with a column for each, or a tuple of sequences, but this is " +
             codec_.vocabulary().describe(value),
         R"(write: spin table "reels.csv" showing 3; or: spin ({"A", "B"}, {"B", "A"}) showing 1)");
  }
  if (columns.empty() || columns.size() > reels::most_reels) {
    fail({}, fmt::format("there must be from 1 to {} reels, but there are {}", reels::most_reels, columns.size()));
  }
  std::vector<reels::Column> all;
  for (Datum::Parts& cells : columns) {
    reels::Column& strip = all.emplace_back();
    while (!cells.empty() && is_blank(cells.back())) cells.pop_back();
    if (cells.empty()) fail({}, fmt::format("reel {} has no symbols", all.size()));
    if (cells.size() > longest_strip) refuse({}, fmt::format("a reel can have {} stops", format_count(longest_strip)));
    for (const Datum cell : cells) {
      if (is_blank(cell)) {
        fail({}, fmt::format("stop {} of reel {} is empty", strip.size() + 1, all.size()),
             "give a blank a name, such as BLANK");
      }
      strip.push_back(symbol(cell));
    }
  }
  return all;
}

reels::Window Tables::window(Datum strips_value, Datum rows) {
  const std::vector<reels::Column> all = strips(strips_value);
  const std::vector<std::int64_t> heights = wholes(rows, "the number of rows", 1, reels::most_rows);
  if (heights.size() != 1 && heights.size() != all.size()) {
    fail({}, fmt::format("there are {} reels, but {} numbers of rows", all.size(), heights.size()));
  }
  reels::Window window;
  double combinations = 1;
  for (const reels::Column& strip : all) {
    const std::int64_t height = heights[window.size() % heights.size()];
    std::vector<reels::Column>& columns = window.emplace_back(strip.size());
    for (std::size_t stop = 0; stop < strip.size(); ++stop) {
      for (std::int64_t row = 0; row < height; ++row) columns[stop].push_back(strip[(stop + row) % strip.size()]);
    }
    combinations *= static_cast<double>(strip.size());
  }
  if (combinations >= 0x1p63) refuse({}, "these reels can stop in more than 9.2e18 ways");
  return window;
}

std::vector<reels::Line> Tables::lines(Datum value, const reels::Window& window) const {
  constexpr std::string_view example = "give a row for each reel, from 1 at the top: 12321, or (1, 2, 3, 2, 1)";
  std::vector<reels::Line> all;
  for (const Datum written : items_of(value)) {
    std::vector<std::int64_t> rows;
    if (written.kind() == Datum::tuple) {
      for (const Datum row : fields_of(written)) rows.push_back(whole(row, "a row of a line", 0, reels::most_rows));
    } else if (written.kind() == Datum::number) {
      if (written.head() == 0) fail({}, "a line cannot be in row 0", std::string(example));
      for (const char digit : std::to_string(written.head())) rows.push_back(digit - '0');
    } else {
      fail({}, "a line cannot be " + codec_.vocabulary().describe(written), std::string(example));
    }
    reels::Line& line = all.emplace_back();
    if (rows.size() != window.size()) {
      fail({}, fmt::format("line {} crosses {} reels, but there are {}", all.size(), rows.size(), window.size()),
           std::string(example));
    }
    for (const std::int64_t row : rows) {
      if (row < 1 || row > std::ssize(window[line.size()][0])) {
        fail({},
             fmt::format("line {} needs row {} of reel {}, which has no such row", all.size(), row, line.size() + 1),
             std::string(example));
      }
      line.push_back(row - 1);
    }
  }
  return all;
}

Tables::Pays Tables::pays(Datum value, std::size_t reels) {
  constexpr std::string_view example =
      R"(give a symbol, then its pay for a run of 1, of 2 and so on: ("A", 0, 0, 20, 50, 200))";
  if (!is_table(value)) fail({}, "pays must be a table, or a sequence of tuples", std::string(example));
  const auto most = static_cast<std::int32_t>(reels != 0 ? reels : reels::most_reels * reels::most_rows);
  Pays all;
  std::set<reels::Symbol> seen;
  for (const Datum row : items_of(value)) {
    const Datum::Parts cells = row.parts();
    const reels::Symbol paid = symbol(cells[0]);
    if (!seen.insert(paid).second) fail({}, fmt::format("{:.80} has two rows of pays", text(paid)));
    for (std::size_t i = 1; i < cells.size(); ++i) {
      const std::string& heading = codec_.vocabulary().forms[row.head()][i];
      if (heading.empty() && reels != 0 && cells.size() != reels + 1) {
        fail({}, fmt::format("{:.80} has {} pays, but there are {} reels", text(paid), cells.size() - 1, reels),
             std::string(example));
      }
      const auto place = static_cast<std::int32_t>(i);
      const std::optional<Runs> runs = heading.empty() ? Runs{place, place} : runs_in(heading, most);
      if (!runs) {
        fail({}, fmt::format("the column '{:.80}' of the pays does not say for how long a run it is", heading),
             "give each column one length or one range of them: x3, 3 of a kind, 8-9 or 12+");
      }
      const std::int64_t pay = is_blank(cells[i]) ? 0 : whole(cells[i], "a pay", 0, reels::largest_pay);
      for (std::int64_t run = runs->shortest; run <= runs->longest; ++run) {
        if (!all.try_emplace({paid, static_cast<std::int32_t>(run)}, pay).second)
          fail({}, fmt::format("the pays have two columns for a run of {}", run));
      }
    }
  }
  return all;
}

std::size_t Tables::choice(Datum value, std::string_view field, std::initializer_list<std::string_view> words) const {
  const std::string given = codec_.vocabulary().text(value);
  const auto found = std::ranges::find(words, given);
  if (found != words.end()) return found - words.begin();
  std::string list;
  for (const std::string_view word : words) list += fmt::format("{}\"{}\"", list.empty() ? "" : " or ", word);
  fail({}, fmt::format("`{}` cannot be {:.80}", field, given), "it can be " + list);
}

std::pair<reels::Rules, CascadeRules> Tables::rules(Datum value, const reels::Window& window) {
  using reels::Rules;
  constexpr std::array known{"on",     "pays", "wild",  "multiplier", "combine",
                             "except", "from", "steps", "scatter",    "needs"};
  std::map<std::string, Datum> fields;
  for (std::size_t i = 0; value.kind() == Datum::tuple && i < value.parts().size(); ++i) {
    const std::string& name = codec_.vocabulary().forms[value.head()][i];
    if (std::ranges::count(known, name) == 0) {
      fail({}, fmt::format("rules have no field '{:.80}'", name),
           "they are on, pays, wild, multiplier, combine, except, from, steps, scatter and needs");
    }
    fields.emplace(name, value.part(i));
  }
  const auto field = [&](const std::string& name) { return fields.contains(name) ? &fields.at(name) : nullptr; };
  if (field("on") == nullptr || field("pays") == nullptr) {
    fail({}, "rules must be a tuple with the fields `on` and `pays`",
         R"(write: (on: LINES, pays: PAYS, wild: "WILD"))");
  }
  for (const auto& [name, needed] :
       {std::pair{"multiplier", "wild"}, {"combine", "multiplier"}, {"except", "wild"}, {"needs", "scatter"}}) {
    if (field(name) != nullptr && field(needed) == nullptr)
      fail({}, fmt::format("rules with `{}` need `{}` too", name, needed));
  }

  Rules rules;
  if (field("on")->kind() == Datum::label) {
    rules.kind = choice(*field("on"), "on", {"ways", "anywhere"}) == 0 ? Rules::Kind::ways : Rules::Kind::anywhere;
  } else {
    rules.lines = lines(*field("on"), window);
  }
  const bool is_anywhere = rules.kind == Rules::Kind::anywhere;
  if (is_anywhere && (field("from") != nullptr || field("multiplier") != nullptr)) {
    fail({}, "symbols that pay anywhere have no `from` or `multiplier`");
  }
  rules.pays = pays(*field("pays"), is_anywhere ? 0 : window.size());
  if (const Datum* wild = field("wild")) {
    const std::vector<reels::Symbol> wilds = symbols(*wild);
    std::vector<std::int64_t> multipliers{1};
    if (const Datum* given = field("multiplier"))
      multipliers = wholes(*given, "a wild's multiplier", 1, largest_wild_multiplier);
    if (multipliers.size() != 1 && multipliers.size() != wilds.size()) {
      fail({}, fmt::format("there are {} wilds, but {} multipliers", wilds.size(), multipliers.size()));
    }
    for (std::size_t i = 0; i < wilds.size(); ++i) rules.wilds[wilds[i]] = multipliers[i % multipliers.size()];
    if (const Datum* given = field("combine"))
      rules.combine = Rules::Combine(choice(*given, "combine", {"highest", "product", "sum"}));
    const bool differ = std::ranges::min(multipliers) != std::ranges::max(multipliers);
    if (rules.kind == Rules::Kind::ways && rules.combine != Rules::Combine::product &&
        (differ || rules.combine == Rules::Combine::sum)) {
      fail({}, "on ways, wilds either multiply together or all have one multiplier", R"(add combine: "product")");
    }
  }
  if (const Datum* given = field("except")) rules.natural = symbols(*given);
  if (const Datum* given = field("from")) {
    const std::size_t side = choice(*given, "from", {"left", "right", "both"});
    rules.from_left = side != 1;
    rules.from_right = side != 0;
  }

  CascadeRules cascade;
  if (const Datum* given = field("steps")) cascade.multipliers = wholes(*given, "a step's multiplier", 0, 1'000'000);
  if (const Datum* given = field("scatter")) cascade.scatters = symbols(*given);
  if (const Datum* given = field("needs"))
    cascade.needs = whole(*given, "`needs`", 1, reels::most_reels * reels::most_rows);
  return {std::move(rules), std::move(cascade)};
}

void Tables::note_shown(const reels::Window& window) {
  for (const std::vector<int>& reel : reels::symbols_of(window)) {
    for (const reels::Symbol shown : reel) symbols_[shown].is_shown = true;
  }
}

std::vector<std::string> Tables::unshown() const {
  std::vector<std::string> names;
  for (const Entry& entry : symbols_) {
    if (!entry.is_shown) names.push_back(entry.text);
  }
  return names;
}

}  // namespace oddsmith::lang::machine
