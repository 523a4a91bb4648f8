#include "compiler/pipeline/report/report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "verifier/prover/solver.h"

namespace xcc {

static nlohmann::ordered_json to_json(const std::vector<Step>& steps) {
  auto list = nlohmann::ordered_json::array();
  for (const Step& step : steps) {
    list.push_back(
        {{"pass", step.pass}, {"function", step.function}, {"verdict", name_of(step.verdict)}});
    if (!step.reason.empty()) list.back()["reason"] = step.reason;
  }
  return list;
}

std::vector<std::pair<std::string, std::string>> tool_versions() {
  return {{"xcc", XCC_VERSION}, {"z3", verifier::solver_version()}};
}

std::string write_json_report(const Report& report) {
  auto tools = nlohmann::ordered_json::object(), sources = nlohmann::ordered_json::array();
  for (const auto& [name, version] : tool_versions()) tools[name] = version;
  for (const auto& [path, digest] : report.source_sha256)
    sources.push_back({{"path", path}, {"sha256", digest}});
  const verifier::Statistics& goals = report.goals;
  const nlohmann::ordered_json json{
      {"version", 1},
      {"verdict", name_of(report.verdict)},
      {"image_sha256", report.image_sha256},
      {"sources", sources},
      {"tools", tools},
      {"steps", to_json(report.steps)},
      {"rolled_back", to_json(report.rolled_back)},
      {"trusted", report.trusted},
      {"assumptions", report.assumptions},
      {"stack_bytes", report.stack_bytes ? nlohmann::ordered_json(*report.stack_bytes) : nullptr},
      {"recursive", report.recursive},
      {"goals",
       {{"normaliser", goals.normaliser},
        {"cache", goals.cache},
        {"exhaustive", goals.exhaustive},
        {"solver", goals.solver},
        {"open", goals.open}}},
  };
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string describe(const Report& report, std::string_view tool) {
  std::string text;
  const auto note = [&](const Step& step, std::string_view severity, std::string_view outcome) {
    const std::string place = step.function.empty() ? "" : fmt::format(" on '{}'", step.function);
    text += fmt::format("{}: {}: pass '{}'{} {}: {}\n", tool, severity, step.pass, place, outcome,
                        step.reason);
  };
  for (const Step& step : report.rolled_back)
    note(step, "warning", "was not proved, and is left out");
  for (const Step& step : report.steps) {
    if (step.verdict != Verdict::proved)
      note(step, "error", step.verdict == Verdict::refuted ? "is refuted" : "was not proved");
  }
  if (report.verdict != Verdict::proved) return text;
  const size_t count = report.steps.size();
  return text + fmt::format("{}: proved {} step{}, {} rolled back\n", tool, count,
                            count == 1 ? "" : "s", report.rolled_back.size());
}

ExitStatus exit_status_of(Verdict verdict) {
  return verdict == Verdict::proved    ? kSuccess
         : verdict == Verdict::refuted ? kRefuted
                                       : kNotProved;
}

}  // namespace xcc
