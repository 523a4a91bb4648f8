#include "verifier/image/reach.h"

#include <algorithm>

#include "semantics/image/memory_map.h"
#include "semantics/mir/effects.h"
#include "verifier/image/refuse.h"

namespace xcc::verifier {

using mir::Inst;
using mir::Mode;

static constexpr size_t kNowhere = SIZE_MAX;

static void make_set(std::vector<size_t>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

Reach::Reach(const mir::Program& whole)
    : program(whole),
      is_taken(whole.symbols.size()),
      is_named(whole.symbols.size()),
      is_reached_(whole.symbols.size()),
      body_of_(whole.symbols.size()) {
  if (!program.functions.contains(program.entry)) refuse("the program has no entry function");
  reach(program.entry);
  for (const auto& [id, fn] : program.functions) {
    if (ir::is_handler(fn.kind)) reach(id);
  }
  if (ir::is_handler(program, program.entry)) refuse("the entry function is a handler");
  for (const SymbolId id : program.symbols.ids()) {
    const Symbol& symbol = program.symbols[id];
    if (!symbol.fixed_address && !(symbol.is_placed() && symbol.is_defined)) continue;
    if (!is_reached_[id]) reached_.push_back(id);
    is_reached_[id] = true;
    is_taken[id] = symbol.fixed_address.has_value();
  }
  for (size_t next = 0; next < reached_.size();) visit(reached_[next++]);
  for (size_t body = 0; body < bodies.size(); ++body) {
    const SymbolId id = bodies[body].fn->symbol;
    if (is_taken[id] && callable(id)) taken_bodies_.push_back(body);
    if (ir::is_handler(program, id)) handlers.push_back(body);
    if (ir::is_overflow_hook(program, id)) hook = body;
  }
  for (Body& body : bodies) {
    trace_flow(body);
    std::vector<size_t>& all = callees.emplace_back();
    for (const auto& entered : body.calls) all.insert(all.end(), entered.begin(), entered.end());
    make_set(all);
  }
}

std::span<const Inst> Reach::contents(const Inst& inst) const {
  if (inst.kind != Inst::Kind::inline_asm) return {&inst, 1};
  const auto block = static_cast<size_t>(inst.operand.offset);
  if (block >= program.asm_blocks.size()) refuse("there is no such asm block");
  return program.asm_blocks[block].code;
}

bool Reach::is_exit_vector(SymbolId id) const {
  return !program.symbols[id].is_defined && name_of(id) == kExitVector;
}

std::optional<size_t> Reach::callable(SymbolId id) const {
  if (!program.functions.contains(id) || ir::is_handler(program, id)) return std::nullopt;
  return body_of_[id];
}

bool Reach::is_computed(const Inst& inst) const {
  const SymbolId named = inst.operand.symbol;
  if (named && is_exit_vector(named)) return false;
  return inst.mode == Mode::indirect ||
         (mir::is_call(inst) && named && !program.functions.contains(named));
}

void Reach::reach(SymbolId id) {
  if (!id) return;
  if (!program.symbols.contains(id)) refuse("there is no such symbol");
  if (!is_reached_[id] && !is_exit_vector(id)) reached_.push_back(id);
  is_reached_[id] = is_named[id] = true;
}

void Reach::visit(SymbolId id) {
  const auto found = program.functions.find(id);
  if (found == program.functions.end()) {
    const Symbol& object = program.symbols[id];
    if ((!object.is_defined && !object.fixed_address) ||
        (object.kind != Symbol::Kind::global && !is_local(id)))
      refuse("'{}' has no definition", object.name);
    objects.push_back(id);
    if (object.assembled) has_assembly_file = true;
    for (const Relocation& relocation : object.relocations) {
      reach(relocation.target);
      if (!relocation.target || is_local(relocation.target))
        refuse("'{}' starts with a pointer to nothing that lasts", object.name);
      is_taken[relocation.target] = true;
      if (object.assembled) named_by_files.push_back(relocation.target);
    }
    return;
  }
  const mir::Function& fn = found->second;
  body_of_[id] = bodies.size();
  bodies.push_back({&fn});
  for (const mir::Location& input : fn.contract.inputs) reach(input.symbol);
  for (const mir::Location& output : fn.contract.outputs) reach(output.symbol);
  for (const Inst& outer : fn.code) {
    for (const Inst& inst : contents(outer)) {
      reach(inst.operand.symbol);
      if (inst.operand.symbol && inst.mode == Mode::immediate) is_taken[inst.operand.symbol] = true;
    }
  }
}

// Assembly may enter any function that it names. A jump through a vector or into data may enter
// any whose address is taken. A call of a plain number goes to the ROM, which calls none.
std::vector<size_t> Reach::entered_by(const Inst& inst) const {
  std::vector<size_t> entered;
  if (!mir::is_call(inst) && inst.kind != Inst::Kind::inline_asm) return entered;
  for (const Inst& inner : contents(inst)) {
    const SymbolId named = inner.operand.symbol;
    if (mir::is_call(inst) && ir::is_handler(program, named))
      refuse("'{}' is called", name_of(named));
    if (const auto body = callable(named)) entered.push_back(*body);
    if (is_computed(inner))
      entered.insert(entered.end(), taken_bodies_.begin(), taken_bodies_.end());
  }
  make_set(entered);
  return entered;
}

// The labels that an instruction can go to.
static std::span<const mir::LabelId> targets_of(const mir::Function& fn, const Inst& inst) {
  if (inst.kind == Inst::Kind::instruction && inst.operand.label) return {&inst.operand.label, 1};
  if (inst.kind != Inst::Kind::jump_table) return {};
  const auto table = static_cast<size_t>(inst.operand.offset);
  if (table >= fn.jump_tables.size()) refuse("there is no such jump table");
  return fn.jump_tables[table];
}

static IdVector<mir::LabelId, size_t> find_labels(const mir::Function& fn) {
  IdVector<mir::LabelId, size_t> labels(fn.label_count, kNowhere);
  for (size_t position = 0; position < fn.code.size(); ++position) {
    if (fn.code[position].kind != Inst::Kind::label) continue;
    const mir::LabelId label = fn.code[position].operand.label;
    if (!labels.contains(label) || labels[label] != kNowhere) refuse("a label is placed twice");
    labels[label] = position;
  }
  for (const Inst& inst : fn.code) {
    for (const mir::LabelId label : targets_of(fn, inst)) {
      if (!labels.contains(label) || labels[label] == kNowhere) refuse("a jump leads to no label");
    }
  }
  return labels;
}

// To run off the end of the code is undefined, so nothing follows the last position.
void Reach::trace_flow(Body& body) const {
  const std::vector<Inst>& code = body.fn->code;
  body.labels = find_labels(*body.fn);
  body.flow.resize(code.size());
  body.calls.resize(code.size());
  std::vector<bool> is_seen(code.size());
  for (std::vector<size_t> pending(code.empty() ? 0 : 1); !pending.empty();) {
    const size_t position = pending.back();
    pending.pop_back();
    if (is_seen[position]) continue;
    is_seen[position] = true;
    const Inst& inst = code[position];
    std::vector<size_t>& next = body.flow[position];
    if (mir::falls_through(inst) && position + 1 < code.size()) next.push_back(position + 1);
    for (const mir::LabelId label : targets_of(*body.fn, inst)) next.push_back(body.labels[label]);
    pending.insert(pending.end(), next.begin(), next.end());
    if (!is_trap(body) || !ir::is_overflow_hook(program, inst.operand.symbol))
      body.calls[position] = entered_by(inst);
  }
}

}  // namespace xcc::verifier
