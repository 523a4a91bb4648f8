#include "compiler/pipeline/stages.h"

#include <algorithm>

#include "compiler/backend/bytes/passes.h"
#include "compiler/passes/passes.h"
#include "compiler/pipeline/order/follow_ups.h"
#include "compiler/pipeline/order/schedule.h"

namespace xcc {
namespace {

// Each round takes one level of a nest of loops.
constexpr unsigned kMostUnrollingRounds = 32;

// These bring a loop's trip count to light, and drop the loop once its trips are peeled off.
constexpr Pass kBeforeUnrolling[] = {kMakePrivate, kPromoteLocals, kPropagateConstants, kSimplify,
                                     kCleanCfg,    kCarryCounters, kForwardLoads};
constexpr Pass kAroundUnrolling[] = {kPropagateConstants, kRemoveDeadCode, kCleanCfg};

Pass at_every_level(Pass pass) {
  pass.level = Level::O0;
  return pass;
}

// Gives the functions that had a loop unrolled.
Functions unroll_at_any_level(const Pass& unroller, Functions functions, ir::Module& module,
                              Runner& runner) {
  Functions unrolled;
  for (unsigned round = 0; round < kMostUnrollingRounds && !functions.empty(); ++round) {
    for (const Pass& pass : kBeforeUnrolling) runner.run(at_every_level(pass), module, &functions);
    for (const Pass& pass : kAroundUnrolling) runner.run(at_every_level(pass), module, &functions);
    functions = runner.run(at_every_level(unroller), module, &functions);
    unrolled.insert(functions.begin(), functions.end());
  }
  return unrolled;
}

void do_as_marked(ir::Module& module, Runner& runner) {
  runner.run(kInlineAlways, module);
  Functions marked;
  for (const auto& [symbol, fn] : module.functions) {
    if (std::ranges::any_of(fn.blocks, [](auto& block) { return block.must_unroll.has_value(); }))
      marked.insert(symbol);
  }
  unroll_at_any_level(kUnrollMarked, marked, module, runner);
}

// A trial finds the functions that -Flu concerns, so that the others stay as their level has them.
void unroll_below_its_level(ir::Module& module, Runner& runner) {
  const Options& options = runner.options();
  if (options.level >= kUnrollLoops.level || options.trip_cap() == 0 ||
      options.disabled_passes.contains(std::string(kUnrollLoops.name)))
    return;
  Functions own;
  for (const auto& [symbol, fn] : module.functions) {
    if (!fn.is_library) own.insert(symbol);
  }
  ir::Module copy = module;
  Runner trial(for_trial(options));
  const Functions concerned = unroll_at_any_level(kUnrollLoops, own, copy, trial);
  if (!unroll_at_any_level(kUnrollLoops, concerned, module, runner).empty())
    runner.note_optimised();
}

void unroll_outer_loops(Functions functions, ir::Module& module, Runner& runner) {
  for (unsigned round = 1; round < kMostUnrollingRounds && !functions.empty(); ++round) {
    for (const Pass& pass : kAroundUnrolling) runner.run(pass, module, &functions);
    functions = runner.run(kUnrollLoops, module, &functions);
  }
}

}  // namespace

mir::Program compile(ir::Module module, const Target& target, Runner& runner,
                     const HandlerStacks& handlers) {
  const Schedule schedule = schedule_of(runner.options());
  runner.aim_at(target);
  do_as_marked(module, runner);
  unroll_below_its_level(module, runner);
  for (const Pass& pass : schedule[Stage::words]) {
    const Functions changed = runner.run(pass, module);
    if (pass.name == kUnrollLoops.name) unroll_outer_loops(changed, module, runner);
    follow_up(pass, changed, module, runner);
  }
  for (const Pass& pass : schedule[Stage::bytes]) runner.run(pass, module);
  // Selection takes only bytes, whatever a user's pipeline ends with.
  if (runner.options().pipeline) runner.run(backend::kSplitBytes, module);
  if (runner.has_failed()) return {};
  mir::Program program = runner.select(module, target, handlers);
  for (const Pass& pass : schedule[Stage::machine]) runner.run(pass, program);
  return program;
}

Options for_trial(Options options) {
  options.validation = Validation::off;
  options.print_after.clear();
  options.step_limit.reset();
  options.remarks = nullptr;
  options.on_step = nullptr;
  return options;
}

size_t count_instructions(const mir::Function& fn) {
  constexpr size_t kDispatch = 5;  // two loads, two stores and a jump
  size_t count = 0;
  for (const mir::Inst& inst : fn.code) {
    if (inst.kind == mir::Inst::Kind::jump_table) {
      count += fn.jump_tables[inst.operand.offset].empty() ? 0 : kDispatch;
    } else if (inst.kind != mir::Inst::Kind::label) {
      ++count;
    }
  }
  return count;
}

}  // namespace xcc
