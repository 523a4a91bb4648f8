#include "fuzz/campaign/report_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/pipeline/order/catalogue.h"
#include "compiler/support/flags.h"
#include "fuzz/oracles/loading.h"
#include "fuzz/support/words.h"
#include "semantics/support/chart.h"

namespace xcc::fuzz {
namespace {

using namespace html;

double percent(double part, double whole) { return whole == 0 ? 0 : 100 * part / whole; }

Html heading(const Status& status) {
  const bool is_serious =
      !status.causes.empty() && status.causes[0].example.kind <= Finding::Kind::hang;
  const int64_t compared = status.total(topic::kOutcomes);
  const std::string title = !status.causes.empty()
                                ? counted(status.causes.size(), "distinct finding")
                            : compared == 0 ? "Nothing has been checked"
                                            : "No findings";
  return banner(
      is_serious                               ? "bad"
      : status.causes.empty() && compared != 0 ? "good"
                                               : "doubtful",
      title,
      fmt::format("{} done. Programs checked: {}, of which {} had a finding. Skipped: {}.",
                  counted(status.seeds_done, "seed"), compared,
                  status.count(topic::kOutcomes, kWithFindings), status.total(topic::kSkipped)));
}

Html show(const Cause& cause) {
  constexpr ptrdiff_t kMostLinesInView = 40;
  const Finding& example = cause.example;
  Html body = Html::element("h3", cause.name);
  const std::string& program = shortest_program(example);
  const bool loads_passes = !loads_in(read_flags(program.substr(0, program.find('\n')))).empty();
  body += paragraph(counted(cause.cases, "program") + ". Replay this one with " +
                    code("xcc-fuzz triage " + shortest_file(example)) +
                    (loads_passes ? " and the --load-pass of its first line." : "."));
  const Html place = "In " + code(example.file_name) + " at " + code(write_flags(example.build));
  body += example.detail.find('\n') == std::string::npos
              ? paragraph(place + ", " + example.detail + ".")
              : paragraph(place + ":") + listing(example.detail);
  if (!example.workaround.empty()) body += paragraph("Workaround: " + code(example.workaround));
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
  for (const Cause& cause : status.causes) body += show(cause);
  return status.causes.empty() ? body : section("Findings", body);
}

struct Period {
  double begin = 0, end = 0, programs = 0;
};

std::vector<Period> periods_of(const Status& status) {
  std::vector<Period> periods;
  for (const auto& [name, programs] : status.counts(topic::kThroughput)) {
    char* rest = nullptr;
    const auto begin = static_cast<double>(std::strtoll(name.c_str(), &rest, 10));
    const auto length = static_cast<double>(std::max(std::strtoll(rest, nullptr, 10), 1LL));
    periods.push_back({begin, begin + length, static_cast<double>(programs)});
  }
  return periods;
}

// The periods of several runs can overlap, so each is spread over the chart's own.
Html throughput(const Status& status) {
  constexpr double kMostPoints = 60;
  const std::vector<Period> periods = periods_of(status);
  if (periods.empty()) return {};
  const double start = std::ranges::min(periods, {}, &Period::begin).begin;
  const double length = std::ranges::max(periods, {}, &Period::end).end - start;
  const auto [unit, unit_name] = length > 2 * 3600 ? std::pair{3600, "Hours"}
                                 : length > 5 * 60 ? std::pair{60, "Minutes"}
                                                   : std::pair{1, "Seconds"};
  const int bins = static_cast<int>(std::clamp(length / 2, 2.0, kMostPoints));
  const double width = length / bins;
  LineChart::Line line{"Programs a second"};
  for (int bin = 0; bin < bins; ++bin) {
    const double from = start + bin * width;
    double programs = 0;
    for (const auto& [begin, end, count] : periods) {
      const double overlap = std::min(end, from + width) - std::max(begin, from);
      if (overlap > 0) programs += count * overlap / (end - begin);
    }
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
  return paragraph(fmt::format("{} programs per core-hour.", status.programs_per_core_hour())) +
         table({"Phase", "Processor seconds", "Share"}, rows, 1);
}

Html cycles(const Status& status) {
  LineChart chart{"Cycles of each level against -O0", "Cycles, as a percentage of -O0's",
                  "Percentage of programs at or below"};
  for (const Flags& level : every_level()) {
    const std::string name = topic::kPercentOfUnoptimised + level[0];
    std::map<int, int64_t> programs;
    for (int share = 0; share <= 100; share += kPercentStep) programs[share] = 0;
    for (const auto& [share, count] : status.counts(name))
      programs[std::atoi(share.c_str())] += count;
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
  const bool has_proofs = status.total(topic::kProved) + status.total(topic::kUnproved) != 0;
  if (has_proofs) headings.insert(headings.end(), {"Proved", "Not proved"});
  std::vector<Row> rows;
  for (const std::string& stage : stage_names(status)) {
    Row& row = rows.emplace_back(Row{code(stage)});
    for (const auto& [generator, programs] : generators) {
      const int64_t fired = status.count(topic::kFiredIn + generator, stage);
      row.emplace_back(fired == 0 ? "–" : fmt::format("{:.1f}%", percent(fired, programs)));
    }
    if (!has_proofs) continue;
    const int64_t unproved = status.count(topic::kUnproved, stage);
    row.emplace_back(std::to_string(status.count(topic::kProved, stage)));
    row.push_back(styled("span", unproved == 0 ? "" : "bad", std::to_string(unproved)));
  }
  return section("Passes",
                 paragraph(fmt::format(
                     "The share of each generator's programs that a pass changed in some build{}.",
                     has_proofs ? ", and the steps that were put to the checker" : "")) +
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
  std::vector<Row> plans;
  plans.reserve(status.seeds_by_plan.size());
  for (const auto& [plan, seeds] : status.seeds_by_plan)
    plans.push_back({plan, std::to_string(seeds)});
  return section("Programs", table({"Programs", "Count"}, rows, 1) +
                                 table({"Build and options", "Seeds"}, plans, 1));
}

}  // namespace

std::string write_report_page(const Status& status) {
  return page("xcc-fuzz campaign",
              heading(status) + findings(status) + programs(status) +
                  section("Throughput", throughput(status) + time_spent(status)) + cycles(status) +
                  passes(status));
}

}  // namespace xcc::fuzz
