#include "verifier/programs/ir_program.h"

#include <algorithm>

#include "semantics/ir/check.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

using ir::BlockId;
using ir::Op;
using ir::ValueId;

IrProgram::IrProgram(World& world, const Summaries& summaries, const ir::Function& fn,
                     witness::Side side)
    : world_(world),
      summaries_(summaries),
      fn_(fn),
      cfg_(fn),
      objects_(ir::pointer_objects(fn, cfg_)),
      sort_(side == witness::Side::source ? Sort::source_value : Sort::target_value),
      at_cuts_(fn.values.size()) {
  if (side == witness::Side::source) return;
  const Thread at_cut;
  for (const BlockId block : cfg_.order()) {
    for (const ValueId id : fn[block].insts) {
      if (ir::is_pure(fn[id].op)) at_cuts_[id] = evaluate(id, read_all(at_cut, fn[id].operands));
    }
  }
}

ir::Type IrProgram::type_of(uint32_t variable) const {
  const ValueId id(variable);
  if (!fn_.values.contains(id)) return ir::kVoid;
  const ir::Inst& inst = fn_[id];
  // A constant that the function does not use has not been checked with it.
  const bool is_sound_constant = ir::is_constant(inst.op) && ir::is_well_typed(inst, {}) &&
                                 (!inst.symbol || world_.symbols.contains(inst.symbol));
  return cfg_.block_of(id) || is_sound_constant ? inst.type : ir::kVoid;
}

Term IrProgram::read(const Thread& thread, uint32_t variable) const {
  // Equations differ from cut to cut, so the source's definitions are worked out at each read.
  constexpr unsigned kSourceDepth = 3;
  return read(thread, ValueId(variable), sort_ == Sort::source_value ? kSourceDepth : 0);
}

Term IrProgram::read(const Thread& thread, ValueId id, unsigned depth) const {
  if (const Term* value = thread.variables.find(id.index)) return *value;
  if (depth > 0 && ir::is_pure(fn_[id].op) && !fn_[id].operands.empty()) {
    std::vector<Term> operands;
    for (const ValueId operand : fn_[id].operands)
      operands.push_back(read(thread, operand, depth - 1));
    return in_its_object(id, evaluate(id, operands));
  }
  if (!at_cuts_[id]) {
    at_cuts_[id] = ir::is_constant(fn_[id].op)
                       ? evaluate(id, {})
                       : world_.unknown(fn_[id].type, sort_, id.index, objects_[id]);
  }
  return at_cuts_[id];
}

void IrProgram::assign(Thread& thread, uint32_t variable, Term value) const {
  const ValueId id(variable);
  if (sort_ == Sort::target_value || ir::is_constant(fn_[id].op))
    throw Failure{"an equation sets a value that it may not"};
  thread.variables[variable] = in_its_object(id, value);
}

// Alias rules count on a pointer into a private object saying so.
Term IrProgram::in_its_object(ValueId id, Term value) const {
  if (!objects_[id] || !world_.is_private(objects_[id].index)) return value;
  return world_.terms.concat(world_.meaning.address_of(value),
                             world_.meaning.tag_of(world_.pointer_to(objects_[id])));
}

std::vector<uint32_t> IrProgram::implicit_variables(bool at_entry) const {
  std::vector<uint32_t> variables;
  if (at_entry)
    std::ranges::transform(fn_[ir::kEntry].parameters, std::back_inserter(variables),
                           &ValueId::index);
  return variables;
}

std::vector<Term> IrProgram::read_all(const Thread& thread, const std::vector<ValueId>& ids) const {
  std::vector<Term> values;
  values.reserve(ids.size());
  for (const ValueId id : ids) values.push_back(read(thread, id.index));
  return values;
}

Term IrProgram::evaluate(ValueId id, std::span<const Term> operands) const {
  return world_.meaning.evaluate(fn_[id], operands,
                                 [&](SymbolId object) { return world_.pointer_to(object); });
}

Stop IrProgram::advance(Thread& thread, Watcher& watcher) const {
  const ir::Block& block = fn_[BlockId(thread.block)];
  for (; thread.position < block.insts.size(); ++thread.position) {
    const ValueId id = block.insts[thread.position];
    if (ir::is_call(fn_[id].op) || fn_[id].op == Op::inline_asm) return stop_at(thread, fn_[id]);
    execute(thread, watcher, id);
  }
  return stop_at(thread, block.terminator);
}

