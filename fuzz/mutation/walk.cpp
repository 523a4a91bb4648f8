// Goes through the schedules as the pass runner does, but hands each step out and proves none.
#include "compiler/analysis/calls.h"
#include "compiler/backend/backend.h"
#include "compiler/backend/schedule.h"
#include "compiler/machine/schedule.h"
#include "compiler/passes/schedule.h"
#include "fuzz/mutation/steps.h"
#include "semantics/witness/reshaping.h"

namespace xcc::fuzz {
namespace {

// The proofs of larger functions cost much more, and use the same rules.
constexpr size_t kLargestFunction = 300;

class Walk {
 public:
  Walk(Level level, const StepListener& listener)
      : options_{.level = level, .validation = Validation::on}, listener_(listener) {}

  void build(ir::Module module, const Target& target) const {
    for (const Pass& pass : word_passes()) run(pass, module);
    const Origin origin{module, target};
    for (const Pass& pass : byte_passes()) run(pass, module);
    Selection selection = select_program(module, target, options_);
    mir::Program& program = selection.program;
    listener_(options_.level >= Level::O2 ? "selection (search)" : "selection (templates)", "",
              [&] { return selection_step(origin, module, program, selection.witnesses); });
    for (const Pass& pass : machine_passes()) run(pass, origin, program);
    listener_("placement", "", [&] { return placement_step(origin, program); });
    listener_("encoding", "", [&] { return encoding_step(origin, program); });
  }

 private:
  void run(const Pass& pass, ir::Module& module) const {
    if (const auto* on_symbols = std::get_if<SymbolPass>(&pass.run)) {
      if (!runs_at(pass, options_.level, false)) return;
      const auto changes = (*on_symbols)(module);
      if (!changes.empty()) listener_(pass.name, "", [&] { return symbol_step(module, changes); });
      for (const auto& change : changes) witness::apply(change, module);
      return;
    }
    if (const auto* on_module = std::get_if<ModulePass>(&pass.run)) {
      if (runs_at(pass, options_.level, false))
        witness::apply((*on_module)(module, options_), module);
      return;
    }
    PassContext context{module, options_};
    for (const SymbolId symbol : callees_first(module)) {
      ir::Function& fn = module.functions.at(symbol);
      if (!runs_at(pass, options_.level, fn.is_library)) continue;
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
      if (fn.is_runtime || !runs_at(pass, options_.level, fn.is_library)) continue;
      auto rewrite = std::get<MachinePass>(pass.run)(fn, program, options_);
      if (!rewrite) continue;
      if (fn.code.size() <= kLargestFunction)
        listener_(pass.name, program.symbols[symbol].name,
                  [&] { return machine_step(origin, program, *rewrite); });
      fn = std::move(rewrite->function);
    }
  }

  static bool runs_at(const Pass& pass, Level level, bool is_library) {
    return pass.level <= level || (is_library && pass.level <= Level::O2);
  }

  const Options options_;
  const StepListener& listener_;
};

}  // namespace

void walk_build(ir::Module module, Level level, const Target& target,
                const StepListener& listener) {
  Walk(level, listener).build(std::move(module), target);
}

}  // namespace xcc::fuzz
