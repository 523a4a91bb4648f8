#include "verifier/verifier.h"

#include <algorithm>

#include "semantics/ir/check.h"
#include "verifier/module/declarations.h"
#include "verifier/module/inlining.h"
#include "verifier/module/reshaping_rules.h"
#include "verifier/module/symbol_changes.h"
#include "verifier/programs/ir_program.h"
#include "verifier/programs/selected_program.h"
#include "verifier/simulation/replay.h"
#include "verifier/simulation/simulation.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

using witness::Side;

std::string_view name_of(Verdict verdict) {
  return verdict == Verdict::proved    ? "proved"
         : verdict == Verdict::refuted ? "refuted"
                                       : "not-proved";
}

struct Verifier::State {
  explicit State(Settings settings) : prover(std::move(settings)) {}

  Prover prover;
  Summaries summaries;

  // `body` is given fresh terms. A Failure that it throws means that the step is not proved.
  template <class Body>
  Result attempt(const SymbolTable& symbols, Body body) {
    prover.begin_step();
    Terms terms;
    std::vector<Rewriting> rewritings;
    if (prover.settings().solver_only) {
      terms.on_rewrite = [&](std::string_view rule, const Node& node, Term result) {
        rewritings.push_back({rule, node, result});
      };
    }
    World world(terms, symbols);
    world.holds_no_object = prover.settings().holds_no_object;
    try {
      Result result = body(world);
      terms.on_rewrite = nullptr;
      for (const Rewriting& rewriting : rewritings) prover.audit(terms, rewriting);
      return result;
    } catch (const Failure& failure) {
      return {Verdict::not_proved, failure.reason, failure.goal};
    }
  }

  Result compare(World& world, const ir::Module& module, const ir::Function& before,
                 const ir::Function& after, const witness::Witness& witness);

  Result decide(const Sides& sides, const witness::Witness& witness) {
    sides.world.opened_tables = {witness.opened_tables.begin(), witness.opened_tables.end()};
    try {
      prove_simulation(sides, witness, prover);
      return {};
    } catch (const Failure& failure) {
      if (!prover.settings().seeks_counterexample) throw;
      sides.world.terms.on_rewrite = nullptr;
      const auto run = find_counterexample(sides, prover.take_suspect());
      return run ? Result{Verdict::refuted, *run} : Result{Verdict::not_proved, failure.reason};
    }
  }
};

Verifier::Verifier(Settings settings) : state_(std::make_unique<State>(std::move(settings))) {}
Verifier::~Verifier() = default;

const Statistics& Verifier::statistics() const { return state_->prover.statistics(); }
const Extents& Verifier::kept_apart() const { return state_->prover.kept_apart(); }

void Verifier::study(const ir::Module& module) {
  state_->summaries = Summaries(module, state_->prover.settings().holds_no_object);
}

static void require_same_signature(const ir::Function& before, const ir::Function& after) {
  const auto types_in = [](const ir::Function& fn) {
    return [&fn](ir::ValueId id) { return fn[id].type; };
  };
  if (before.result != after.result || before.kind != after.kind ||
      !std::ranges::equal(before[ir::kEntry].parameters, after[ir::kEntry].parameters, {},
                          types_in(before), types_in(after))) {
    throw Failure{"the function's signature has changed"};
  }
}

static void sort_out_locals(World& world, const ir::Function& before, const ir::Function& after) {
  world.source_only.insert(before.locals.begin(), before.locals.end());
  for (const SymbolId local : after.locals) {
    if (world.source_only.erase(local) == 0) world.target_only.insert(local);
  }
  // What only one side has is never compared, so no pointer that we cannot follow may reach it.
  for (const ir::Function* fn : {&before, &after}) {
    const ir::Cfg cfg(*fn);
    for (const SymbolId object : ir::escaping_objects(*fn, cfg, ir::pointer_objects(*fn, cfg))) {
      if (!world.is_shared(object.index))
        throw Failure{"only one side has @" + world.symbols[object].name +
                      ", and its address gets away"};
    }
  }
}

