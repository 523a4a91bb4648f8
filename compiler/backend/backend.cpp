#include "compiler/backend/backend.h"

#include <algorithm>

#include "compiler/backend/emit/emit.h"
#include "compiler/backend/emit/relation.h"
#include "compiler/backend/prepare/prepare.h"
#include "semantics/ir/handlers.h"

namespace xcc {
namespace {

using namespace backend;

IdVector<BlockId, std::vector<Var>> live_on_entry(Graph& graph) {
  find_liveness(graph);
  IdVector<BlockId, std::vector<Var>> live;
  for (const Block& block : graph.blocks) {
    std::vector<Var>& vars = live.emplace_back(block.live_in);
    vars.insert(vars.end(), block.parameters.begin(), block.parameters.end());
    std::ranges::sort(vars);
  }
  return live;
}

// A function's own convention: its last bytes come in A, X and Y, since callers make those last,
// and pointers and the rest come in their homes.
std::vector<mir::Location> own_inputs(const Graph& graph, const std::vector<Var>& parameters,
                                      Homes& homes) {
  std::vector<mir::Location> inputs(parameters.size());
  size_t taken = 0;
  for (size_t i = parameters.size(); i-- > 0;) {
    const bool fits = taken < kRegs.size() && !graph.vars[parameters[i]].partner;
    inputs[i] = fits ? mir::Location{.reg = register_of(kRegs[taken++])} : homes.of(parameters[i]);
  }
  return inputs;
}

State entry_state(const Graph& graph, const std::vector<Var>& parameters,
                  const std::vector<mir::Location>& inputs) {
  State state;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (inputs[i].symbol || !graph.blocks[kEntry].is_live_in(parameters[i])) continue;
    const auto reg = static_cast<size_t>(inputs[i].reg);
    state.held[reg] = parameters[i];
    state.dirty |= 1U << reg;
  }
  return state;
}

// The index registers that neither the code nor its callees change.
std::vector<mir::Register> preserved_by(const mir::Function& fn, const mir::Program& program) {
  std::vector<mir::Register> preserved{mir::Register::x, mir::Register::y};
  for (const mir::Location& output : fn.contract.outputs) {
    if (!output.symbol) std::erase(preserved, output.reg);
  }
  for (const mir::Inst& inst : fn.code) {
    std::erase_if(preserved, [&](mir::Register reg) {
      if (!mir::is_call(inst)) {
        return inst.kind == mir::Inst::Kind::inline_asm ||
               mir::effects_of(inst).writes.contains(reg);
      }
      const std::vector<mir::Register>& kept =
          program.functions.at(inst.operand.symbol).contract.preserved;
      return std::ranges::find(kept, reg) == kept.end();
    });
  }
  return preserved;
}

// A byte is a byte, however often it runs.
void aim_at_size(Graph& graph) {
  graph.is_for_size = true;
  for (Block& block : graph.blocks) {
    block.frequency = 1;
    for (Edge& edge : block.edges) edge.frequency = 1;
  }
}

void select_function(const ir::Function& source, Linkage& linkage, bool is_plain,
                     const Options& options, Selection& selection) {
  const bool needs_witness = options.validation != Validation::off;
  const bool is_shared = linkage.has_shared_convention(source.symbol);
  SymbolTable& symbols = selection.program.symbols;
  Lowered lowered = lower(source, linkage);
  Graph& graph = lowered.graph;
  mir::Function& fn = lowered.function;
  fn.kind = source.kind;

  if (options.is_for_size()) aim_at_size(graph);
  if (!is_plain) {
    use_resident_pointers(graph, symbols);
    sink_loads(graph);
    find_origins(graph);
  }
  pair_pointers(graph);
  order_nodes(graph, symbols, is_plain && options.level == Level::O0);
  if (!is_plain) step_indexes(graph);
  fold_places(graph, symbols);
  if (!is_plain) mark_mirrors(graph);
  std::vector<Var> parameters = graph.blocks[kEntry].parameters;
  Renaming renaming;
  if (needs_witness) renaming.live = live_on_entry(graph);
  renaming.names = coalesce(graph);
  for (Var& parameter : parameters) parameter = renaming.names[parameter];
  if (!is_plain) {
    use_word_steps(graph);
    skip_empty_blocks(graph);
  }
  if (fn.is_recursive) save_across_recursion(graph, linkage);
  mark_last_uses(graph);

  Homes homes(graph, symbols, fn);
  if (!is_shared) fn.contract.inputs = own_inputs(graph, parameters, homes);
  const auto plans =
      search_function(graph, entry_state(graph, parameters, fn.contract.inputs), is_plain);
  emit_code(graph, plans, is_plain, homes, fn);
  if (!is_shared && !is_plain) fn.contract.preserved = preserved_by(fn, selection.program);
  if (needs_witness) {
    selection.witnesses[fn.symbol] = relate_to_code(source, lowered, renaming, plans, homes);
  }
  selection.program.functions[source.symbol] = std::move(fn);
}

// The call comes once the trap has emptied the stack.
void call_hook_in_trap(mir::Program& program) {
  SymbolId hook, trap;
  for (const auto& [id, fn] : program.functions) {
    if (ir::is_overflow_hook(program, id)) hook = id;
    if (fn.is_runtime && program.symbols[id].name == ir::kOverflowTrap) trap = id;
  }
  if (!hook || !trap) return;
  std::vector<mir::Inst>& code = program.functions.at(trap).code;
  code.insert(std::ranges::find(code, mir::Op::txs, &mir::Inst::op) + 1,
              {.op = mir::Op::jsr, .mode = mir::Mode::absolute, .operand = {.symbol = hook}});
}

}  // namespace

Selection select_program(const ir::Module& module, const Target& target, const Options& options,
                         const std::set<SymbolId>& plain, const HandlerStacks& handlers) {
  Selection selection{
      .program = {.symbols = module.symbols, .files = module.files, .entry = module.entry}};
  Linkage linkage(module, target, options, handlers, selection.program);
  for (const SymbolId function : linkage.call_graph().callees_first()) {
    const ir::Function& source = module.functions.at(function);
    const bool is_plain =
        plain.contains(function) || (options.level < Level::O2 && !source.is_library);
    select_function(source, linkage, is_plain, options, selection);
  }
  call_hook_in_trap(selection.program);
  return selection;
}

}  // namespace xcc
