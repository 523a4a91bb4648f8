#include "compiler/pipeline/running/runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/analysis/calls.h"
#include "compiler/backend/backend.h"
#include "compiler/backend/bytes/passes.h"
#include "compiler/pipeline/order/schedule.h"
#include "compiler/support/embedded.h"
#include "semantics/ir/check.h"
#include "semantics/ir/text.h"
#include "semantics/mir/text.h"
#include "semantics/witness/reshaping.h"
#include "verifier/image/image_check.h"
#include "verifier/module/symbol_changes.h"
#include "verifier/prover/smtlib.h"
#include "verifier/runtime/proved.h"

namespace xcc {

// What evaluation settles in milliseconds, such as a division by a constant, takes Z3 seconds.
static constexpr unsigned kSolverOnlyBudgets = 50;

static bool is_required(const Pass& pass) { return pass.level == Level::O0; }

Runner::Runner(Options options, const OnObligation& on_obligation)
    : options_(std::move(options)), show_remark_(options_.remarks) {
  if (show_remark_) options_.remarks = [this](const Remark& remark) { receive(remark); };
  if (options_.validation == Validation::off) return;
  verifier::Settings settings{.solver_only = options_.validation == Validation::z3};
  if (settings.solver_only) settings.budget *= kSolverOnlyBudgets;
  settings.holds_no_object = [this](uint16_t address) {
    return target_ != nullptr && !target_->is_memory(address);
  };
  if (options_.proof_threads > 0) background_.emplace(settings, options_.proof_threads);
  if (on_obligation) {
    settings.on_answer = [this, on_obligation](const auto& query, const auto& answer) {
      on_obligation({stage_, function_, status_of(answer), query.shape(),
                     [&] { return to_smtlib(query, answer); }});
    };
  }
  verifier_.emplace(std::move(settings));
}

Report Runner::report() const {
  Report report = report_;
  if (verifier_) report.goals = verifier_->statistics();
  if (background_) background_->add_statistics_to(report.goals);
  return report;
}

bool Runner::is_on(const Pass& pass, bool is_library) const {
  return !has_failed() && is_wanted(pass, options_, is_library) &&
         (is_required(pass) || steps_taken_ != options_.step_limit);
}

void Runner::record(Step step) {
  if (step.verdict != Verdict::proved && report_.verdict != Verdict::refuted)
    report_.verdict = step.verdict;
  report_.steps.push_back(std::move(step));
}

template <class Code>
std::shared_ptr<const Code> Runner::snapshot(const Code& code) const {
  return background_ ? std::make_shared<const Code>(code)
                     : std::shared_ptr<const Code>(std::shared_ptr<void>(), &code);
}

verifier::Result Runner::prove(std::shared_ptr<const ir::Module> studied,
                               BackgroundProofs::Check check) {
  if (!background_) return check(*verifier_);
  background_->add(std::move(studied), std::move(check));
  return {};
}

template <class Check>
bool Runner::admit(const Pass& pass, const std::string& function, bool is_library, Check check,
                   bool has_second_try) {
  if (!is_required(pass) && ++steps_taken_ == options_.step_limit && !options_.on_step) {
    fmt::print(stderr, "xcc: note: step {}, the last, is pass '{}' on '{}'\n", steps_taken_,
               pass.name, function);
  }
  if (verifier_) {
    verifier::Result result = check();
    Step step{std::string(pass.name), function, result.verdict, std::move(result.reason)};
    if (step.verdict == Verdict::not_proved && (has_second_try || !is_required(pass))) {
      report_.rolled_back.push_back(std::move(step));
    } else {
      record(std::move(step));
    }
    if (result.verdict != Verdict::proved) return false;
  }
  for (const Remark& claim : std::exchange(claims_, {})) show_remark_(claim);
  passes_taken_.emplace(pass.name);
  has_optimised_ |= !is_required(pass) && !is_library;
  return true;
}

void Runner::show(const Pass& pass, const std::string& function, const Text& before,
                  const Text& after) const {
  if (options_.on_step) options_.on_step({pass.name, function, !is_required(pass), before, after});
  if (options_.print_after.contains(std::string(pass.name)))
    fmt::print(stderr, "; after {}\n{}\n", pass.name, after());
}

template <class Change>
void Runner::show_change(const Pass& pass, const ir::Module& module, Change change) const {
  const auto after = [&] {
    ir::Module changed = module;
    change(changed);
    return print(changed);
  };
  show(pass, "", [&] { return print(module); }, after);
}

void Runner::announce(std::string_view stage) {
  stage_ = stage;
  turn_to("");
  if (options_.on_stage) options_.on_stage(stage);
}

void Runner::turn_to(const std::string& function) {
  function_ = function;
  claims_.clear();
}

void Runner::receive(Remark remark) {
  if (remark.file.starts_with(kOwnFolder)) return;  // the library, where it has been inlined
  remark.pass = stage_;
  remark.function = function_;
  if (remark.is_missed) return show_remark_(remark);
  claims_.push_back(std::move(remark));
}

// Without the checker, a slip in a loaded pass would show as a crash in some later one.
void Runner::check_form(const Pass& pass, const ir::Module& module, const ir::Function& fn) const {
  if (verifier_ || std::ranges::count(options_.loaded_passes, pass.name, &Pass::name) == 0) return;
  if (const auto fault = ir::find_fault(module, fn))
    throw InputError(fmt::format("pass '{}' gave malformed code {}", pass.name, *fault));
}

void Runner::run_on_symbols(const Pass& pass, ir::Module& module) {
  if (!is_on(pass, false)) return;
  auto changes = std::get<SymbolPass>(pass.run)(module);
  // One source file cannot tell what the others do with a name that they share.
  std::erase_if(changes, [&](const witness::SymbolChange& change) {
    return options_.is_local && module.symbols[change.symbol].is_external &&
           change.kind != witness::SymbolChange::Kind::remove;
  });
  if (changes.empty() || !admit(pass, "", false, [&] { return verifier_->check(module, changes); }))
    return;
  const auto apply = [&](ir::Module& to) {
    for (const auto& change : changes) witness::apply(change, to);
  };
  show_change(pass, module, apply);
  apply(module);
}

Functions Runner::reshape(const Pass& pass, ir::Module& module) {
  if (!is_on(pass, false)) return {};
  witness::Reshaping step = std::get<ModulePass>(pass.run)(module, options_);
  const auto check = [&] {
    verifier_->study(module);
    const auto before = snapshot(module);
    return prove(before, [before, change = snapshot(step)](verifier::Verifier& verifier) {
      return verifier.check(*before, *change);
    });
  };
  if (!step || !admit(pass, "", false, check)) return {};
  Functions changed = witness::functions_of(step);
  show_change(pass, module, [&](ir::Module& to) { witness::apply(witness::Reshaping(step), to); });
  witness::apply(std::move(step), module);
  return changed;
}

Functions Runner::run(const Pass& pass, ir::Module& module, const Functions* only) {
  announce(pass.name);
  if (std::holds_alternative<ModulePass>(pass.run)) return reshape(pass, module);
  if (std::holds_alternative<SymbolPass>(pass.run)) {
    run_on_symbols(pass, module);
    return {};
  }
  if (!is_required(pass)) return run_on_functions(pass, module, only);
  Functions unproved;
  Functions changed = run_on_functions(pass, module, only, &unproved);
  if (unproved.empty()) return changed;
  cut_finely(module, unproved);
  announce(pass.name);
  changed.merge(run_on_functions(pass, module, &unproved));
  return changed;
}

// A proof starts afresh at each block, so no goal is then larger than a few operations.
void Runner::cut_finely(ir::Module& module, const Functions& functions) {
  announce(backend::kCutBlocksFinely.name);
  run_on_functions(backend::kCutBlocksFinely, module, &functions);
}

Functions Runner::run_on_functions(const Pass& pass, ir::Module& module, const Functions* only,
                                   Functions* to_try_again) {
  Functions changed;
  PassContext context{module, options_};
  context.target = target_;
  std::shared_ptr<const ir::Module> before;  // the module as this pass found it
  const size_t old_symbols = module.symbols.size();
  for (const SymbolId symbol : callees_first(module)) {
    ir::Function& fn = module.functions.at(symbol);
    if (!is_on(pass, fn.is_library) || (only != nullptr && !only->contains(symbol))) continue;
    turn_to(module.symbols[symbol].name);
    auto rewrite = std::get<FunctionPass>(pass.run)(fn, context);
    if (rewrite) rewrite->function.symbol = symbol;  // the checker finds the source by it
    const auto check = [&] {
      if (!before) {
        before = snapshot(module);
        verifier_->study(module);
      }
      // A copy would lack the new locals, and the callees as this pass has left them.
      if (!rewrite->witness.inlinings.empty() || before->symbols.size() != module.symbols.size())
        return verifier_->check(module, rewrite->function, rewrite->witness);
      return prove(before, [before, after = snapshot(rewrite->function),
                            witness = std::move(rewrite->witness)](verifier::Verifier& verifier) {
        return verifier.check(*before, *after, witness);
      });
    };
    if (!rewrite) continue;
    if (!admit(pass, function_, fn.is_library, check, to_try_again != nullptr)) {
      if (to_try_again != nullptr) to_try_again->insert(symbol);
      continue;
    }
    check_form(pass, module, rewrite->function);
    show(
        pass, function_, [&] { return print(module, fn); },
        [&] { return print(module, rewrite->function); });
    fn = std::move(rewrite->function);
    ir::compact(fn);  // only now, so that what is shown keeps the numbers that the pass saw
    changed.insert(symbol);
  }
  if (!verifier_) return changed;
  if (const auto fault = verifier::find_wrong_addition(module.symbols, old_symbols))
    record({std::string(pass.name), "", Verdict::not_proved, *fault});
  return changed;
}

void Runner::run(const Pass& pass, mir::Program& program) {
  announce(pass.name);
  std::shared_ptr<const mir::Program> before;
  for (auto& entry : program.functions) {
    mir::Function& fn = entry.second;
    if (fn.is_runtime || !is_on(pass, fn.is_library)) continue;
    turn_to(program.symbols[fn.symbol].name);
    auto rewrite = std::get<MachinePass>(pass.run)(fn, program, options_);
    if (rewrite) rewrite->function.symbol = entry.first;
    const auto check = [&] {
      if (!before) before = snapshot(program);
      return prove(nullptr, [before, after = snapshot(rewrite->function),
                             witness = std::move(rewrite->witness)](verifier::Verifier& verifier) {
        return verifier.check(*before, *after, witness);
      });
    };
    if (!rewrite || !admit(pass, function_, fn.is_library, check)) continue;
    show(
        pass, function_, [&] { return print(program, fn); },
        [&] { return print(program, rewrite->function); });
    fn = std::move(rewrite->function);
  }
}

mir::Program Runner::select(ir::Module& module, const Target& target,
                            const HandlerStacks& handlers) {
  announce("selection");
  if (!verifier_) return select_program(module, target, options_, {}, handlers).program;
  // A function's contract can change with its code, so all are proved again after a fallback.
  for (std::set<SymbolId> plain;;) {
    const auto source = snapshot(module);
    verifier_->study(module);
    Selection selection = select_program(module, target, options_, plain, handlers);
    const verifier::Result declared =
        verifier::Verifier::check_declarations(module, selection.program);
    std::vector<Step> steps{{"selection", "", declared.verdict, declared.reason}};
    const auto program = snapshot(selection.program);
    Functions failed;
    for (const auto& [symbol, fn] : module.functions) {
      turn_to(module.symbols[symbol].name);
      auto result = prove(
          source, [source, program, function = symbol,
                   witness = std::move(selection.witnesses[symbol])](verifier::Verifier& verifier) {
            return verifier.check_selection(*source, *program, function, witness);
          });
      steps.push_back(
          {"selection", module.symbols[symbol].name, result.verdict, std::move(result.reason)});
      if (result.verdict == Verdict::not_proved && plain.insert(symbol).second) {
        failed.insert(symbol);
        report_.rolled_back.push_back(steps.back());
      }
    }
    if (!failed.empty() && std::ranges::count(steps, Verdict::refuted, &Step::verdict) == 0) {
      cut_finely(module, failed);
      announce("selection");
      continue;
    }
    for (Step& step : steps) record(std::move(step));
    return std::move(selection.program);
  }
}

void Runner::check_file(const mir::Program& program, std::string_view file, const Image& image,
                        const Target& target) {
  if (!verifier_ || !confirm()) return;
  verifier::Extents kept_apart = verifier_->kept_apart();
  if (background_) background_->add_kept_apart_to(kept_apart);
  const auto routine = verifier::find_unproved_routine(program);
  record(routine ? Step{"runtime", *routine, Verdict::not_proved,
                        "it is not one of the routines that the tests prove"}
                 : Step{"runtime"});
  for (auto& [name, result] : verifier::check_image(
           program, file, image, target, {target.nmi_handler, target.irq_handler}, kept_apart))
    record({std::string(name), "", result.verdict, std::move(result.reason)});
}

}  // namespace xcc