Result Verifier::State::compare(World& world, const ir::Module& module, const ir::Function& before,
                                const ir::Function& after, const witness::Witness& witness) {
  if (const auto fault = ir::find_fault(module, after))
    throw Failure{"the result is malformed " + *fault};
  require_same_signature(before, after);
  if (before.locals != after.locals) sort_out_locals(world, before, after);
  const IrProgram source(world, summaries, before, Side::source);
  const IrProgram target(world, summaries, after, Side::target);
  return decide({world, source, target}, witness);
}

Result Verifier::check(const ir::Module& module, const ir::Function& after,
                       const witness::Witness& witness) {
  return state_->attempt(module.symbols, [&](World& world) {
    const ir::Function& original = module.functions.at(after.symbol);
    if (witness.inlinings.empty()) return state_->compare(world, module, original, after, witness);
    const ir::Function expanded = expand_calls(module, original, witness.inlinings);
    if (const auto fault = ir::find_fault(module, expanded))
      throw Failure{"the inlining is malformed " + *fault};
    return state_->compare(world, module, expanded, after, witness);
  });
}

Result Verifier::check(const ir::Module& module, const witness::Reshaping& step) {
  // A step may change signatures, so calls are not held against those of the module.
  const ir::Module bare{.symbols = module.symbols, .asm_blocks = module.asm_blocks};
  Result last;
  const auto prove = [&](const ir::Function& before, const ir::Function& after,
                         const witness::Witness& witness) {
    last = state_->attempt(module.symbols, [&](World& world) {
      if (const auto fault = ir::find_fault(bare, before))
        throw Failure{"the source is malformed " + *fault};
      return state_->compare(world, bare, before, after, witness);
    });
    if (last.verdict != Verdict::proved)
      throw Failure{"in @" + module.symbols[before.symbol].name + ", " + last.reason};
  };
  try {
    check_reshaping(module, step, prove);
    return {};
  } catch (const Failure& failure) {
    return {last.verdict == Verdict::refuted ? Verdict::refuted : Verdict::not_proved,
            failure.reason};
  }
}

Result Verifier::check(const mir::Program& program, const mir::Function& after,
                       const witness::Witness& witness) {
  return state_->attempt(program.symbols, [&](World& world) {
    const mir::Function& before = program.functions.at(after.symbol);
    if (before.contract != after.contract || before.locals != after.locals ||
        before.is_recursive != after.is_recursive || before.stacked != after.stacked ||
        before.stack_floor != after.stack_floor || before.kind != after.kind ||
        before.is_runtime != after.is_runtime) {
      throw Failure{"the function's contract or frame has changed"};
    }
    const MachineProgram source(world, program, before, Side::source);
    const MachineProgram target(world, program, after, Side::target);
    return state_->decide({world, source, target}, witness);
  });
}

Result Verifier::check_selection(const ir::Module& module, const mir::Program& program,
                                 SymbolId function, const witness::Witness& witness) {
  return state_->attempt(program.symbols, [&](World& world) {
    const SelectedProgram target(world, state_->summaries, module, program, function, witness);
    const IrProgram source(world, state_->summaries, module.functions.at(function), Side::source);
    return state_->decide({world, source, target, true}, witness);
  });
}

Result Verifier::check_declarations(const ir::Module& module, const mir::Program& program) {
  try {
    check_declarations_match(module, program);
    return {};
  } catch (const Failure& failure) {
    return {Verdict::not_proved, failure.reason};
  }
}

Result Verifier::check(const ir::Module& module,
                       const std::vector<witness::SymbolChange>& changes) {
  return state_->attempt(module.symbols, [&](World&) {
    check_symbol_changes(module, changes);
    return Result{};
  });
}

}  // namespace xcc::verifier