void IrProgram::execute(Thread& thread, Watcher& watcher, ValueId id) const {
  const ir::Inst& inst = fn_[id];
  const std::vector<Term> operands = read_all(thread, inst.operands);
  Term result;
  if (ir::is_access(inst.op)) {
    const ir::Type type = fn_.access_type(inst);
    const Term pointer = watcher.accesses(id, world_.meaning.accessed(inst, operands), type.bytes(),
                                          {inst.op == Op::store, inst.is_volatile});
    if (inst.op == Op::store)
      return thread.store(world_, type, pointer, operands[0], inst.is_volatile);
    result = thread.load(world_, type, pointer, inst.is_volatile);
  } else {
    watcher.requires_that(world_.meaning.is_defined(inst, operands));
    result = evaluate(id, operands);
  }
  thread.variables[id.index] = result;
  const Term adopted = in_its_object(id, watcher.computes(id, result));
  thread.variables[id.index] = adopted;
}

Stop IrProgram::stop_at(const Thread& thread, const ir::Inst& event) const {
  const SymbolId callee = event.op == Op::call ? event.symbol : SymbolId{};
  Stop stop{Stop::Kind::call,          read_all(thread, event.operands), 0,
            &summaries_.reads(callee), &summaries_.writes(callee),       event.type};
  stop.is_indirect = event.op == Op::call_indirect;
  if (callee) stop.terms.insert(stop.terms.begin(), world_.pointer_to(callee));
  if (event.op == Op::inline_asm) {
    stop.kind = Stop::Kind::inline_asm;
    stop.identity = event.imm;
  }
  return stop;
}

Stop IrProgram::stop_at(const Thread& thread, const ir::Terminator& end) const {
  using Kind = ir::Terminator::Kind;
  Terms& terms = world_.terms;
  if (end.kind == Kind::unreachable) return {Stop::Kind::undefined};
  if (end.kind == Kind::jump) return {Stop::Kind::fork, {terms.truth(true)}};
  Stop stop{Stop::Kind::return_, {}, 0, &Footprint::everything()};
  if (!end.value) return stop;
  const Term value = read(thread, end.value.index);
  if (end.kind == Kind::branch) return {Stop::Kind::fork, {value, terms.negate(value)}};
  if (end.kind == Kind::return_) {
    stop.terms = {value};
    return stop;
  }
  stop = {Stop::Kind::fork};
  Term otherwise = terms.truth(true);
  for (const uint64_t label : end.cases) {
    stop.terms.push_back(terms.equal(value, terms.constant(terms.width(value), label)));
    otherwise = terms.both(otherwise, terms.negate(stop.terms.back()));
  }
  stop.terms.push_back(otherwise);
  return stop;
}

std::optional<Point> IrProgram::take(Thread& thread, size_t way) const {
  const ir::Edge& edge = fn_[BlockId(thread.block)].terminator.edges[way];
  const std::vector<Term> arguments = read_all(thread, edge.arguments);
  for (size_t i = 0; i < arguments.size(); ++i)
    thread.variables[fn_[edge.target].parameters[i].index] = arguments[i];
  thread.position = 0;
  return thread.block = edge.target.index;
}

void IrProgram::resume(Thread& thread, uint32_t number, const Stop& /*of_source*/) const {
  const ValueId id = fn_[BlockId(thread.block)].insts[thread.position++];
  if (fn_[id].type != ir::kVoid)
    thread.variables[id.index] = world_.unknown(fn_[id].type, Sort::call_result, number);
}

std::optional<Point> IrProgram::dominator(Point point) const {
  const BlockId above = cfg_.dominator(BlockId(point));
  return above ? std::optional(above.index) : std::nullopt;
}

Term IrProgram::entry_condition(Point point) const {
  const auto& from = cfg_.predecessors(BlockId(point));
  if (from.size() != 1) return {};
  const ir::Terminator& end = fn_[from[0]].terminator;
  std::vector<Term>& ways = ways_out_[from[0].index];
  if (ways.empty()) ways = stop_at(Thread{}, end).terms;
  return ways[std::ranges::find(end.edges, BlockId(point), &ir::Edge::target) - end.edges.begin()];
}

}  // namespace xcc::verifier
