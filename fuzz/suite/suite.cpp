#include "fuzz/suite/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <set>

#include "compiler/frontend/frontend.h"
#include "compiler/link/linker.h"
#include "compiler/pipeline/build.h"
#include "fuzz/oracles/loading.h"
#include "fuzz/suite/skip_list.h"
#include "fuzz/support/child.h"
#include "semantics/support/files.h"
#include "semantics/support/text.h"
#include "sim/machine/atari.h"

namespace xcc::fuzz {
namespace {

namespace fs = std::filesystem;

enum class Mark : char {
  passed,
  skipped,
  rolled_back,
  not_proved,
  refused,
  too_large,
  wrong,
  too_slow,
  crashed
};
constexpr std::array kMarkNames{"passed",    "skipped", "rolled back", "not proved", "refused",
                                "too large", "wrong",   "too slow",    "crashed"};

struct Result {
  Mark mark = Mark::passed;
  std::string detail;
};

// The first line with that word, or else the first of all.
std::string line_with(std::string_view word, const std::string& text) {
  for (const std::string& line : split_lines(text)) {
    if (line.find(word) != std::string::npos) return line;
  }
  return text.substr(0, text.find('\n'));
}

std::optional<std::string> output_fault(const fs::path& program, const std::string& output) {
  for (const fs::path& path :
       {fs::path(program).replace_extension(".expected"), fs::path(program) += ".expected"}) {
    if (!exists(path)) continue;
    const std::string expected = read_text_file(path);
    if (output == expected) break;
    const auto line = std::count(output.begin(), std::ranges::mismatch(output, expected).in1, '\n');
    return fmt::format("the output differs from line {} of {}", line + 1, path.filename().string());
  }
  return std::nullopt;
}

Result build_and_run(const fs::path& program, Level level, const Suite& suite) {
  Options options = options_with(suite.loads);
  options.level = level;
  options.validation = suite.validate ? Validation::on : Validation::off;
  const Build built =
      build(link_modules({compile_c(program, suite.frontend)}), builtin_target("atari"), options);
  const Report& report = built.report;
  const auto unproved_step = [&] { return line_with("", describe(report, "xcc")); };
  if (report.verdict != Verdict::proved) {
    return {report.verdict == Verdict::refuted ? Mark::wrong : Mark::not_proved, unproved_step()};
  }
  const sim::Outcome run = sim::run_atari(built.image, {.max_cycles = suite.max_cycles});
  if (run.end == sim::Outcome::End::cycle_limit) return {Mark::too_slow, run.reason};
  if (run.end != sim::Outcome::End::exited) return {Mark::wrong, run.reason};
  if (run.status != 0) return {Mark::wrong, fmt::format("exit status {}", run.status)};
  if (const auto fault = output_fault(program, run.output)) return {Mark::wrong, *fault};
  return report.rolled_back.empty() ? Result{} : Result{Mark::rolled_back, unproved_step()};
}

Result judge(const fs::path& program, Level level, const Suite& suite) {
  try {
    return build_and_run(program, level, suite);
  } catch (const DoesNotFit& error) {
    return {Mark::too_large, line_with("", error.what())};
  } catch (const InputError& error) {
    return {Mark::refused, line_with("error: ", error.what())};
  } catch (const std::exception& error) {
    return {Mark::crashed, line_with("", error.what())};
  }
}

// One program at one level. The child gives its mark, and then the detail.
class Trial {
 public:
  Trial(const fs::path& program, Level at_level, const Suite& suite, const SkipList& skips)
      : name(program.filename()),
        level(at_level),
        skipped_because_(skips.reason_for(program.stem(), level)) {
    if (skipped_because_) return;
    child_.emplace(
        [&] {
          Result result = judge(program, level, suite);
          return result.detail.insert(0, 1, static_cast<char>(result.mark));
        },
        suite.seconds);
  }

  Result wait() {
    using End = Child::Result::End;
    if (skipped_because_) return {Mark::skipped, *skipped_because_};
    const auto [end, text] = child_->wait();
    if (end == End::finished) return {static_cast<Mark>(text.at(0)), text.substr(1)};
    return {end == End::timed_out ? Mark::too_slow : Mark::crashed, text};
  }

  const std::string name;
  const Level level;

 private:
  const std::string* skipped_because_;
  std::optional<Child> child_;
};

std::set<fs::path> programs_in(const std::string& folder) {
  std::set<fs::path> programs;
  std::error_code problem;
  for (const fs::path& path : fs::directory_iterator(folder, problem)) {
    if (extension_of(path) == ".c") programs.insert(path);
  }
  if (problem) throw InputError(fmt::format("cannot read '{}': {}", folder, problem.message()));
  if (programs.empty()) throw InputError(fmt::format("'{}' holds no C programs", folder));
  return programs;
}

using Marks = std::map<Mark, size_t>;

std::string describe(const Marks& counts) {
  std::string text;
  for (const auto& [mark, count] : counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count,
                        kMarkNames.at(static_cast<size_t>(mark)));
  }
  return text;
}

}  // namespace

ExitStatus run_suite(const Suite& suite, std::ostream& out) {
  const std::set<fs::path> programs = programs_in(suite.folder);
  const fs::path own_list = fs::path(suite.folder) / "skip.txt";
  SkipList skips;
  if (!suite.skip_list.empty() || exists(own_list)) {
    skips.read(suite.skip_list.empty() ? own_list.string() : suite.skip_list);
  }

  std::map<Level, Marks> counts;
  bool has_failure = false;
  std::deque<Trial> running;
  const auto finish_oldest = [&] {
    Trial& oldest = running.front();
    const auto [mark, detail] = oldest.wait();
    ++counts[oldest.level][mark];
    has_failure |= mark != Mark::passed && mark != Mark::skipped;
    if (mark != Mark::passed) {
      out << fmt::format("{} {}: {}: {}\n", oldest.name, name_of(oldest.level),
                         kMarkNames.at(static_cast<size_t>(mark)), detail)
          << std::flush;
    }
    running.pop_front();
  };
  for (const fs::path& program : programs) {
    for (const Level level : std::set(suite.levels.begin(), suite.levels.end())) {
      if (running.size() == suite.jobs) finish_oldest();
      running.emplace_back(program, level, suite, skips);
    }
  }
  while (!running.empty()) finish_oldest();
  for (const auto& [level, marks] : counts)
    out << fmt::format("{}: {}\n", name_of(level), describe(marks));
  return has_failure ? kBadInput : kSuccess;
}

}  // namespace xcc::fuzz
