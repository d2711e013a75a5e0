#include "report/svg/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/format.hpp"
#include "report/svg/scale.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report::svg {
namespace {

constexpr double page = 720;
constexpr double margin = 20;
constexpr double letter = 7;  // About the width of a digit.
constexpr double plot_height = 260;
constexpr std::size_t most_dots = 60;

// After Okabe and Ito, so that people who are blind to some colours can tell them apart.
constexpr std::array<std::string_view, Plot::most_curves> colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                                  "#e69f00", "#56b4e9", "#000000", "#8c8c8c"};
constexpr std::string_view centred = R"( text-anchor="middle")";
constexpr std::string_view flush_right = R"( text-anchor="end")";
constexpr std::string_view grid_line = R"(stroke="#e4e4e4")";
constexpr std::string_view axis_line = R"(stroke="#666")";

std::string xml_text(std::string_view words) {
  std::string safe;
  for (const char byte : printable(words)) {
    safe += byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : byte == '&' ? "&amp;" : std::string(1, byte);
    // XML has no U+FFFE or U+FFFF.
    if (safe.ends_with("\xEF\xBF\xBE") || safe.ends_with("\xEF\xBF\xBF")) safe.back() = '\xBD';
  }
  return safe;
}

std::string fitted(std::string_view words, double width) {
  return shortened(printable(words), static_cast<std::size_t>(std::max(width / letter, 2.0)));
}

double width_of(std::string_view words) { return letter * static_cast<double>(columns_of(printable(words))); }

template <class Items, class Text>
double widest(const Items& items, Text text) {
  double width = 0;
  for (const auto& item : items) width = std::max(width, width_of(std::invoke(text, item)));
  return width;
}

/// How many labels to step over, so that those which are written do not touch.
std::size_t stride(double label_size, double room) { return static_cast<std::size_t>(std::ceil(label_size / room)); }

std::string brief(double value, const Axis& axis) {
  if (axis.is_share && value > 0.9995 && value < 1 - 1e-12) return ">99.9%";
  if (axis.is_share) return fmt::format("{:.3g}%", 100 * value + 0.0);
  return std::abs(value) >= 1000 && std::abs(value) < 1e9 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

struct Extent {
  double low = INFINITY;
  double high = -INFINITY;

  void add(double value) { low = std::min(low, value), high = std::max(high, value); }
  [[nodiscard]] bool empty() const { return low > high; }
};

/// From pale to deep blue.
std::string shade(double depth) {
  const auto mix = [depth](int pale, int deep) { return std::lround(pale + depth * (deep - pale)); };
  return fmt::format("#{:02x}{:02x}{:02x}", mix(240, 8), mix(246, 69), mix(252, 148));
}

/// Pale enough to write on. Past the first few, hues go round by the golden angle.
std::string tint(std::size_t kind) {
  constexpr std::array<std::string_view, 6> first{"#8fcdf0", "#f5c45e", "#6fd0b2", "#e3a9cb", "#f6ef9a", "#f09a6c"};
  if (kind < first.size()) return std::string(first[kind]);
  return fmt::format("hsl({}, 55%, {}%)", kind * 137 % 360, kind % 2 == 0 ? 86 : 70);
}

}  // namespace

void Picture::text(double x, double y, std::string_view words, std::string_view attributes) {
  body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}>{}</text>\n", x, y, attributes, xml_text(words));
}

void Picture::upright_text(double y, std::string_view words) {
  text(-y, margin + 8, fitted(words, plot_height + 40), R"svg( transform="rotate(-90)" text-anchor="middle")svg");
}

void Picture::line(double x1, double y1, double x2, double y2, std::string_view attributes) {
  body_ += fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", x1, y1, x2, y2, attributes);
}

void Picture::box(double x, double y, double width, double height, std::string_view fill, std::string_view tip) {
  body_ +=
      fmt::format(R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" fill="{}")", x, y, width, height, fill);
  body_ += tip.empty() ? "/>\n" : fmt::format("><title>{}</title></rect>\n", xml_text(tip));
}

