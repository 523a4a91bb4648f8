#include "fuzz/oracles/cross_check.h"

#include <fmt/format.h>

#include <array>

#include "compiler/frontend/frontend.h"
#include "compiler/link/linker.h"
#include "compiler/pipeline/build.h"
#include "fuzz/oracles/avr.h"
#include "fuzz/oracles/machine_run.h"

namespace xcc::fuzz {
namespace {

using Kind = Finding::Kind;

// Nearly every generated program ends well before this, or never.
constexpr uint64_t kStepLimit = 2'000'000;
// No one step takes longer, 64-bit division included. Start-up gets as long as a few steps.
constexpr uint64_t kMaxCyclesPerStep = 50'000, kStartupSteps = 20;
// An optimised build that takes this many times the cycles of -O0 is taken to hang.
constexpr uint64_t kHangFactor = 10;

std::string reason_to_skip(const ir::Execution& execution) {
  using enum ir::Execution::End;
  switch (execution.end) {
    case exited:
      return execution.used_uninitialised ? "uses uninitialised memory" : "";
    case undefined:
      return "has undefined behaviour";
    case step_limit:
      return "does not finish";
    case out_of_memory:
      return "does not fit";
    case opaque:
      return "cannot be interpreted";
  }
  return {};
}

class LevelChecker {
 public:
  LevelChecker(const ir::Module& module, const ir::Execution& expected, const Checks& checks)
      : module_(module), expected_(expected), checks_(checks) {}

  Judgement check_all() && {
    for (const Level level : {Level::O0, Level::O1, Level::O2, Level::O3}) {
      try {
        check(level);
      } catch (const DoesNotFit& error) {
        if (level == Level::O0) return {"does not fit"};
        report(Kind::crash, level, error.what());
      } catch (const std::exception& error) {
        report(Kind::crash, level, error.what());
      }
      // Without a sound -O0 there is no cycle count to hold the others to.
      if (!baseline_cycles_) break;
    }
    return {.findings = std::move(findings_)};
  }

 private:
  void check(Level level) {
    const bool validates = checks_.validate && level >= checks_.lowest_validated;
    const Options options{.level = level,
                          .validation = validates ? Validation::on : Validation::off};
    const Build built = build(module_, target_, options);
    const Verdict verdict = built.report.verdict;
    if (verdict != Verdict::proved || !built.report.rolled_back.empty()) {
      report(verdict == Verdict::refuted ? Kind::wrong_code : Kind::not_proved, level,
             describe(built.report, "xcc"));
    }
    if (verdict != Verdict::proved) return;
    if (validates && built.report.rolled_back.empty() &&
        built.file != build(module_, target_, {.level = level}).file) {
      report(Kind::wrong_code, level, "the validated file is not the ordinary one");
    }

    const uint64_t limit = baseline_cycles_ ? *baseline_cycles_ * kHangFactor
                                            : (expected_.steps + kStartupSteps) * kMaxCyclesPerStep;
    const MachineRun run = run_on_machine(built.image, limit);
    const uint64_t cycles = run.outcome.total_cycles;
    if (auto difference = find_difference(expected_, module_.symbols, run, built.image)) {
      report(Kind::wrong_code, level, std::move(*difference));
    } else if (!baseline_cycles_) {
      baseline_cycles_ = cycles;
    } else if (cycles > *baseline_cycles_) {
      report(Kind::slower, level,
             fmt::format("{} cycles, against {} at -O0", cycles, *baseline_cycles_));
    }
  }

  void report(Kind kind, Level level, std::string detail) {
    findings_.push_back({kind, fmt::format("-O{}", static_cast<int>(level)), std::move(detail)});
  }

  const ir::Module& module_;
  const ir::Execution& expected_;
  const Checks& checks_;
  const Target target_ = builtin_target("atari");
  std::optional<uint64_t> baseline_cycles_;
  std::vector<Finding> findings_;
};

void check_against_avr(const std::string& source, const std::string& output, Judgement& judgement) {
  const std::optional<std::string> theirs = output_on_avr(source);
  if (!theirs) {
    if (judgement.findings.empty()) judgement.skipped_because = "fails on the AVR";
  } else if (*theirs != output) {
    judgement.findings.push_back(
        {Kind::wrong_code, "avr-gcc",
         fmt::format("it prints {:?}, and the interpreter {:?}", *theirs, output)});
  }
}

}  // namespace

std::string_view name_of(Finding::Kind kind) {
  static constexpr std::array kNames{"wrong code", "crash", "not proved", "slower"};
  return kNames[static_cast<size_t>(kind)];
}

Judgement cross_check(const std::string& source, const Checks& checks) {
  ir::Module module;
  ir::Execution expected;
  try {
    module = link_modules({compile_c_text(source, "program.c")});
    expected = ir::interpret(module, kStepLimit);
  } catch (const std::exception& error) {
    return {.findings = {{Kind::crash, "front end", error.what()}}};
  }
  if (std::string reason = reason_to_skip(expected); !reason.empty()) return {std::move(reason)};

  Judgement judgement = LevelChecker(module, expected, checks).check_all();
  if (checks.against_avr && judgement.skipped_because.empty())
    check_against_avr(source, expected.output, judgement);
  return judgement;
}

}  // namespace xcc::fuzz
