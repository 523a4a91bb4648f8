#include "fuzz/campaign/status.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fuzz/support/words.h"

namespace xcc::fuzz {

using Kind = Finding::Kind;

const std::string& shortest_program(const Finding& example) {
  return example.reduced_program.empty() ? example.program : example.reduced_program;
}

Status::Status(const Records& records) {
  SeedSet seeds;
  for (const auto& entry : records.done) seeds.add(entry.second);
  seeds_done = seeds.count();
  for (const auto& run : records.tallies) {
    for (const auto& [topic, counts] : run.second) {
      for (const auto& [name, count] : counts) tallies[topic][name] += count;
    }
  }
  for (const Finding& example : records.examples) {
    const std::string cause = cause_of(example);
    const auto bug = std::ranges::find(bugs, cause, &Bug::cause);
    if (bug == bugs.end()) {
      bugs.push_back({cause, count(topic::kCauses, cause), example});
    } else if (shortest_program(example).size() < shortest_program(bug->example).size()) {
      bug->example = example;
    }
  }
  std::ranges::sort(bugs, {}, [](const Bug& bug) { return std::tie(bug.example.kind, bug.cause); });
}

const std::map<std::string, int64_t>& Status::counts(const std::string& topic) const {
  static const std::map<std::string, int64_t> kNone;
  return tallies.contains(topic) ? tallies.at(topic) : kNone;
}

int64_t Status::count(const std::string& topic, const std::string& name) const {
  return counts(topic).contains(name) ? counts(topic).at(name) : 0;
}

int64_t Status::total(const std::string& topic) const {
  int64_t sum = 0;
  for (const auto& entry : counts(topic)) sum += entry.second;
  return sum;
}

size_t Status::bugs_of(Kind kind) const {
  return std::ranges::count(bugs, kind, [](const Bug& bug) { return bug.example.kind; });
}

std::vector<std::pair<std::string, double>> Status::seconds() const {
  std::vector<std::pair<std::string, double>> phases;
  double left_over = 0;
  for (const auto& [phase, microseconds] : counts(topic::kMicroseconds)) {
    const double time = static_cast<double>(microseconds) / 1e6;
    left_over += phase == kWholeRun ? time : -time;
    if (phase != kWholeRun) phases.emplace_back(phase, time);
  }
  phases.emplace_back("harness", std::max(left_over, 0.0));
  return phases;
}

double Status::programs_per_core_hour() const {
  const int64_t microseconds = count(topic::kMicroseconds, kWholeRun);
  return microseconds == 0 ? 0 : 3600e6 * total(topic::kThroughput) / microseconds;
}

std::string describe(const Status& status) {
  std::string text =
      fmt::format("{} seeds: {} agree, {} with findings, {} skipped\n", status.seeds_done,
                  status.count(topic::kOutcomes, kAgreed),
                  status.count(topic::kOutcomes, kWithFindings), status.total(topic::kSkipped));
  for (const auto& [reason, count] : status.counts(topic::kSkipped))
    text += fmt::format("  {} skipped: {}\n", count, reason);
  for (const auto& [cause, cases, example] : status.bugs)
    text += fmt::format("  {} with {} ({})\n", cases, cause, example.file_name);
  return text;
}

std::string write_json(const Status& status) {
  using Json = nlohmann::ordered_json;
  Json causes = Json::array(), seconds = Json::object(), fired = Json::object();
  for (const auto& [cause, cases, example] : status.bugs) {
    causes.push_back({{"cause", cause},
                      {"kind", name_of(example.kind)},
                      {"stage", example.stage},
                      {"cases", cases},
                      {"file", example.file_name},
                      {"flags", joined(example.build)},
                      {"workaround", example.workaround}});
  }
  for (const auto& [phase, time] : status.seconds()) seconds[phase] = time;
  for (const auto& entry : status.counts(topic::kGenerators))
    fired[entry.first] = status.counts(topic::kFiredIn + entry.first);
  const Json json{
      {"version", 1},
      {"seeds_done", status.seeds_done},
      {"agreed", status.count(topic::kOutcomes, kAgreed)},
      {"skipped", status.total(topic::kSkipped)},
      {"findings", status.bugs.size()},
      {"wrong_code", status.bugs_of(Kind::wrong_code)},
      {"crashes", status.bugs_of(Kind::crash) + status.bugs_of(Kind::hang)},
      {"not_proved", status.bugs_of(Kind::not_proved)},
      {"slower", status.bugs_of(Kind::slower)},
      {"causes", causes},
      {"skipped_because", status.counts(topic::kSkipped)},
      {"generators", status.counts(topic::kGenerators)},
      {"oracles", status.counts(topic::kOracles)},
      {"passes_fired", fired},
      {"seconds", seconds},
      {"programs_per_core_hour", static_cast<int64_t>(status.programs_per_core_hour())}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace xcc::fuzz
