#include "compiler/inspect/inspector.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/inspect/diff.h"
#include "compiler/pipeline/order/catalogue.h"
#include "semantics/support/error.h"

namespace xcc {

namespace fs = std::filesystem;

// Old scripts beside the new would look like part of this proof.
static void check_smt_folder(const std::string& folder) {
  std::error_code missing;
  if (fs::exists(folder, missing) && !(fs::is_directory(folder) && fs::is_empty(folder, missing)))
    throw UsageError(fmt::format("--dump-smt needs a new or empty folder, not '{}'", folder));
}

Inspector::Inspector(const Inspection& wanted, const Options& options)
    : wanted_(wanted), options_(options) {
  for (const std::string& pass : wanted.passes) {
    if (pass != "selection") pass_named(pass, options);
  }
  if (!wanted.asks_for_anything() && !(wanted.passes.empty() && wanted.functions.empty())) {
    throw UsageError(
        "--only-pass and --only-function need --print-changes, --remarks, --cfg or --dump-smt");
  }
  if (!wanted.smt_folder.empty()) check_smt_folder(wanted.smt_folder);
}

bool Inspector::concerns_pass(std::string_view pass) const {
  return wanted_.passes.empty() || wanted_.passes.contains(std::string(pass));
}

// A copy, such as sort.copy7, goes with its original.
bool Inspector::concerns_function(std::string_view function) const {
  return wanted_.functions.empty() || wanted_.functions.contains(std::string(function)) ||
         wanted_.functions.contains(std::string(function.substr(0, function.find('.'))));
}

// A program that did not fit is built again, and only the last attempt counts.
Inspector::Seen& Inspector::seen() {
  if (seen_.is_linked) {
    if (wanted_.prints_changes) fmt::print(stderr, "; it does not fit, and is built again\n");
    seen_ = {};
    table_.forget_steps();
  }
  return seen_;
}

void Inspector::time(const Work& work) {
  Options timed = options_;
  timed.print_after.clear();
  timed.proof_threads = 0;  // so that a pass is charged for its proofs
  timed.on_stage = [this](std::string_view stage) { table_.enter(stage); };
  work(timed, {});
  table_.enter("");
}

void Inspector::watch(const Work& work) {
  if (!wanted_.asks_for_anything()) return work(options_, {});
  if (wanted_.times_passes) time(work);
  Options watched = options_;
  bool has_steps = false;  // trial builds are linked too, but show none
  watched.on_step = [&](const StepView& step) {
    has_steps = true;
    see(step);
  };
  watched.on_stage = [&](std::string_view stage) {
    if (stage == "link" && has_steps) seen_.is_linked = true;
  };
  if (wanted_.prints_remarks) {
    watched.remarks = [this](const Remark& remark) {
      if (concerns_pass(remark.pass) && concerns_function(remark.function))
        seen().remarks.push_back(remark);
    };
  }
  const OnObligation keep = [this](const Obligation& obligation) { see(obligation); };
  work(watched, wanted_.smt_folder.empty() ? OnObligation() : keep);
  fmt::print(stderr, "{}{}", remarks(), wanted_.times_passes ? table_.print() : "");
}

void Inspector::see(const StepView& step) {
  Seen& so_far = seen();
  if (wanted_.times_passes) table_.count(step);
  const bool draws = !wanted_.graph_file.empty() && !wanted_.passes.empty();
  if (!concerns_pass(step.pass) || !(draws || wanted_.prints_changes)) return;
  const bool is_whole = step.function.empty();
  if (!is_whole && !concerns_function(step.function)) return;

  const std::string before = step.before(), after = step.after();
  const auto print_change = [&](std::string_view part, const auto& old, const auto& fresh) {
    if (!wanted_.prints_changes) return;
    fmt::print(stderr, "--- {0} before {1}\n+++ {0} after {1}\n{2}", part, step.pass,
               unified_diff(old, fresh));
  };
  const bool is_one_diff = is_whole && wanted_.functions.empty();
  if (is_one_diff) print_change("the program", before, after);
  std::map<std::string, std::string> old;
  for (PrintedFunction& fn : functions_in(before)) old[fn.name] = std::move(fn.text);
  for (PrintedFunction& fn : functions_in(after)) {
    if (!concerns_function(fn.name) || old[fn.name] == fn.text) continue;
    if (!is_one_diff) print_change(fn.name, old[fn.name], fn.text);
    fn.title = fmt::format("{} after {}", fn.name, step.pass);
    if (draws) so_far.graphs.push_back(std::move(fn));
  }
}

void Inspector::see(const Obligation& obligation) {
  Seen& so_far = seen();
  if (!concerns_pass(obligation.pass) || !concerns_function(obligation.function)) return;
  if (!so_far.questions.insert(obligation.key).second) return;
  constexpr size_t kLongestName = 100;
  std::string step = fmt::format("{}{}{}", obligation.pass, obligation.function.empty() ? "" : "-",
                                 obligation.function)
                         .substr(0, kLongestName);
  std::ranges::replace_if(
      step, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  so_far.scripts.push_back({fmt::format("{}/{:05}-{}.{}.smt2", wanted_.smt_folder,
                                        so_far.scripts.size() + 1, step, obligation.status),
                            obligation.script()});
}

// In the order of the source. A pass that runs again often says the same.
std::string Inspector::remarks() const {
  std::map<std::pair<std::string, uint32_t>, std::string> by_place;
  std::set<std::string> said;
  for (const Remark& remark : seen_.remarks) {
    const std::string place =
        remark.file.empty() ? "" : fmt::format("{}:{}: ", remark.file, remark.line);
    const std::string line =
        fmt::format("{}{}: in '{}', {} [{}]\n", place, remark.is_missed ? "missed" : "optimised",
                    remark.function, remark.text, remark.pass);
    if (said.insert(line).second) by_place[{remark.file, remark.line}] += line;
  }
  std::string text;
  for (const auto& [place, lines] : by_place) text += lines;
  return text;
}

void Inspector::add_files(const std::function<std::string()>& code,
                          std::vector<OutputFile>& files) const {
  if (!wanted_.graph_file.empty()) {
    std::vector<PrintedFunction> drawn =
        wanted_.passes.empty() ? functions_in(code()) : seen_.graphs;
    std::erase_if(drawn, [&](const PrintedFunction& fn) { return !concerns_function(fn.name); });
    if (drawn.empty())
      fmt::print(stderr, "note: '{}' has no function to show\n", wanted_.graph_file);
    files.push_back({wanted_.graph_file, draw_graphs(drawn)});
  }
  if (wanted_.smt_folder.empty()) return;
  std::error_code problem;
  fs::create_directories(wanted_.smt_folder, problem);
  if (problem)
    throw InputError(fmt::format("cannot make '{}': {}", wanted_.smt_folder, problem.message()));
  files.insert(files.end(), seen_.scripts.begin(), seen_.scripts.end());
}

}  // namespace xcc
