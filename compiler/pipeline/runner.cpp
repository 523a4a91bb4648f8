#include "compiler/pipeline/runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/ir/text.h"
#include "semantics/mir/text.h"

namespace xcc {

static bool is_required(const Pass& pass) { return pass.level == Level::O0; }

static std::vector<SymbolId> callees_first(const ir::Module& module) {
  std::vector<SymbolId> order;
  IdVector<SymbolId, bool> seen(module.symbols.size());
  std::vector<std::pair<SymbolId, bool>> stack;  // and whether its callees are done
  for (const auto& [symbol, fn] : module.functions) stack.emplace_back(symbol, false);
  while (!stack.empty()) {
    const auto [symbol, is_ready] = stack.back();
    stack.pop_back();
    if (is_ready) order.push_back(symbol);
    if (seen[symbol] || !module.functions.contains(symbol)) continue;
    seen[symbol] = true;
    stack.emplace_back(symbol, true);
    for (const ir::Inst& inst : module.functions.at(symbol).values) {
      if (inst.op == ir::Op::call) stack.emplace_back(inst.symbol, false);
    }
  }
  return order;
}

Runner::Runner(Options options) : options_(std::move(options)) {
  if (options_.validation != Validation::off)
    verifier_.emplace(verifier::Settings{.solver_only = options_.validation == Validation::z3});
}

Report Runner::report() const {
  Report report = report_;
  if (verifier_) report.goals = verifier_->statistics();
  return report;
}

bool Runner::is_on(const Pass& pass, bool is_library) const {
  if (has_failed()) return false;
  if (is_required(pass)) return true;
  const Level level = is_library ? std::max(options_.level, Level::O2) : options_.level;
  return pass.level <= level && !options_.disabled_passes.contains(std::string(pass.name)) &&
         steps_taken_ != options_.step_limit;
}

template <class Check>
bool Runner::admit(const Pass& pass, const std::string& function, bool is_library, Check check) {
  if (!is_required(pass) && ++steps_taken_ == options_.step_limit) {
    fmt::print(stderr, "xcc: note: step {}, the last, is pass '{}' on '{}'\n", steps_taken_,
               pass.name, function);
  }
  if (verifier_) {
    verifier::Result result = check();
    const bool rolls_back = result.verdict == Verdict::not_proved && !is_required(pass);
    (rolls_back ? report_.rolled_back : report_.steps)
        .push_back({std::string(pass.name), function, result.verdict, std::move(result.reason)});
    if (!rolls_back) report_.verdict = result.verdict;
    if (result.verdict != Verdict::proved) return false;
  }
  has_optimised_ |= !is_required(pass) && !is_library;
  return true;
}

template <class... Code>
void Runner::dump(const Pass& pass, const Code&... code) const {
  if (options_.print_after.contains(std::string(pass.name)))
    fmt::print(stderr, "; after {}\n{}\n", pass.name, print(code...));
}

void Runner::run_on_symbols(const Pass& pass, ir::Module& module) {
  if (!is_on(pass, false)) return;
  const auto changes = std::get<SymbolPass>(pass.run)(module);
  if (changes.empty() || !admit(pass, "", false, [&] { return verifier_->check(module, changes); }))
    return;
  for (const auto& change : changes) witness::apply(change, module);
  dump(pass, module);
}

void Runner::run(const Pass& pass, ir::Module& module) {
  if (std::holds_alternative<SymbolPass>(pass.run)) return run_on_symbols(pass, module);
  PassContext context{module, options_};
  bool is_studied = false;
  for (const SymbolId symbol : callees_first(module)) {
    ir::Function& fn = module.functions.at(symbol);
    if (!is_on(pass, fn.is_library)) continue;
    auto rewrite = std::get<FunctionPass>(pass.run)(fn, context);
    const auto check = [&] {
      if (!std::exchange(is_studied, true)) verifier_->study(module);
      return verifier_->check(module, rewrite->function, rewrite->witness);
    };
    if (!rewrite || !admit(pass, module.symbols[symbol].name, fn.is_library, check)) continue;
    fn = std::move(rewrite->function);
    ir::compact(fn);
    dump(pass, module, fn);
  }
}

void Runner::run(const Pass& pass, mir::Program& program) {
  for (auto& entry : program.functions) {
    mir::Function& fn = entry.second;
    if (fn.is_runtime || !is_on(pass, fn.is_library)) continue;
    auto rewrite = std::get<MachinePass>(pass.run)(fn, program);
    const auto check = [&] {
      return verifier_->check(program, rewrite->function, rewrite->witness);
    };
    if (!rewrite || !admit(pass, program.symbols[fn.symbol].name, fn.is_library, check)) continue;
    fn = std::move(rewrite->function);
    dump(pass, program, fn);
  }
}

}  // namespace xcc
