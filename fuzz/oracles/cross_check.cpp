#include "fuzz/oracles/cross_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/link/code/outline.h"
#include "compiler/link/linker.h"
#include "compiler/link/names.h"
#include "compiler/support/flags.h"
#include "fuzz/oracles/avr.h"
#include "fuzz/oracles/board_run.h"
#include "fuzz/oracles/builder.h"
#include "fuzz/oracles/machine_run.h"
#include "fuzz/support/child.h"

namespace xcc::fuzz {
namespace {

using Kind = Finding::Kind;
using End = ir::Execution::End;

// Start-up and a few long divisions fit in the first. No loop averages the second.
constexpr uint64_t kSpareCycles = 2'000'000, kMostCyclesPerStep = 5'000;
// For assembly, whose work the interpreter cannot count, this sets the limit from that on steps.
constexpr uint64_t kUsualCyclesPerStep = 50;
// A build that takes this many times the cycles of -O0 is taken never to end.
constexpr uint64_t kEndlessFactor = 10;
// The same on a board, where a program that never ends uses up the limit in every run.
constexpr uint64_t kBoardFactor = 2;

// Levels differ in what start-up copies and clears, which would decide a short program.
bool is_clearly_slower(int64_t cycles, int64_t rival) { return cycles > rival * 5 / 4 + 2'000; }

std::string reason_to_skip(const ir::Execution& execution) {
  switch (execution.end) {
    case End::exited:
      return execution.used_uninitialised ? "uses uninitialised memory" : "";
    case End::undefined:
      return "has undefined behaviour";
    case End::step_limit:
      return "does not finish";
    case End::out_of_memory:
      return "does not fit";
    case End::opaque:
      return "";
  }
  return {};
}

// The interpreter cannot run assembly, but can still look for undefined behaviour around it.
ir::Module without_assembly(ir::Module module) {
  for (auto& entry : module.functions) {
    ir::Function& fn = entry.second;
    for (ir::Block& block : fn.blocks)
      std::erase_if(block.insts, [&](ir::ValueId id) { return fn[id].op == ir::Op::inline_asm; });
  }
  return module;
}

// That pass is a part of the linker, and reports no steps.
bool has_outlined_code(const Image& image) {
  return std::ranges::any_of(image.placements, [](const Placement& placement) {
    return placement.name.starts_with(linker::kOutlinedPrefix);
  });
}

constexpr const char* kValidate = "--validate";

// The breadcrumb holds the stage in hand, and then the flags of the build.
Finding finding_at(const Breadcrumb& place, Kind kind, std::string detail) {
  Flags words = read_flags(place.read());
  const bool is_validated = std::erase(words, kValidate) != 0;
  return {kind,        Flags(words.begin() + 1, words.end()), words.at(0), std::move(detail), {},
          is_validated};
}

class Checker {
 public:
  Checker(const Case& program, const Limits& limits, const Cycles& baseline, Breadcrumb& place)
      : program_(program), limits_(limits), baseline_(baseline), place_(place) {}

  Judgement judge() && {
    try {
      check_builds();
    } catch (const DoesNotFit& error) {
      if (judgement_.cycles.contains("-O0")) {
        judgement_.findings.push_back(finding_at(place_, Kind::crash, error.what()));
        judgement_.findings.back().rival = {"-O0"};
      } else {
        skip("does not fit", error.what());
      }
    } catch (const std::exception& error) {
      judgement_.findings.push_back(finding_at(place_, Kind::crash, error.what()));
    }
    if (program_.is_compared_with_avr && is_interpreted_ && !is_settled()) check_front_end();
    return std::move(judgement_);
  }

 private:
  void enter(std::string_view stage, const Flags& flags) {
    place_.write(
        fmt::format("{} {} {}", stage, write_flags(flags), is_validating_ ? kValidate : ""));
  }

  void skip(std::string reason, std::string detail) {
    judgement_.skipped_because = std::move(reason);
    judgement_.skip_detail = std::move(detail);
  }

  void report(Kind kind, const Flags& flags, std::string stage, std::string detail) {
    judgement_.findings.push_back(
        {kind, flags, std::move(stage), std::move(detail), {}, is_validating_});
  }

  bool is_settled() const {
    return !judgement_.skipped_because.empty() ||
           (!judgement_.findings.empty() && is_bug(judgement_.findings.back()));
  }

  void check_builds() {
    enter(kFrontEnd, program_.builds.at(0));
    const Builder builder =
        timed(judgement_.tallies, "front end", [&] { return Builder(program_); });
    if (needs_board(program_)) return check_on_board(builder);
    if (builder.module()) interpret(*builder.module());
    if (!is_interpreted_ && !is_settled()) expect_what_unoptimised_does(builder);
    for (const Flags& flags : program_.builds) {
      if (!is_settled()) check(builder, flags);
    }
  }

  // Speed is not compared, since such a program mostly waits.
  void check_on_board(const Builder& builder) {
    sim::Settings settings = run_settings_of(all_flags(program_, program_.builds[0]));
    const BoardRun expected = run_on_board(build_reference(builder), settings);
    if (expected.outcome.end == sim::Outcome::End::crashed)
      return skip("crashes at -O0", expected.outcome.reason);
    if (expected.shows_nothing())
      return skip("neither ends nor writes to a device", expected.outcome.reason);
    judgement_.is_partial = !expected.has_exited();
    judgement_.cycles["-O0"] = static_cast<int64_t>(expected.outcome.total_cycles);
    settings.max_cycles = kSpareCycles + expected.outcome.total_cycles * kBoardFactor;
    for (const Flags& flags : program_.builds) {
      const Build built = build(builder, flags);
      if (auto difference = find_difference(expected, run_on_board(built.image, settings)))
        return report(Kind::wrong_code, flags, "", std::move(*difference));
      check_proof(builder, built, flags);
      if (is_settled()) return;
    }
  }

  void interpret(const ir::Module& module) {
    enter("interpreter", program_.builds[0]);
    timed(judgement_.tallies, "interpreting", [&] {
      expected_ = ir::interpret(module, limits_.steps);
      is_interpreted_ = expected_.end != End::opaque;
      if (!is_interpreted_) expected_ = ir::interpret(without_assembly(module), limits_.steps);
    });
    judgement_.steps = expected_.steps;
    skip(reason_to_skip(expected_), expected_.reason);
    for (const auto& [symbol, fn] : module.functions) {
      if (fn.is_library) library_.insert(module.symbols[symbol].name);
    }
  }

  void expect_what_unoptimised_does(const Builder& builder) {
    const Image image = build_reference(builder);
    const MachineRun run = simulate(image, kSpareCycles + kUsualCyclesPerStep * limits_.steps);
    if (run.outcome.end != sim::Outcome::End::exited)
      return skip("does not finish", run.outcome.reason);
    expected_ = generalise(run, builder.symbols(), image);
    unoptimised_cycles_ = run.outcome.total_cycles;
  }

  // With no loaded pass, which could spoil the library even at -O0.
  Image build_reference(const Builder& builder) {
    return build(builder, {"-O0"}, {.level = Level::O0}).image;
  }

  Build build(const Builder& builder, const Flags& flags) {
    return build(builder, flags, builder.options_of(flags));
  }

  Build build(const Builder& builder, const Flags& flags, Options options) {
    options.validation = is_validating_ ? Validation::on : Validation::off;
    options.on_stage = [&](std::string_view stage) { enter(stage, flags); };
    options.on_step = [&](const StepView& step) {
      if (!library_.contains(step.function))
        judgement_.tallies[topic::kFired][std::string(step.pass)] = 1;
    };
    enter("link", flags);
    Child::allow(limits_.seconds);
    return timed(judgement_.tallies, is_validating_ ? "compiling with proof" : "compiling",
                 [&] { return builder.build(flags, options); });
  }

  MachineRun simulate(const Image& image, uint64_t limit) {
    return timed(judgement_.tallies, "simulating", [&] { return run_on_machine(image, limit); });
  }

  void check(const Builder& builder, const Flags& flags) {
    const Build built = build(builder, flags);
    const MachineRun run = simulate(
        built.image, kSpareCycles + (unoptimised_cycles_ ? *unoptimised_cycles_ * kEndlessFactor
                                                         : expected_.steps * kMostCyclesPerStep));
    if (auto difference = find_difference(expected_, builder.symbols(), run, built.image))
      return report(Kind::wrong_code, flags, "", std::move(*difference));
    if (has_outlined_code(built.image))
      judgement_.tallies[topic::kFired][std::string(linker::kOutline.name)] = 1;
    if (built.image.stack_bytes) judgement_.tallies[topic::kOracles]["stack bound"] = 1;
    check_speed(flags, run.outcome.total_cycles);
    check_proof(builder, built, flags);
  }

  void check_proof(const Builder& builder, const Build& ordinary, const Flags& flags) {
    if (!program_.is_validated || builder.options_of(flags).level < limits_.lowest_validated)
      return;
    is_validating_ = true;
    const Build validated = build(builder, flags);
    const Report& proofs = validated.report;
    judgement_.tallies[topic::kOracles]["validator"] = 1;
    for (const auto* steps : {&proofs.steps, &proofs.rolled_back}) {
      for (const Step& step : *steps)
        ++judgement_.tallies[step.verdict == Verdict::proved ? topic::kProved : topic::kUnproved]
                            [step.pass];
    }
    if (const Step* failed = first_failure(proofs)) {
      report(proofs.verdict == Verdict::refuted ? Kind::wrong_code : Kind::not_proved, flags,
             failed->pass, describe_failure(*failed));
    } else if (validated.image.segments != ordinary.image.segments) {
      report(Kind::wrong_code, flags, "validation", "the validated file is not the ordinary one");
    }
    is_validating_ = false;
  }

  // Only a plain level is held to those below it, since other flags can ask for slower code.
  void check_speed(const Flags& flags, int64_t cycles) {
    const std::string name = write_flags(flags);
    const auto note = [&](int64_t theirs, const std::string& where, Flags rival) {
      judgement_.findings.push_back({Kind::slower, flags, "",
                                     fmt::format("{} cycles, against {} {}", cycles, theirs, where),
                                     std::move(rival)});
    };
    Cycles& known = judgement_.cycles;
    known[name] = cycles;
    if (name == "-O0") unoptimised_cycles_ = cycles;
    if (std::ranges::count(flags, "-Os") != 0 || !name.starts_with("-O")) return;
    if (known.contains("-O0") && cycles > known["-O0"])
      return note(known["-O0"], "at -O0", {"-O0"});
    for (const Flags& lower : every_level()) {
      if (flags.size() > 1 || lower == flags) break;
      if (known.contains(lower[0]) && is_clearly_slower(cycles, known[lower[0]]))
        return note(known[lower[0]], "at " + lower[0], lower);
    }
    if (baseline_.contains(name) && is_clearly_slower(cycles, baseline_.at(name)))
      note(baseline_.at(name), "in the baseline", {});
  }

  void check_front_end() {
    AvrVerdict verdict =
        timed(judgement_.tallies, "avr", [&] { return compare_with_avr(program_, expected_); });
    if (verdict.has_run) judgement_.tallies[topic::kOracles][kAvr] = 1;
    if (verdict.difference)
      report(Kind::wrong_code, program_.builds[0], kFrontEnd, std::move(*verdict.difference));
  }

  const Case& program_;
  const Limits& limits_;
  const Cycles& baseline_;
  Breadcrumb& place_;
  ir::Execution expected_;
  bool is_interpreted_ = false, is_validating_ = false;
  std::optional<uint64_t> unoptimised_cycles_;
  std::set<std::string, std::less<>> library_;
  Judgement judgement_;
};

}  // namespace

Judgement cross_check(const Case& program, const Limits& limits, const Cycles& baseline) {
  using enum Child::Result::End;
  Breadcrumb place;
  const auto [end, text] =
      Child([&] { return encode(Checker(program, limits, baseline, place).judge()); },
            limits.seconds)
          .wait();
  if (end == finished) return decode_judgement(text);
  if (end == killed) return {.skipped_because = "was killed"};
  if (end == troubled) throw InputError(text);
  return {.findings = {finding_at(place, end == timed_out ? Kind::hang : Kind::crash, text)}};
}

}  // namespace xcc::fuzz
