#include "fuzz/campaign/status.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compiler/support/flags.h"
#include "fuzz/campaign/store.h"
#include "fuzz/support/words.h"

namespace xcc::fuzz {

using Kind = Finding::Kind;

static Status::Detail detail_of(const std::string& topic) {
  using enum Status::Detail;
  if (topic == topic::kOutcomes || topic == topic::kSkipped || topic == topic::kCauses)
    return outcomes;
  return topic == topic::kThroughput ? timeline : totals;
}

Status::Status(const std::string& folder, Detail detail) {
  Store store(folder);
  store.read([&] {
    seeds_done = store.count_distinct_seeds();
    seeds_by_plan = store.count_seeds_by_plan();
    for (const std::string& topic : store.topics()) {
      if (detail_of(topic) <= detail) tallies[topic] = store.totals(topic);
    }
    for (auto& [name, example] : store.best_examples())
      causes.push_back({name, count(topic::kCauses, name), std::move(example)});
  });
  std::ranges::stable_sort(causes, {}, [](const Cause& cause) { return cause.example.kind; });
}

const Counts& Status::counts(const std::string& topic) const {
  static const Counts kNone;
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

size_t Status::causes_of(Kind kind) const {
  return std::ranges::count(causes, kind, [](const Cause& cause) { return cause.example.kind; });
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

int64_t Status::programs_per_core_hour() const {
  const int64_t microseconds = count(topic::kMicroseconds, kWholeRun);
  return microseconds == 0 ? 0 : static_cast<int64_t>(3600e6 * cases() / microseconds);
}

std::string describe(const Status& status) {
  const bool has_repeats = status.cases() > static_cast<int64_t>(status.seeds_done);
  const std::string repeats = has_repeats ? fmt::format(", in {} checks", status.cases()) : "";
  std::string text = fmt::format(
      "{}{}: {} agree, {} with findings, {} skipped\n", counted(status.seeds_done, "seed"), repeats,
      status.count(topic::kOutcomes, kAgreed), status.count(topic::kOutcomes, kWithFindings),
      status.total(topic::kSkipped));
  for (const auto& [reason, count] : status.counts(topic::kSkipped))
    text += fmt::format("  {} skipped: {}\n", count, reason);
  for (const auto& [cause, cases, example] : status.causes)
    text += fmt::format("  {} with {} ({})\n", cases, cause, shortest_file(example));
  return text;
}

std::string write_json(const Status& status) {
  using Json = nlohmann::ordered_json;
  Json causes = Json::array(), seconds = Json::object(), fired = Json::object();
  for (const auto& [cause, cases, example] : status.causes) {
    causes.push_back(
        {{"cause", cause},
         {"kind", name_of(example.kind)},
         {"stage", example.stage},
         {"cases", cases},
         {"file", example.file_name},
         {"reduced", example.reduced_program.empty() ? Json() : Json(shortest_file(example))},
         {"flags", write_flags(example.build)},
         {"workaround", example.workaround}});
  }
  for (const auto& [phase, time] : status.seconds()) seconds[phase] = time;
  for (const auto& entry : status.counts(topic::kGenerators))
    fired[entry.first] = status.counts(topic::kFiredIn + entry.first);
  const Json json{{"version", 1},
                  {"seeds_done", status.seeds_done},
                  {"agreed", status.count(topic::kOutcomes, kAgreed)},
                  {"skipped", status.total(topic::kSkipped)},
                  {"findings", status.causes.size()},
                  {"wrong_code", status.causes_of(Kind::wrong_code)},
                  {"crashes", status.causes_of(Kind::crash) + status.causes_of(Kind::hang)},
                  {"not_proved", status.causes_of(Kind::not_proved)},
                  {"slower", status.causes_of(Kind::slower)},
                  {"causes", causes},
                  {"skipped_because", status.counts(topic::kSkipped)},
                  {"generators", status.counts(topic::kGenerators)},
                  {"oracles", status.counts(topic::kOracles)},
                  {"passes_fired", fired},
                  {"seconds", seconds},
                  {"programs_per_core_hour", status.programs_per_core_hour()}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace xcc::fuzz
