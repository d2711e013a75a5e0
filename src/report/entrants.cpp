#include "report/entrants.hpp"

#include <algorithm>
#include <numeric>

#include "base/format.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

/// Places in `names`, as listed or by name.
std::vector<std::size_t> listing_order(const std::vector<std::string>& names, bool sorted) {
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  if (sorted) std::ranges::sort(order, {}, [&](std::size_t place) -> const std::string& { return names[place]; });
  return order;
}

/// A chance to the digits that are right, and so the same on every machine.
std::string chance_digits(double chance) { return fmt::format("{:.11g}", chance); }

}  // namespace

void add_reading(JsonObject& json, const ListReading& reading) {
  Writer& out = json.key("reading");
  JsonObject read(out);
  read.add("summary", reading.summary()).wrap().add("entrants", reading.entrants);
  if (!reading.tickets.empty()) read.key("tickets") << reading.tickets;
  read.add("name_columns", reading.name_columns);
  read.add("tickets_column", reading.tickets_column.empty() ? std::nullopt : std::optional(reading.tickets_column));
  read.add("ignored_columns", reading.ignored_columns).wrap();
  read.list("merged", reading.merged, [&](const ListReading::Merged& each) {
    JsonObject(out).add("name", each.name).add("rows", each.rows).close();
  });
  read.add("namesakes", reading.namesakes).wrap();
  read.list("skipped", reading.skipped, [&](const ListReading::Skipped& each) {
    JsonObject(out).add("row", each.row).add("text", each.text).add("reason", each.reason).close();
  });
  read.wrap().add("excluded", reading.excluded).add("absent", reading.absent).close();
  json.wrap("\n");
}

void write_chances(const Raffle& raffle, const DrawOptions& options, const Style& style, const Sink& sink) {
  const std::vector<double> chances = raffle.chances(options.count, options.limits);
  const std::vector<std::size_t> order = listing_order(raffle.names, options.sorted);
  Writer out(sink);
  if (style.format == Format::json) {
    JsonObject json(out);
    add_reading(json, raffle.reading);
    json.list("chances", order, [&](std::size_t entrant) {
      JsonObject row(out, "\n");
      row.add("name", raffle.names[entrant]).key("tickets") << raffle.tickets_of(entrant);
      row.key("chance") << chance_digits(chances[entrant]);
      row.close();
    });
    json.close();
    out << '\n';
  } else if (style.format == Format::csv) {
    out << "name,tickets,chance\n";
    for (const std::size_t entrant : order) {
      out << csv_text(raffle.names[entrant]) << ',' << raffle.tickets_of(entrant) << ','
          << chance_digits(chances[entrant]) << '\n';
    }
  } else {
    const bool all_win =
        std::cmp_equal(std::ranges::count_if(chances, [](double each) { return each > 0; }), options.count);
    TextTable table(out, {{.heading = "name", .left = true, .gap_before = 0}, {"tickets"}, {"chance"}}, style.colour);
    for (const std::size_t entrant : order) {
      table << printable(raffle.names[entrant]) << raffle.tickets_of(entrant)
            << format_chance(Probability(chances[entrant]), all_win && chances[entrant] > 0);
    }
    table.finish();
  }
  out.flush();
}

void write_exchanges(const GiftExchange& people, Rng& rng, const DrawOptions& options, const DrawStyle& style,
                     const Sink& sink) {
  const std::vector<std::size_t> givers = listing_order(people.names, options.sorted);
  const std::vector<std::string>& names = people.names;
  Writer out(sink);
  // The opening waits for the first exchange, which comes only if there is one.
  std::int64_t done = 0;
  const auto open = [&] {
    if (style.format == Format::csv) out << (style.in_rows ? "draw,giver,receiver\n" : "giver,receiver\n");
    if (style.format != Format::json) return;
    JsonObject json(out);
    if (style.show_seed) json.add("seed", rng.seed().to_string());
    add_reading(json, people.reading);
    json.table("givers", givers.size(), [&](std::size_t i) { return names[givers[i]]; }).wrap("\n").key("draws") << '[';
  };
  const auto write_one = [&](std::span<const std::uint64_t> receivers) {
    if (done++ == 0) open();
    if (style.format == Format::json) {
      out << (done > 1 ? ",\n" : "");
      return write_json_array(out, givers.size(),
                              [&](std::size_t i) { write_json_string(out, names[receivers[givers[i]]]); });
    }
    if (style.format == Format::text && done > 1) out << '\n';
    for (const std::size_t giver : givers) {
      if (style.format == Format::text) {
        out << printable(names[giver]) << " → " << printable(names[receivers[giver]]) << '\n';
        continue;
      }
      if (style.in_rows) out << done << ',';
      out << csv_text(names[giver]) << ',' << csv_text(names[receivers[giver]]) << '\n';
    }
  };
  out.keeping_whole_lines([&] { people.draw(options.times, rng, write_one, options.limits); });
  if (done == 0) open();
  if (style.format == Format::json) out << "]}\n";
  out.flush();
}

}  // namespace oddsmith::report
