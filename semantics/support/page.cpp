#include "semantics/support/page.h"

#include <fmt/core.h>

#include <cctype>

namespace xcc::html {

static constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --good: #1a7f37; --bad: #cf222e; --doubt: #9a6700; --line: #8884 }
@media (prefers-color-scheme: dark) { :root { --good: #4ac26b; --bad: #ff8182; --doubt: #d4a72c } }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
header { border-left: .4rem solid; padding: .3rem 1rem; background: #8881 }
header p { color: CanvasText; margin: .3rem 0 }
h1 { margin: 0 }
h2 { font-size: 1.2rem; margin: 2rem 0 .5rem }
svg { display: block; max-width: 100%; height: auto; margin: 1rem 0 }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .25rem 1rem .25rem 0 }
tr, details { border-bottom: 1px solid var(--line) }
code { font-size: .875rem; overflow-wrap: anywhere }
pre { background: #8881; padding: .5rem }
pre, .wide { overflow-x: auto }
summary { cursor: pointer; padding: .25rem 0 }
summary span, li span { float: right; margin-left: 1rem }
details ul { columns: 18rem; column-gap: 3rem; margin: 0 0 .75rem; padding-left: 1rem; list-style: none }
li { break-inside: avoid }
.figure { text-align: right; font-variant-numeric: tabular-nums }
.good { color: var(--good) }
.bad { color: var(--bad) }
.doubtful { color: var(--doubt) }
</style>
)";

Html::Html(std::string_view text) {
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      markup_ += fmt::format("&#{};", int{c});
    } else if (std::iscntrl(static_cast<unsigned char>(c)) != 0 && c != '\n' && c != '\t') {
      markup_ += "\uFFFD";  // XML has no way to write these
    } else {
      markup_ += c;
    }
  }
}

Html Html::element(const char* tag, const Html& content, const std::vector<Attribute>& attributes) {
  std::string opening = tag;
  for (const auto& [name, value] : attributes)
    opening += fmt::format(" {}=\"{}\"", name, Html(value).markup_);
  Html result;
  result.markup_ = fmt::format("<{}>{}</{}>", opening, content.markup_, tag);
  return result;
}

Html banner(std::string_view style, const Html& title, const Html& text) {
  return styled("header", style, Html::element("h1", title) + paragraph(text)) + "\n";
}

Html section(const Html& title, const Html& body) {
  return Html::element("h2", title) + "\n" + body + "\n";
}

Html folded(const Html& summary, const Html& body) {
  return Html::element("details", Html::element("summary", summary) + body) + "\n";
}

Html list(const std::vector<Html>& items) {
  Html body;
  for (const Html& item : items) body += Html::element("li", item) + "\n";
  return Html::element("ul", body);
}

Html table(const Row& headings, const std::vector<Row>& rows, size_t first_figure) {
  if (rows.empty()) return paragraph("Nothing.");
  const auto line = [&](const Row& row, const char* tag) {
    Html cells;
    for (size_t i = 0; i < row.size(); ++i)
      cells += i < first_figure ? Html::element(tag, row[i]) : styled(tag, "figure", row[i]);
    return Html::element("tr", cells) + "\n";
  };
  Html body = line(headings, "th");
  for (const Row& row : rows) body += line(row, "td");
  return styled("div", "wide", Html::element("table", body));
}

std::string page(std::string_view title, const Html& body) {
  return fmt::format("{}<title>{}</title>\n</head>\n<body>\n{}</body>\n</html>\n", kHead,
                     Html(title).markup(), body.markup());
}

}  // namespace xcc::html
