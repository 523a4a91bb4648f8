#include "semantics/support/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace xcc::html {
namespace {

// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr const char* kColours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                    "#56b4e9", "#d55e00", "#777777"};
constexpr const char* kInk = "#222";
constexpr const char* kGrid = "#ddd";
// In pixels.
constexpr double kWidth = 800, kMargin = 16, kLineHeight = 18, kLetterWidth = 7;

std::string colour(size_t series) { return kColours[series % std::size(kColours)]; }
std::string pixels(double value) { return fmt::format("{:.1f}", value); }

// Maps values to pixels, over a range that ends on round numbers.
class Axis {
 public:
  Axis(const std::vector<double>& values, double start, double end) : start_(start), end_(end) {
    double low = 0, high = 0;
    for (const double value : values) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
    if (low == high) high = 1;
    const double least = (high - low) / kMostSteps;
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {10, 5, 2, 1}) {
      if (factor * power >= least) step_ = factor * power;
    }
    first_ = static_cast<int>(std::floor(low / step_));
    last_ = static_cast<int>(std::ceil(high / step_));
  }

  double place(double value) const {
    return start_ + (value / step_ - first_) / (last_ - first_) * (end_ - start_);
  }

  // The place and the label of each.
  std::vector<std::pair<double, std::string>> ticks() const {
    std::vector<std::pair<double, std::string>> ticks;
    for (int i = first_; i <= last_; ++i)
      ticks.emplace_back(place(i * step_), fmt::format("{:.10g}", i * step_));
    return ticks;
  }

 private:
  static constexpr int kMostSteps = 8;
  double start_, end_, step_ = 1;
  int first_ = 0, last_ = 1;
};

class Canvas {
 public:
  // Begins with the title and a legend. One series needs none.
  Canvas(const std::string& title, const auto& series) : title_(title) {
    add("text", title, {{"x", pixels(kMargin)}, {"y", pixels(top_)}, {"font-weight", "bold"}});
    double x = kWidth;
    for (size_t i = 0; series.size() > 1 && i < series.size(); ++i) {
      const double width = 2 * kMargin + kLetterWidth * series[i].name.size();
      if (x + width > kWidth) {
        x = kMargin;
        top_ += kLineHeight;
      }
      box(x, top_ - 5, 10, 10, colour(i));
      text(x + kMargin, top_, series[i].name);
      x += width;
    }
    top_ += kLineHeight;
  }

  double top() const { return top_; }

  void add(const char* tag, const Html& content, const std::vector<Html::Attribute>& attributes) {
    shapes_ += Html::element(tag, content, attributes) + "\n";
  }

  // `y` is the middle of the letters.
  void text(double x, double y, const std::string& text, const char* anchor = "start") {
    add("text", text, {{"x", pixels(x)}, {"y", pixels(y + 4)}, {"text-anchor", anchor}});
  }

  void box(double x, double y, double width, double height, const std::string& fill) {
    const std::string path =
        fmt::format("M{:.1f} {:.1f}h{:.1f}v{}h{:.1f}z", x, y, width, height, -width);
    add("path", {}, {{"d", path}, {"fill", fill}});
  }

  void line(const std::vector<std::pair<double, double>>& points, const std::string& stroke,
            double width = 1) {
    std::string list;
    for (const auto& [x, y] : points) list += fmt::format("{:.1f},{:.1f} ", x, y);
    add("polyline", {},
        {{"points", list}, {"fill", "none"}, {"stroke", stroke}, {"stroke-width", pixels(width)}});
  }

  void rule_columns(const Axis& axis, double top, double bottom) {
    for (const auto& [x, label] : axis.ticks()) {
      line({{x, top}, {x, bottom}}, kGrid);
      text(x, bottom + kLineHeight / 2, label, "middle");
    }
  }