void Picture::add_remark(std::string_view words) {
  text(margin, bottom_ += 17, fitted(words, 1.15 * (page - 2 * margin)), R"( fill="#595959")");
}

void Picture::add_caption(const Caption& caption) {
  if (title_.empty()) title_ = caption.title;
  text(margin, bottom_ += 32, fitted(caption.title, 0.75 * (page - 2 * margin)),
       R"( font-size="16" font-weight="bold")");
  for (const std::string& each : caption.lines) add_remark(each);
  bottom_ += 16;
}

void Picture::add_legend(const std::vector<Curve>& curves) {
  double x = margin;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    const std::string name = fitted(curves[i].name, page - 2 * margin - 20);
    if (x > margin && x + 20 + width_of(name) > page - margin) x = margin, bottom_ += 18;
    box(x, bottom_, 14, 4, colours.at(i));
    text(x + 19, bottom_ + 6, name);
    x += 34 + width_of(name);
  }
  bottom_ += 24;
}

void Picture::add(const Plot& plot) {
  add_caption(plot.caption);
  if (plot.curves.size() > 1) add_legend(plot.curves);
  Extent xs;
  Extent ys;
  bool is_whole = true;
  double gap = INFINITY;
  for (const Curve& curve : plot.curves) {
    for (const Curve::Point& point : curve.points) {
      xs.add(point.x);
      if (point.y) ys.add(*point.y);
      is_whole &= point.x == std::floor(point.x);
      if (&point != curve.points.data() && point.x > (&point - 1)->x) gap = std::min(gap, point.x - (&point - 1)->x);
    }
  }
  if (ys.empty()) return add_remark("There is nothing to draw.");
  if (plot.target) ys.add(*plot.target);
  if (plot.as_bars || (ys.low > 0 && ys.low < ys.high / 2)) ys.add(0);
  gap = !plot.as_bars ? 0 : std::isfinite(gap) ? gap : 1;

  Scale y(ys.low, ys.high, {.is_share = plot.y.is_share, .widens = true});
  Scale x(xs.low - 0.6 * gap, xs.high + 0.6 * gap, {.is_share = plot.x.is_share, .is_whole = is_whole});
  const double left = margin + 26 + widest(y.ticks(), &Scale::Tick::text);
  const double label_width = widest(x.ticks(), &Scale::Tick::text);
  const double right = page - std::max(margin, label_width / 2 + 4);
  const double base = bottom_ + plot_height;
  x.place(left, right);
  y.place(base, bottom_);
  for (const auto& [value, words] : y.ticks()) {
    line(left, y(value), right, y(value), value == 0 ? axis_line : grid_line);
    text(left - 7, y(value) + 4, words, flush_right);
  }
  line(left, base, right, base, axis_line);
  const std::size_t every = stride(label_width + 10, (right - left) / static_cast<double>(x.ticks().size() + 1));
  for (std::size_t i = 0; i < x.ticks().size(); ++i) {
    const auto& [value, words] = x.ticks()[i];
    line(x(value), base, x(value), base + 4, axis_line);
    if (i % every == 0) text(x(value), base + 18, words, centred);
  }
  text((left + right) / 2, base + 38, fitted(plot.x.label, right - left), centred);
  upright_text(base - plot_height / 2, plot.y.label);
  if (plot.target) line(left, y(*plot.target), right, y(*plot.target), R"(stroke="#222" stroke-dasharray="5 4")");

  const double bar = std::clamp(0.85 * (x(xs.low + gap) - x(xs.low)), 1.0, 80.0);
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    const std::vector<Curve::Point>& points = plot.curves[i].points;
    std::string path;
    bool joined = false;
    for (const auto& [at, value] : points) {
      const bool follows = std::exchange(joined, value.has_value());
      if (!value) continue;
      const auto tip = [&, at = at, value = *value] {
        return fmt::format("{}: {}", format_figure(at), brief(value, plot.y));
      };
      if (plot.as_bars) {
        box(x(at) - bar / 2, y(*value), bar, base - y(*value), colours[0], tip());
        continue;
      }
      path += fmt::format("{}{:.1f} {:.1f}", follows ? 'L' : 'M', x(at), y(*value));
      if (points.size() > most_dots && follows) continue;
      body_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\"><title>{}</title></circle>\n",
                           x(at), y(*value), points.size() > most_dots ? 1 : 3, colours.at(i), tip());
    }
    if (path.empty()) continue;
    body_ += fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\" stroke-linejoin=\"round\"/>\n",
                         path, colours.at(i));
  }
  bottom_ = base + 42;
}

