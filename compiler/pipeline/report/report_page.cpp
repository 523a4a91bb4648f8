#include "compiler/pipeline/report/report_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/support/page.h"

namespace xcc {
namespace {

using namespace html;

Html function_of(const Step& step) {
  return step.function.empty() ? "the whole program" : code(step.function);
}

Html pass_of(const Step& step) { return code(step.pass); }

std::string_view words_for(Verdict verdict) {
  return verdict == Verdict::not_proved ? "not proved" : name_of(verdict);
}

std::string_view style_of(Verdict verdict) {
  if (verdict == Verdict::proved) return "good";
  return verdict == Verdict::refuted ? "bad" : "doubtful";
}

Html failures(const std::vector<Step>& steps) {
  std::vector<Row> rows;
  for (const Step& step : steps) {
    if (step.verdict != Verdict::proved) {
      rows.push_back({function_of(step), pass_of(step),
                      fmt::format("{}: {}", words_for(step.verdict), step.reason)});
    }
  }
  return table({"Function", "Pass", "Why"}, rows);
}

using Steps = std::vector<const Step*>;
using Label = Html (*)(const Step&);

// In the order of first appearance, which for passes is the order in which they ran.
std::vector<std::pair<Html, Steps>> grouped(const Steps& steps, Label label) {
  std::vector<std::pair<Html, Steps>> groups;
  std::map<std::string, size_t> places;
  for (const Step* step : steps) {
    const Html title = label(*step);
    const auto [place, is_new] = places.emplace(title.markup(), groups.size());
    if (is_new) groups.emplace_back(title, Steps{});
    groups[place->second].second.push_back(step);
  }
  return groups;
}

Html tally(const Steps& steps) {
  Html counts;
  for (const Verdict verdict : {Verdict::refuted, Verdict::not_proved, Verdict::proved}) {
    if (const auto count = std::ranges::count(steps, verdict, &Step::verdict)) {
      counts +=
          " " + styled("span", style_of(verdict), fmt::format("{} {}", count, words_for(verdict)));
    }
  }
  return counts;
}

// One line for each group, which unfolds, so that thousands of steps stay readable.
Html folded_steps(const Report& report, Label outer, Label inner) {
  Steps all;
  for (const Step& step : report.steps) all.push_back(&step);
  Html groups;
  for (const auto& [title, steps] : grouped(all, outer)) {
    std::vector<Html> parts;
    for (const auto& [name, part] : grouped(steps, inner)) parts.push_back(name + tally(part));
    groups += folded(title + tally(steps), list(parts));
  }
  return groups;
}

Html headline(const Report& report) {
  const std::string meaning =
      report.verdict == Verdict::proved
          ? fmt::format(
                "The image behaves as the program does, for all inputs, given what is trusted and "
                "assumed below. Steps proved: {}. Steps rolled back: {}.",
                report.steps.size(), report.rolled_back.size())
          : "A step failed, so no image was written.";
  return banner(style_of(report.verdict), Html("This build is ") + words_for(report.verdict),
                meaning);
}

std::string_view explain_trust(std::string_view part) {
  if (part == "front-end") return "The translation from C to IR, and the linking of IR.";
  if (part.starts_with("asm:")) return "The assembly in this function or file.";
  return part.starts_with("rom:") ? "A routine in the machine's ROM." : "No proof covers it.";
}

Html stack_use(const Report& report) {
  if (report.stack_bytes) {
    return section("Hardware stack", paragraph(fmt::format("At most {} bytes, with the handlers.",
                                                           *report.stack_bytes)));
  }
  if (report.recursive.empty()) return {};
  const std::vector<Html> names(report.recursive.begin(), report.recursive.end());
  return section("Hardware stack",
                 paragraph("These functions recurse, and trap before it overflows.") + list(names));
}

Html premises(const Report& report) {
  std::vector<Row> trusted;
  trusted.reserve(report.trusted.size());
  for (const std::string& part : report.trusted)
    trusted.push_back({code(part), explain_trust(part)});
  const std::vector<Html> assumed(report.assumptions.begin(), report.assumptions.end());
  return section("Trusted, not proved", table({"Part", "What it is"}, trusted)) +
         section("Assumed", list(assumed)) + stack_use(report);
}

Html provenance(const Report& report) {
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
  const Html findings = report.verdict == Verdict::proved
                            ? premises(report)
                            : section("What failed", failures(report.steps));
  return page(fmt::format("xcc build report: {}", words_for(report.verdict)),
              headline(report) + findings + section("Rolled back", failures(report.rolled_back)) +
                  provenance(report) +
                  section("Steps by function", folded_steps(report, function_of, pass_of)) +
                  section("Steps by pass", folded_steps(report, pass_of, function_of)));
}

}  // namespace xcc
