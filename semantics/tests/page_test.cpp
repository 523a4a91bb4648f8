// HTML pages and their charts.
#include <gtest/gtest.h>

#include "semantics/support/chart.h"

namespace xcc::html {
namespace {

bool has(const Html& html, std::string_view part) {
  return html.markup().find(part) != std::string::npos;
}

TEST(Page, TextStaysTextEverywhere) {
  const std::string name = "<img src=\"x\">&\x01";
  const std::string text = page(
      name, banner(name, name, name) + section(name, folded(name, listing(name))) + list({name}) +
                table({name}, {{name}}) + draw(BarChart{name, {name}, {{name, {1}}, {name, {2}}}}) +
                draw(LineChart{name, name, name, {{name, {{1, 1}}}, {name}}}));
  EXPECT_EQ(text.find("<img"), std::string::npos);
  EXPECT_EQ(text.find("\"x\""), std::string::npos);
  EXPECT_NE(text.find("&#60;img src=&#34;x&#34;&#62;&#38;\uFFFD"), std::string::npos);
}

TEST(Chart, BarsAreToScaleAndGoEitherWayFromZero) {
  const Html svg = draw(BarChart{"", {"", "", "", ""}, {{"", {6, 3, -2, std::nullopt}}}});
  // The axis runs from -2 to 6 over 704 pixels.
  for (const char* width : {"h528.0v", "h264.0v", "h-176.0v"})
    EXPECT_TRUE(has(svg, width)) << width;
  EXPECT_FALSE(has(svg, "h0.0v"));
}

TEST(Chart, AnAxisEndsOnARoundNumber) {
  const Html svg = draw(LineChart{.lines = {{"", {{0.33, 1234}}}}});
  EXPECT_TRUE(has(svg, ">0.35<"));
  EXPECT_TRUE(has(svg, ">1400<"));
}

TEST(Chart, NoDataStillGivesAChart) {
  for (const Html& svg : {draw(BarChart{}), draw(LineChart{.lines = {{"", {{0, 0}}}}})})
    EXPECT_FALSE(has(svg, "nan"));
}

}  // namespace
}  // namespace xcc::html