void Picture::add(const BarList& list) {
  constexpr double row = 22;
  add_caption(list.caption);
  Extent values;
  values.add(0);
  for (const BarList::Bar& bar : list.bars) values.add(bar.value);
  Scale x(values.low, values.high, {.is_share = list.axis.is_share, .widens = true});
  const double names = std::min(widest(list.bars, &BarList::Bar::name), 240.0);
  const double left = margin + 26 + names;
  const double right = page - margin - std::min(widest(list.bars, &BarList::Bar::text), 200.0) - 8;
  const double base = bottom_ + row * static_cast<double>(list.bars.size());
  x.place(left, right);
  const std::size_t every =
      stride(widest(x.ticks(), &Scale::Tick::text) + 6, (right - left) / static_cast<double>(x.ticks().size()));
  for (std::size_t i = 0; i < x.ticks().size(); ++i) {
    const auto& [value, words] = x.ticks()[i];
    line(x(value), bottom_, x(value), base + 4, value == 0 ? axis_line : grid_line);
    if (i % every == 0) text(x(value), base + 18, words, centred);
  }
  upright_text((bottom_ + base) / 2, list.rows_label);
  for (const auto& [name, value, words] : list.bars) {
    text(left - 7, bottom_ + 15, fitted(name, names), flush_right);
    box(std::min(x(0), x(value)), bottom_ + 3, std::abs(x(value) - x(0)), row - 6, colours[value < 0 ? 1 : 0], name);
    text(std::max(x(0), x(value)) + 6, bottom_ + 15, fitted(words, 200));
    bottom_ += row;
  }
  text((left + right) / 2, base + 38, list.axis.label, centred);
  bottom_ = base + 42;
}

/// Where the cells of a grid lie.
struct Picture::Lattice {
  Lattice(const HeatMap::Side& down, const HeatMap::Side& across, double top)
      : columns(across.names.size()),
        rows(down.names.size()),
        names(std::min(widest(down.names, std::identity()), 160.0)),
        left(margin + 26 + names),
        width(std::min((page - margin - left) / static_cast<double>(columns), 110.0)),
        height(std::min(560 / static_cast<double>(rows), 26.0)),
        base(top + height * static_cast<double>(rows)) {}

  std::size_t columns;
  std::size_t rows;
  double names;  ///< The width of those of the rows.
  double left;
  double width;  ///< Of a cell.
  double height;
  double base;
};

void Picture::add_sides(const Lattice& lattice, const HeatMap::Side& down, const HeatMap::Side& across) {
  const auto& [columns, rows, names, left, width, height, base] = lattice;
  const double right = left + width * static_cast<double>(columns);
  for (std::size_t i = 0; i < rows; i += stride(13, height)) {
    text(left - 7, bottom_ + height * (static_cast<double>(i) + 0.5) + 4, fitted(down.names[i], names), flush_right);
  }
  const std::size_t every = stride(std::min(widest(across.names, std::identity()), 56.0) + 6, width);
  for (std::size_t i = 0; i < columns; i += every) {
    text(left + width * (static_cast<double>(i) + 0.5), base + 16,
         fitted(across.names[i], width * static_cast<double>(every)), centred);
  }
  upright_text((bottom_ + base) / 2, down.label);
  text((left + right) / 2, base + 36, fitted(across.label, page / 2), centred);
}