  // It brings its own background, so it can be read on a dark page too.
  Html finish(double height) const {
    const Html paper =
        Html::element("rect", {}, {{"width", "100%"}, {"height", "100%"}, {"fill", "#fff"}});
    return Html::element("svg", Html::element("title", title_) + paper + "\n" + shapes_,
                         {{"xmlns", "http://www.w3.org/2000/svg"},
                          {"role", "img"},
                          {"viewBox", fmt::format("0 0 {} {}", kWidth, height)},
                          {"width", pixels(kWidth)},
                          {"font-family", "sans-serif"},
                          {"font-size", "12"},
                          {"fill", kInk}}) +
           "\n";
  }

 private:
  std::string title_;
  Html shapes_;
  double top_ = kMargin + kLineHeight / 2;
};

Axis axis_of(const BarChart& chart, double left) {
  constexpr double kRoomForFigure = 64;
  std::vector<double> values{chart.reference.value_or(0)};
  for (const BarChart::Series& series : chart.series) {
    for (const std::optional<double>& value : series.values) values.push_back(value.value_or(0));
  }
  return {values, left, kWidth - kRoomForFigure};
}

}  // namespace

Html draw(const BarChart& chart) {
  constexpr double kBar = 12, kGap = 6;
  size_t letters = 0;
  for (const std::string& category : chart.categories) letters = std::max(letters, category.size());
  const double left = std::min(2 * kMargin + kLetterWidth * letters, kWidth / 2);
  const double group = kBar * chart.series.size() + kGap;
  const Axis axis = axis_of(chart, left);

  Canvas canvas(chart.title, chart.series);
  const double top = canvas.top(), bottom = top + group * chart.categories.size();
  canvas.rule_columns(axis, top, bottom);
  if (chart.reference) {
    const double x = axis.place(*chart.reference);
    canvas.line({{x, top}, {x, bottom}}, "#999");
  }
  for (size_t row = 0; row < chart.categories.size(); ++row) {
    canvas.text(left - kGap, top + group * row + group / 2, chart.categories[row], "end");
    for (size_t i = 0; i < chart.series.size(); ++i) {
      const std::optional<double> value = chart.series[i].values.at(row);
      if (!value) continue;
      const double y = top + group * row + kGap / 2 + kBar * i;
      const double zero = axis.place(0), end = axis.place(*value);
      canvas.box(zero, y, end - zero, kBar - 1, colour(i));
      canvas.text(std::max(zero, end) + 4, y + kBar / 2,
                  fmt::format("{:.{}f}", *value, chart.decimals));
    }
  }
  return canvas.finish(bottom + kLineHeight + kMargin);
}

Html draw(const LineChart& chart) {
  constexpr double kLeft = 80, kRight = kWidth - 2 * kMargin, kHeight = 240;
  std::vector<double> xs, ys;
  for (const LineChart::Line& line : chart.lines) {
    for (const auto& [x, y] : line.points) {
      xs.push_back(x);
      ys.push_back(y);
    }
  }
  Canvas canvas(chart.title, chart.lines);
  const double top = canvas.top() + kLineHeight, bottom = top + kHeight;
  const Axis across(xs, kLeft, kRight), up(ys, bottom, top);
  canvas.text(kMargin, canvas.top(), chart.y_label);
  canvas.text((kLeft + kRight) / 2, bottom + 1.5 * kLineHeight, chart.x_label, "middle");
  canvas.rule_columns(across, top, bottom);
  for (const auto& [y, label] : up.ticks()) {
    canvas.line({{kLeft, y}, {kRight, y}}, kGrid);
    canvas.text(kLeft - 6, y, label, "end");
  }
  for (size_t i = 0; i < chart.lines.size(); ++i) {
    std::vector<std::pair<double, double>> points = chart.lines[i].points;
    for (auto& point : points) point = {across.place(point.first), up.place(point.second)};
    canvas.line(points, colour(i), 2);
    // Without the mark at its end, a line of one point would not show.
    if (!points.empty())
      canvas.box(points.back().first - 2, points.back().second - 2, 4, 4, colour(i));
  }
  return canvas.finish(bottom + 2 * kLineHeight + kMargin);
}

}  // namespace xcc::html
