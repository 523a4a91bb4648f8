// Charts as SVG. The markup of one can stand in a page, or be a file of its own.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "semantics/support/page.h"

namespace xcc::html {

// The bars lie flat, so that there is room for many categories with long names.
struct BarChart {
  struct Series {
    std::string name;
    std::vector<std::optional<double>> values;  // by category
  };

  std::string title;
  std::vector<std::string> categories;
  std::vector<Series> series;
  std::optional<double> reference;  // marked by a line
  int decimals = 0;                 // of the figure beside each bar
};

struct LineChart {
  struct Line {
    std::string name;
    std::vector<std::pair<double, double>> points;  // x and y
  };

  std::string title, x_label, y_label;
  std::vector<Line> lines;
};

// All values must be finite. An axis always includes zero.
Html draw(const BarChart& chart);
Html draw(const LineChart& chart);

}  // namespace xcc::html