void Picture::add(const KindMap& map) {
  add_caption(map.caption);
  const Lattice lattice(map.down, map.across, bottom_);
  const auto& [columns, rows, names, left, width, height, base] = lattice;
  const bool is_roomy = height >= 13 && width >= widest(map.kinds, &KindMap::Kind::symbol) + 4;
  const double gap = is_roomy ? 1 : 0;
  body_ += "<g shape-rendering=\"crispEdges\">\n";
  for (std::size_t i = 0, end = 1; i < map.cells.size(); i = end++) {
    const KindMap::Cell& cell = map.cells[i];
    if (!cell.kind) continue;
    // Small cells that say the same are drawn as one, which keeps a large grid small.
    while (!is_roomy && cell.tip.empty() && end % columns != 0 && map.cells[end].kind == cell.kind) ++end;
    const std::size_t row = i / columns;
    const double x = left + width * static_cast<double>(i % columns);
    const double y = bottom_ + height * static_cast<double>(row);
    const KindMap::Kind& kind = map.kinds[*cell.kind];
    box(x, y, width * static_cast<double>(end - i) - gap, height - gap, tint(*cell.kind),
        cell.tip.empty() ? kind.name : cell.tip);
    if (is_roomy)
      text(x + width / 2, y + height / 2 + 4, kind.symbol, R"( text-anchor="middle" pointer-events="none")");
  }
  body_ += "</g>\n";
  add_sides(lattice, map.down, map.across);

  bottom_ = base + 48;
  double x = margin;
  for (std::size_t i = 0; i < map.kinds.size(); ++i) {
    const std::string name = fitted(map.kinds[i].name, page / 2);
    if (x > margin && x + 32 + width_of(name) > page - margin) x = margin, bottom_ += 22;
    box(x, bottom_, 26, 17, tint(i));
    text(x + 13, bottom_ + 13, map.kinds[i].symbol, centred);
    text(x + 32, bottom_ + 13, name);
    x += 48 + width_of(name);
  }
  bottom_ += 18;
}

void Picture::add(const HeatMap& map) {
  add_caption(map.caption);
  Extent values;
  for (const auto& cell : map.cells) {
    if (cell) values.add(*cell);
  }
  if (values.empty()) return add_remark("There is nothing to draw.");
  const Lattice lattice(map.down, map.across, bottom_);
  const auto& [columns, rows, names, left, width, height, base] = lattice;
  const double span = values.high - values.low;
  const bool varies = span > 1e-12 * std::max(std::abs(values.low), std::abs(values.high));
  const auto words_of = [&](const std::optional<double>& cell) { return cell ? brief(*cell, map.figure) : ""; };
  const double size = std::min(11.0, 11.5 * (width - 3) / widest(map.cells, words_of));
  const std::string small = fmt::format(R"( font-size="{:.1f}"{})", size, centred);

  body_ += "<g shape-rendering=\"crispEdges\">\n";
  for (std::size_t i = 0; i < map.cells.size(); ++i) {
    const std::optional<double>& cell = map.cells[i];
    if (!cell) continue;
    const std::size_t row = i / columns;
    const double x = left + width * static_cast<double>(i % columns);
    const double y = bottom_ + height * static_cast<double>(row);
    const double depth = varies ? (*cell - values.low) / span : 0;
    box(x, y, width, height, shade(depth),
        fmt::format("{}, {}: {}", map.down.names[row], map.across.names[i % columns], words_of(cell)));
    if (size < 7 || height < 13) continue;
    text(x + width / 2, y + height / 2 + 4, words_of(cell), depth > 0.6 ? small + R"( fill="#fff")" : small);
  }
  body_ += "</g>\n";
  add_sides(lattice, map.down, map.across);

  constexpr int shades = 10;
  const std::string start = fitted(map.figure.label, 300) + ": " + brief(values.low, map.figure);
  const double key = margin + width_of(start) + 6;
  text(key - 6, base + 60, start, flush_right);
  for (int i = 0; i < shades; ++i) box(key + 14 * i, base + 50, 14, 12, shade(i / (shades - 1.0)));
  text(key + 14 * shades + 6, base + 60, brief(values.high, map.figure));
  bottom_ = base + 64;
}

void Picture::write(Writer& out) const {
  out << fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                     R"(role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">)"
                     "\n<title>{2}</title>\n<path d=\"M0 0H{0}V{1}H0z\" fill=\"#fff\"/>\n",
                     page, std::ceil(bottom_ + margin), xml_text(title_))
      << body_ << "</svg>\n";
}

}  // namespace oddsmith::report::svg
