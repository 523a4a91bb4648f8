// Bisection finds the step after which a program goes wrong. That step can be innocent, having only
// made code on which a later stage trips, so the checker has the last word on which is guilty.
#include "fuzz/triage/triage.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compiler/pipeline/order/catalogue.h"
#include "compiler/support/flags.h"
#include "fuzz/oracles/builder.h"
#include "fuzz/oracles/loading.h"
#include "fuzz/support/child.h"
#include "semantics/mir/text.h"

namespace xcc::fuzz {
namespace {

using Kind = Finding::Kind;

// A pass is blamed for a slow build if leaving it out saves this much.
constexpr int64_t kLeastPercentSaved = 10;

Flags with(Flags flags, std::string flag) {
  flags.push_back(std::move(flag));
  return flags;
}

Flags with_limit(const Flags& flags, size_t steps) {
  return with(flags, fmt::format("--opt-limit={}", steps));
}

// The steps of one build, and the code around one of them.
struct History {
  struct Entry {
    std::string pass, function;
    bool is_counted = false;
    bool operator==(const Entry&) const = default;
  };

  History(const Builder& builder, const Flags& flags, Validation validation,
          size_t shown = SIZE_MAX) {
    Options options = builder.options_of(flags);
    options.validation = validation;
    options.on_step = [&](const StepView& step) {
      if (steps.size() == shown)
        code = fmt::format("\nBefore:\n{}\nAfter:\n{}", step.before(), step.after());
      steps.push_back({std::string(step.pass), std::string(step.function), step.is_counted});
    };
    try {
      built = builder.build(flags, options);
    } catch (const std::exception&) {
      has_thrown = true;
    }
  }

  std::vector<Entry> steps;
  std::string code;
  Build built;
  bool has_thrown = false;
};

std::string machine_code_of(const mir::Program& program, const std::string& function) {
  for (const auto& [symbol, fn] : program.functions) {
    if (program.symbols[symbol].name == function) return "\nIts code:\n" + print(program, fn);
  }
  return "";
}

class Triage {
 public:
  Triage(const Case& program, Finding& finding, const Limits& limits)
      : program_(narrowed(program, finding)), finding_(finding), limits_(limits) {}

  void run() {
    if (finding_.stage == kFrontEnd) return;
    if (finding_.kind == Kind::slower) return find_slowest_pass();
    const Flags flags = finding_.stage.empty() ? bisect() : finding_.build;
    std::vector<std::string> suspects{finding_.stage};
    // On a board, bisection can end at a step that has only changed the timing.
    if (finding_.kind != Kind::hang) ask_checker(is_on_board_ ? finding_.build : flags);
    if (finding_.stage != suspects[0]) suspects.insert(suspects.begin(), finding_.stage);
    find_workaround(suspects);
  }

 private:
  bool can_be_left_out(const std::string& stage) const {
    return std::ranges::any_of(
        passes_, [&](const Pass& pass) { return pass.name == stage && pass.level != Level::O0; });
  }

  Judgement judge(std::vector<Flags> builds) const {
    Case probe = program_;
    probe.builds = std::move(builds);
    return cross_check(probe, limits_);
  }

  // Runs a part of triage that calls the compiler. If that crashes, the finding stays as it was.
  template <class Work>
  void isolated(Work work) {
    const auto [end, text] = Child(
                                 [&] {
                                   work(Builder(program_));
                                   return encode({.findings = {finding_}});
                                 },
                                 limits_.seconds)
                                 .wait();
    if (end == Child::Result::End::finished) finding_ = decode_judgement(text).findings.at(0);
  }

  // Gives the flags of the shortest failing build.
  Flags bisect() {
    const auto works = [&](size_t steps) {
      return judge({with_limit(finding_.build, steps)}).findings.empty();
    };
    // The same build has just got as far as running, so it is safe to make it in this process.
    const Builder builder(program_);
    const History history(builder, finding_.build, Validation::off);
    std::vector<size_t> counted;
    for (size_t i = 0; i < history.steps.size(); ++i) {
      if (history.steps[i].is_counted) counted.push_back(i);
    }
    if (!works(0) || counted.empty()) {
      finding_.stage = "back-end";
      finding_.explanation = "It fails with --opt-limit=0, so no optimisation is needed.\n";
      return with_limit(finding_.build, 0);
    }
    const auto limits = std::views::iota(size_t{1}, counted.size());
    const size_t limit = 1 + (std::ranges::partition_point(limits, works) - limits.begin());
    const History::Entry& step = history.steps[shown_ = counted[limit - 1]];
    finding_.stage = step.pass;
    finding_.explanation =
        fmt::format("It works with --opt-limit={0}, and fails with {1}. Step {1} is {2}.\n",
                    limit - 1, limit, name_step(step.pass, step.function));
    return with_limit(finding_.build, limit);
  }

