#include "fuzz/campaign/report_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/pipeline/order/catalogue.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/support/words.h"
#include "semantics/support/chart.h"

namespace xcc::fuzz {
namespace {

using namespace html;

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

double percent(double part, double whole) { return whole == 0 ? 0 : 100 * part / whole; }

Html heading(const Status& status) {
  const bool is_serious =
      !status.bugs.empty() && status.bugs[0].example.kind <= Finding::Kind::hang;
  const int64_t compared = status.total(topic::kOutcomes);
  const std::string title = !status.bugs.empty() ? counted(status.bugs.size(), "distinct finding")
                            : compared == 0      ? "Nothing has been checked"
                                                 : "No findings";
  return banner(
      is_serious                             ? "bad"
      : status.bugs.empty() && compared != 0 ? "good"
                                             : "doubtful",
      title,
      fmt::format("{} done. Programs checked: {}, of which {} had a finding. Skipped: {}.",
                  counted(status.seeds_done, "seed"), compared,
                  status.count(topic::kOutcomes, kWithFindings), status.total(topic::kSkipped)));
}

Html show(const Bug& bug) {
  constexpr ptrdiff_t kMostLinesInView = 40;
  const Finding& example = bug.example;
  Html body = Html::element("h3", bug.cause);
  body += paragraph(counted(bug.cases, "program") + ". Replay this one with " +
                    code("xcc-fuzz triage " + example.file_name) + ".");
  body += example.detail.find('\n') == std::string::npos
              ? paragraph("At " + code(joined(example.build)) + ", " + example.detail + ".")
              : paragraph("At " + code(joined(example.build)) + ":") + listing(example.detail);
  if (!example.workaround.empty()) body += paragraph("Workaround: " + code(example.workaround));
  const std::string& program = shortest_program(example);
  const ptrdiff_t lines = std::ranges::count(program, '\n');
  const std::string label = fmt::format("The program, {}: {}",
                                        example.reduced_program.empty() ? "not reduced" : "reduced",
                                        counted(lines, "line"));
  body += lines <= kMostLinesInView ? paragraph(label) + listing(program)
                                    : folded(label, listing(program));
  if (!example.explanation.empty()) body += folded("Triage", listing(example.explanation));
  return Html::element("article", body);
}

Html findings(const Status& status) {
  Html body;
  for (const Bug& bug : status.bugs) body += show(bug);
  return status.bugs.empty() ? body : section("Findings", body);
}

// The periods of several runs can overlap, so each is spread over the chart's own.
Html throughput(const Status& status) {
  struct Period {
    double begin, end, programs;
  };
  std::vector<Period> periods;
  for (const auto& [name, programs] : status.counts(topic::kThroughput)) {
    const std::vector<std::string> words = words_of(name);
    const double begin = std::stod(words.at(0));
    periods.push_back({begin, begin + std::stod(words.at(1)), static_cast<double>(programs)});
  }
  if (periods.empty()) return {};
  const double start = std::ranges::min(periods, {}, &Period::begin).begin;
  const double length = std::ranges::max(periods, {}, &Period::end).end - start;
  const auto [unit, unit_name] = length > 7200  ? std::pair{3600, "Hours"}
                                 : length > 300 ? std::pair{60, "Minutes"}
                                                : std::pair{1, "Seconds"};
  const int bins = static_cast<int>(std::clamp(length / 2, 2.0, 60.0));
  const double width = length / bins;
  LineChart::Line line{"Programs a second"};
  for (int bin = 0; bin < bins; ++bin) {
    const double from = start + bin * width;
    double programs = 0;
    for (const auto& [begin, end, count] : periods)
      programs += count * std::max(std::min(end, from + width) - std::max(begin, from), 0.0) /
                  (end - begin);
    line.points.emplace_back((bin + 0.5) * width / unit, programs / width);
  }
  return draw(LineChart{"Throughput over time",
                        fmt::format("{} since the start", unit_name),
                        "Programs a second",
                        {line}});
}

Html time_spent(const Status& status) {
  const double whole = static_cast<double>(status.count(topic::kMicroseconds, kWholeRun)) / 1e6;
  std::vector<Row> rows;
  for (const auto& [phase, seconds] : status.seconds())
    rows.push_back(
        {phase, fmt::format("{:.1f}", seconds), fmt::format("{:.1f}%", percent(seconds, whole))});
  return paragraph(fmt::format("{:.0f} programs per core-hour.", status.programs_per_core_hour())) +
         table({"Phase", "Processor seconds", "Share"}, rows, 1);
}

Html cycles(const Status& status) {
  LineChart chart{"Cycles of each level against -O0", "Cycles, as a percentage of -O0's",
                  "Percentage of programs at or below"};
  for (const Flags& level : every_level()) {
    const std::string name = topic::kPercentOfUnoptimised + level[0];
    std::map<int, int64_t> programs;
    for (int share = 0; share <= 100; share += kPercentStep) programs[share] = 0;
    for (const auto& [share, count] : status.counts(name)) programs[std::stoi(share)] += count;
    if (status.total(name) == 0) continue;
    LineChart::Line& line = chart.lines.emplace_back(level[0]);
    for (int64_t so_far = 0; const auto& [share, count] : programs)
      line.points.emplace_back(share, percent(so_far += count, status.total(name)));
  }
  return chart.lines.empty() ? Html() : section("Cycles", draw(chart));
}

// This compiler's passes, so that one that never fired is seen, and then all others with records.
std::vector<std::string> stage_names(const Status& status) {
  std::vector<std::string> names;
  for (const Pass& pass : all_passes()) names.emplace_back(pass.name);
  for (const auto& [topic, counts] : status.tallies) {
    if (!topic.starts_with(topic::kFiredIn) && topic != topic::kProved && topic != topic::kUnproved)
      continue;
    for (const auto& entry : counts) {
      if (std::ranges::count(names, entry.first) == 0) names.push_back(entry.first);
    }
  }
  return names;
}

Html passes(const Status& status) {
  const auto& generators = status.counts(topic::kGenerators);
  Row headings{"Stage"};
  for (const auto& entry : generators) headings.emplace_back(entry.first);
  headings.insert(headings.end(), {"Proved", "Not proved"});
  std::vector<Row> rows;
  for (const std::string& stage : stage_names(status)) {
    Row& row = rows.emplace_back(Row{code(stage)});
    for (const auto& [generator, programs] : generators) {
      const int64_t fired = status.count(topic::kFiredIn + generator, stage);
      row.emplace_back(fired == 0 ? "–" : fmt::format("{:.1f}%", percent(fired, programs)));
    }
    const int64_t unproved = status.count(topic::kUnproved, stage);
    row.emplace_back(std::to_string(status.count(topic::kProved, stage)));
    row.push_back(styled("span", unproved == 0 ? "" : "bad", std::to_string(unproved)));
  }
  return section("Passes",
                 paragraph("The share of each generator's programs that a pass changed in some "
                           "build, and the steps that were put to the checker.") +
                     table(headings, rows, 1));
}

Html programs(const Status& status) {
  std::vector<Row> rows;
  for (const auto& [topic, label] : {std::pair{topic::kGenerators, "Checked, from the generator "},
                                     {topic::kOracles, "Also held to the "},
                                     {topic::kSkipped, "Skipped: "}}) {
    for (const auto& [name, count] : status.counts(topic))
      rows.push_back({label + name, std::to_string(count)});
  }
  return section("Programs", table({"Programs", "Count"}, rows, 1));
}

}  // namespace

std::string write_report_page(const Status& status) {
  return page("xcc-fuzz campaign",
              heading(status) + findings(status) + programs(status) +
                  section("Throughput", throughput(status) + time_spent(status)) + cycles(status) +
                  passes(status));
}

}  // namespace xcc::fuzz
