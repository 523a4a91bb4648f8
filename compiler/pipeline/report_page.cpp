#include "compiler/pipeline/report_page.h"

#include <fmt/core.h>

#include <algorithm>

namespace xcc {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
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
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .25rem 1rem .25rem 0 }
tr, details { border-bottom: 1px solid var(--line) }
td, code { overflow-wrap: anywhere }
code { font-size: .875rem }
summary { cursor: pointer; padding: .25rem 0 }
summary span, li span { float: right; margin-left: 1rem }
details ul { columns: 18rem; column-gap: 3rem; margin: 0 0 .75rem; padding-left: 1rem; list-style: none }
li { break-inside: avoid }
.proved { color: var(--good) }
.refuted { color: var(--bad) }
.not-proved { color: var(--doubt) }
</style>
)";

using Row = std::vector<std::string>;  // of HTML

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const bool is_special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    html += is_special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return html;
}

std::string code(std::string_view text) { return fmt::format("<code>{}</code>", escaped(text)); }

std::string function_of(const Step& step) {
  return step.function.empty() ? "the whole program" : code(step.function);
}

std::string pass_of(const Step& step) { return code(step.pass); }

std::string_view words_for(Verdict verdict) {
  return verdict == Verdict::not_proved ? "not proved" : name_of(verdict);
}

std::string table(const Row& headings, const std::vector<Row>& rows) {
  if (rows.empty()) return "<p>Nothing.</p>\n";
  std::string html = "<table>\n";
  const auto add = [&](const Row& row, std::string_view tag) {
    html += "<tr>";
    for (const std::string& cell : row) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
    html += "</tr>\n";
  };
  add(headings, "th");
  for (const Row& row : rows) add(row, "td");
  return html + "</table>\n";
}

std::string section(std::string_view title, std::string_view body) {
  return fmt::format("<h2>{}</h2>\n{}", title, body);
}

std::string failures(const std::vector<Step>& steps) {
  std::vector<Row> rows;
  for (const Step& step : steps) {
    if (step.verdict != Verdict::proved) {
      rows.push_back({function_of(step), pass_of(step),
                      fmt::format("{}: {}", words_for(step.verdict), escaped(step.reason))});
    }
  }
  return table({"Function", "Pass", "Why"}, rows);
}

using Steps = std::vector<const Step*>;
using Label = std::string (*)(const Step&);

// In the order of first appearance, which for passes is the order in which they ran.
std::vector<std::pair<std::string, Steps>> grouped(const Steps& steps, Label label) {
  std::vector<std::pair<std::string, Steps>> groups;
  std::map<std::string, size_t> places;
  for (const Step* step : steps) {
    const auto [place, is_new] = places.emplace(label(*step), groups.size());
    if (is_new) groups.emplace_back(place->first, Steps{});
    groups[place->second].second.push_back(step);
  }
  return groups;
}

std::string tally(const Steps& steps) {
  std::string html;
  for (const Verdict verdict : {Verdict::refuted, Verdict::not_proved, Verdict::proved}) {
    if (const auto count = std::ranges::count(steps, verdict, &Step::verdict)) {
      html += fmt::format(R"( <span class="{}">{} {}</span>)", name_of(verdict), count,
                          words_for(verdict));
    }
  }
  return html;
}

// One line for each group, which unfolds, so that thousands of steps stay readable.
std::string folded(const Report& report, Label outer, Label inner) {
  Steps all;
  for (const Step& step : report.steps) all.push_back(&step);
  std::string html;
  for (const auto& [title, steps] : grouped(all, outer)) {
    html += fmt::format("<details><summary>{}{}</summary><ul>\n", title, tally(steps));
    for (const auto& [name, part] : grouped(steps, inner))
      html += fmt::format("<li>{}{}</li>\n", name, tally(part));
    html += "</ul></details>\n";
  }
  return html;
}

std::string banner(const Report& report) {
  const std::string meaning =
      report.verdict == Verdict::proved
          ? fmt::format(
                "The image behaves as the program does, for all inputs, given what is trusted and "
                "assumed below. Steps proved: {}. Steps rolled back: {}.",
                report.steps.size(), report.rolled_back.size())
          : "A step failed, so no image was written.";
  return fmt::format("<header class=\"{}\"><h1>This build is {}</h1><p>{}</p></header>\n",
                     name_of(report.verdict), words_for(report.verdict), meaning);
}

std::string_view explain_trust(std::string_view part) {
  if (part == "front-end") return "The translation from C to IR, and the linking of IR.";
  if (part.starts_with("asm:")) return "The assembly in this function.";
  return part.starts_with("rom:") ? "A routine in the machine's ROM." : "No proof covers it.";
}

std::string premises(const Report& report) {
  std::vector<Row> trusted;
  trusted.reserve(report.trusted.size());
  for (const std::string& part : report.trusted)
    trusted.push_back({code(part), std::string(explain_trust(part))});
  std::string assumed;
  for (const std::string& assumption : report.assumptions)
    assumed += fmt::format("<li>{}</li>\n", escaped(assumption));
  return section("Trusted, not proved", table({"Part", "What it is"}, trusted)) +
         section("Assumed", fmt::format("<ul>\n{}</ul>\n", assumed));
}

std::string provenance(const Report& report) {
  std::vector<Row> files, tools;
  if (!report.image_sha256.empty()) files.push_back({"the image", code(report.image_sha256)});
  for (const auto& [path, digest] : report.source_sha256)
    files.push_back({code(path), code(digest)});
  for (const auto& [name, version] : tool_versions()) tools.push_back({code(name), code(version)});
  return section("Image and sources", table({"File", "SHA-256"}, files)) +
         section("Tools", table({"Tool", "Version"}, tools));
}

}  // namespace

std::string write_report_page(const Report& report) {
  return fmt::format(
      "{}<title>xcc build report: {}</title>\n</head>\n<body>\n{}{}{}{}{}{}</body>\n</html>\n",
      kHead, words_for(report.verdict), banner(report),
      report.verdict == Verdict::proved ? premises(report)
                                        : section("What failed", failures(report.steps)),
      section("Rolled back", failures(report.rolled_back)), provenance(report),
      section("Steps by function", folded(report, function_of, pass_of)),
      section("Steps by pass", folded(report, pass_of, function_of)));
}

}  // namespace xcc
