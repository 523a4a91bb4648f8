// Goes through the schedules as the pass runner does, but hands each step out and proves none.
#include "compiler/analysis/calls.h"
#include "compiler/backend/backend.h"
#include "compiler/backend/bytes/passes.h"
#include "compiler/pipeline/order/schedule.h"
#include "fuzz/mutation/steps.h"
#include "semantics/witness/reshaping.h"

namespace xcc::fuzz {
namespace {

// The proofs of larger functions cost much more, and use the same rules.
constexpr size_t kLargestFunction = 300;

class Walk {
 public:
  Walk(const Options& options, const StepListener& listener)
      : options_(options), listener_(listener) {}

  void build(ir::Module module, const Target& target) const {
    const Schedule schedule = schedule_of(options_);
    for (const Pass& pass : schedule[Stage::words]) run(pass, module);
    const Origin origin{module, target};
    for (const Pass& pass : schedule[Stage::bytes]) run(pass, module);
    if (options_.pipeline) run(backend::kSplitBytes, module);  // after a loaded pass
    Selection selection = select_program(module, target, options_);
    mir::Program& program = selection.program;
    listener_(options_.level >= Level::O2 ? "selection (search)" : "selection (templates)", "",
              [&] { return selection_step(origin, module, program, selection.witnesses); });
    for (const Pass& pass : schedule[Stage::machine]) run(pass, origin, program);
    listener_("placement", "", [&] { return placement_step(origin, program); });
    listener_("encoding", "", [&] { return encoding_step(origin, program); });
  }

 private:
  void run(const Pass& pass, ir::Module& module) const {
    if (const auto* on_symbols = std::get_if<SymbolPass>(&pass.run)) {
      if (!is_wanted(pass, options_, false)) return;
      const auto changes = (*on_symbols)(module);
      if (!changes.empty()) listener_(pass.name, "", [&] { return symbol_step(module, changes); });
      for (const auto& change : changes) witness::apply(change, module);
      return;
    }
    if (const auto* on_module = std::get_if<ModulePass>(&pass.run)) {
      if (is_wanted(pass, options_, false)) witness::apply((*on_module)(module, options_), module);
      return;
    }
    PassContext context{module, options_};
    for (const SymbolId symbol : callees_first(module)) {
      ir::Function& fn = module.functions.at(symbol);
      if (!is_wanted(pass, options_, fn.is_library)) continue;
      auto rewrite = std::get<FunctionPass>(pass.run)(fn, context);
      if (!rewrite) continue;
      if (fn.values.size() <= kLargestFunction)
        listener_(pass.name, module.symbols[symbol].name,
                  [&] { return function_step(module, *rewrite); });
      ir::compact(fn = std::move(rewrite->function));
    }
  }

  void run(const Pass& pass, const Origin& origin, mir::Program& program) const {
    for (auto& [symbol, fn] : program.functions) {
      if (fn.is_runtime || !is_wanted(pass, options_, fn.is_library)) continue;
      auto rewrite = std::get<MachinePass>(pass.run)(fn, program, options_);
      if (!rewrite) continue;
      if (fn.code.size() <= kLargestFunction)
        listener_(pass.name, program.symbols[symbol].name,
                  [&] { return machine_step(origin, program, *rewrite); });
      fn = std::move(rewrite->function);
    }
  }

  const Options& options_;
  const StepListener& listener_;
};

}  // namespace

void walk_build(ir::Module module, const Options& options, const Target& target,
                const StepListener& listener) {
  Walk(options, listener).build(std::move(module), target);
}

}  // namespace xcc::fuzz