  void ask_checker(const Flags& flags) {
    isolated([&](const Builder& builder) {
      const History proved(builder, flags, Validation::on);
      const Step* failed = first_failure(proved.built.report);
      if (failed != nullptr) return blame(*failed, builder, flags, proved);
      if (finding_.kind != Kind::wrong_code) return;
      if (!proved.has_thrown) {
        finding_.explanation +=
            "The checker proves that build, so the program may rely on where its objects lie, or "
            "its assembly on what the compiler does not promise.\n";
        if (is_on_board_)
          finding_.explanation += "It may also depend on its speed, or have undefined behaviour.\n";
      }
      finding_.explanation += History(builder, flags, Validation::off, shown_).code;
    });
  }

  // A step that fails its proof does not take effect, so the two histories part there.
  void blame(const Step& failed, const Builder& builder, const Flags& flags,
             const History& proved) {
    finding_.stage = failed.pass;
    if (!finding_.needs_validation)
      finding_.explanation += "Proof: " + describe_failure(failed) + "\n";
    if (finding_.kind == Kind::crash) return;
    const History plain(builder, flags, Validation::off);
    const auto step = std::ranges::mismatch(plain.steps, proved.steps).in1;
    finding_.explanation +=
        step != plain.steps.end() && step->pass == failed.pass
            ? History(builder, flags, Validation::off, step - plain.steps.begin()).code
            : machine_code_of(plain.built.program, failed.function);
  }

  void find_workaround(const std::vector<std::string>& suspects) {
    std::vector<std::string> candidates;
    for (const std::string& stage : suspects) {
      if (can_be_left_out(stage)) candidates.push_back("-fno-" + stage);
    }
    if (finding_.kind != Kind::hang && finding_.build.at(0).starts_with("-O"))
      candidates.insert(candidates.end(), {"-O2", "-O1", "-O0"});
    const auto found = std::ranges::find_if(candidates, [&](const std::string& flag) {
      return judge({with(finding_.build, flag)}).has_passed();
    });
    if (found != candidates.end()) finding_.workaround = *found;
  }

  // Cycles do not fall step by step, so bisection would mislead. This leaves out each pass in turn.
  void find_slowest_pass() {
    Judgement usual = judge({finding_.build});
    std::vector<Flags> builds;
    for (const auto& entry : usual.tallies[topic::kFired]) {
      if (can_be_left_out(entry.first))
        builds.push_back(with(finding_.build, "-fno-" + entry.first));
    }
    if (builds.empty()) return;
    const Cycles cycles = judge(builds).cycles;
    const auto best = std::ranges::min_element(cycles, {}, &Cycles::value_type::second);
    const int64_t before = usual.cycles[write_flags(finding_.build)];
    if (best == cycles.end() || best->second > before * (100 - kLeastPercentSaved) / 100) return;
    finding_.workaround = read_flags(best->first).back();
    finding_.stage = finding_.workaround.substr(std::string_view("-fno-").size());
    finding_.explanation = fmt::format("Without that pass it takes {} cycles.\n", best->second);
  }

  const Case program_;
  const bool is_on_board_ = needs_board(program_);
  const std::vector<Pass> passes_ = all_passes(options_with(loads_in(program_.shared_flags)));
  Finding& finding_;
  const Limits& limits_;
  size_t shown_ = SIZE_MAX;  // the step that bisection ended at
};

}  // namespace

Case narrowed(Case program, const Finding& finding) {
  program.builds = {finding.build};
  if (!finding.rival.empty()) program.builds.insert(program.builds.begin(), finding.rival);
  program.is_compared_with_avr &= finding.kind == Kind::wrong_code && finding.stage == kFrontEnd;
  program.is_validated &= finding.needs_validation;
  return program;
}

void triage(const Case& program, Finding& finding, const Limits& limits) {
  Triage(program, finding, limits).run();
}

}  // namespace xcc::fuzz
