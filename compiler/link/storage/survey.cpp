#include "compiler/link/storage/survey.h"

#include <fmt/core.h>

#include <ranges>

#include "compiler/support/postorder.h"
#include "semantics/ir/handlers.h"
#include "semantics/mir/effects.h"
#include "semantics/support/error.h"

namespace xcc::linker {
namespace {

using mir::Inst;
using mir::Mode;

constexpr double kRunsOfRecursion = 8, kRunsOfHandler = 64;
constexpr double kMostRuns = 1e15;
constexpr double kCyclesPerByte = 0.5;     // what a byte of code is worth
constexpr double kPointerCopyCycles = 20;  // to use a pointer that is not in page zero

template <class Visit>
void for_each_contract_symbol(const mir::Contract& contract, Visit visit) {
  for (const auto* locations : {&contract.inputs, &contract.outputs}) {
    for (const mir::Location& location : *locations) {
      if (location.symbol) visit(location.symbol);
    }
  }
}

}  // namespace

Survey::Survey(const mir::Program& program, bool is_for_size)
    : usage(program.symbols.size()),
      program_(program),
      worth_of_cycle_(is_for_size ? 0 : 1),
      node_of_(program.symbols.size()) {
  if (!program.functions.contains(program.entry))
    throw InputError("the program has no entry function");
  find_reached();
  link_nodes();
  find_threads();
  estimate_runs();
  for (const Node& node : nodes) {
    for_each_expanded(program, *node.fn,
                      [&](const Inst& inst, uint32_t frequency, bool is_assembly) {
                        note_use(inst, node.runs * frequency, is_assembly);
                      });
  }
}

void Survey::find_reached() {
  std::vector<SymbolId> reached;
  std::set<SymbolId> taken;
  const auto reach = [&](SymbolId id, bool is_named = true) {
    usage[id].is_named |= is_named;
    if (!std::exchange(usage[id].is_reached, true)) reached.push_back(id);
  };
  reach(program_.entry);
  for (const SymbolId id : program_.symbols.ids()) {
    const Symbol& symbol = program_.symbols[id];
    if (symbol.fixed_address || (symbol.is_placed() && symbol.is_defined)) reach(id, false);
    if (ir::is_handler(program_, id)) reach(id, false);
    if (symbol.fixed_address) taken.insert(id);
  }
  for (size_t next = 0; next < reached.size();) {
    const SymbolId id = reached[next++];
    const Symbol& symbol = program_.symbols[id];
    const auto body = program_.functions.find(id);
    const bool has_storage =
        symbol.kind == Symbol::Kind::global || symbol.kind == Symbol::Kind::local;
    if (body == program_.functions.end() && !(has_storage && symbol.is_defined) &&
        !symbol.fixed_address && symbol.name != kExitVector)
      throw InputError(fmt::format("'{}' is used but never defined", symbol.name));
    usage[id].is_indexed = symbol.is_exposed;
    if (symbol.assembled) has_assembly_file = true;
    for (const Relocation& relocation : symbol.relocations) {
      reach(relocation.target);
      taken.insert(relocation.target);
      if (symbol.assembled) usage[relocation.target].is_named_by_assembly = true;
      usage[relocation.target].needs_zero_page |= relocation.part == Relocation::Part::byte;
    }
    if (body == program_.functions.end()) continue;
    node_of_[id] = nodes.size();
    if (ir::is_handler(body->second.kind)) handlers.push_back(nodes.size());
    if (ir::is_overflow_hook(program_, id)) hook = nodes.size();
    nodes.push_back({&body->second});
    const auto name = [&](SymbolId named) {
      reach(named);
      if (program_.symbols[named].kind == Symbol::Kind::local)
        usage[named].users.insert(node_of_[id]);
    };
    for_each_contract_symbol(body->second.contract, name);
    for_each_expanded(program_, body->second, [&](const Inst& inst, uint32_t, bool) {
      if (inst.operand.symbol) name(inst.operand.symbol);
      if (inst.operand.symbol && inst.mode == Mode::immediate) taken.insert(inst.operand.symbol);
    });
  }
  for (const SymbolId id : taken) {
    usage[id].is_indexed = true;
    if (is_callable(id)) exposed_.insert(node_of_[id]);
  }
}

bool Survey::is_callable(SymbolId id) const {
  return program_.functions.contains(id) && !ir::is_handler(program_, id) &&
         !ir::is_overflow_hook(program_, id);
}

std::vector<size_t> Survey::callees_of(const Inst& inst) const {
  if (inst.kind == Inst::Kind::inline_asm) {
    std::vector<size_t> all;
    for (const Inst& inner : program_.asm_blocks[inst.operand.offset].code) {
      const SymbolId named = inner.operand.symbol;
      for (const size_t callee : callees_of(inner)) all.push_back(callee);
      if (is_callable(named)) all.push_back(node_of_[named]);
    }
    return all;
  }
  if (is_computed(inst)) return {exposed_.begin(), exposed_.end()};
  const SymbolId target = inst.operand.symbol;
  if (mir::is_call(inst) && is_callable(target)) return {node_of_[target]};
  return {};
}

bool Survey::is_computed(const Inst& inst) const {
  const SymbolId target = inst.operand.symbol;
  if (!target) return inst.mode == Mode::indirect;
  return mir::is_call(inst) && program_.symbols[target].name != kExitVector &&
         !program_.functions.contains(target);
}

void Survey::link_nodes() {
  for (size_t caller = 0; caller < nodes.size(); ++caller) {
    std::set<size_t> callees;
    for (const Inst& inst : nodes[caller].fn->code) {
      for (const size_t callee : callees_of(inst)) callees.insert(callee);
    }
    nodes[caller].callees.assign(callees.begin(), callees.end());
    for (const size_t callee : callees) nodes[callee].callers.push_back(caller);
  }
  std::vector<size_t> roots = handlers;
  roots.insert(roots.begin(), 0);
  if (hook) roots.push_back(*hook);
  postorder = postorder_from(nodes.size(), nodes.size() + 1, [&](size_t node) -> auto& {
    return node < nodes.size() ? nodes[node].callees : roots;
  });
  postorder.pop_back();
}

void Survey::add_to_thread(size_t thread, std::vector<size_t> pending) {
  for (std::set<size_t> seen; !pending.empty();) {
    const size_t node = pending.back();
    pending.pop_back();
    nodes[node].threads.insert(thread);
    if (seen.insert(node).second)
      pending.insert(pending.end(), nodes[node].callees.begin(), nodes[node].callees.end());
  }
}

// The front end has left a handler no computed calls but those of the ROM and of assembly files.
void Survey::trace_handler(size_t handler) {
  bool leaves = false;
  for (std::vector<size_t> pending{handler}; !pending.empty();) {
    Node& node = nodes[pending.back()];
    pending.pop_back();
    if (!node.threads.insert(handler).second) continue;
    for_each_expanded(program_, *node.fn, [&](const Inst& inst, uint32_t, bool is_assembly) {
      leaves |= is_computed(inst);
      if ((is_assembly || mir::is_call(inst)) && is_callable(inst.operand.symbol))
        pending.push_back(node_of_[inst.operand.symbol]);
    });
  }
  for (const SymbolId id : program_.symbols.ids()) {
    if (!leaves || !usage[id].is_reached || !program_.symbols[id].assembled) continue;
    for (const Relocation& pointer : program_.symbols[id].relocations) {
      if (is_callable(pointer.target)) add_to_thread(handler, {node_of_[pointer.target]});
    }
  }
}

void Survey::find_threads() {
  for (const size_t handler : handlers) trace_handler(handler);
  std::vector<size_t> others;
  for (size_t node = 0; node < nodes.size(); ++node) {
    const SymbolId id = nodes[node].fn->symbol;
    if (node == 0 || nodes[node].threads.empty() ||
        (program_.symbols[id].fixed_address && is_callable(id)))
      others.push_back(node);
  }
  add_to_thread(0, std::move(others));
  for (const Node& node : nodes) {
    const auto name = [&](SymbolId id) {
      if (id) usage[id].threads.insert(node.threads.begin(), node.threads.end());
    };
    for_each_contract_symbol(node.fn->contract, name);
    for_each_expanded(program_, *node.fn,
                      [&](const Inst& inst, uint32_t, bool) { name(inst.operand.symbol); });
  }
}

void Survey::estimate_runs() {
  std::vector<double> entries(nodes.size());
  entries[0] = 1;
  for (const size_t handler : handlers) entries[handler] = kRunsOfHandler;
  for (const size_t caller : std::views::reverse(postorder)) {
    Node& node = nodes[caller];
    node.runs =
        std::min(entries[caller] * (node.fn->is_recursive ? kRunsOfRecursion : 1), kMostRuns);
    for (const Inst& inst : node.fn->code) {
      for (const size_t callee : callees_of(inst)) entries[callee] += node.runs * inst.frequency;
    }
  }
}

void Survey::note_use(const Inst& inst, double weight, bool is_assembly) {
  const mir::Effects effects = mir::effects_of(inst);
  const bool is_read = effects.reads_memory && !effects.writes_memory;
  if (inst.object && is_read) {
    usage[inst.object].indexed_reads += weight;
    usage[inst.object].reads += weight;
  }
  if (!inst.operand.symbol) return;
  Usage& used = usage[inst.operand.symbol];
  used.is_named_by_assembly |= is_assembly;
  // An address that is taken is likely to be read through.
  if (is_read || inst.mode == Mode::immediate) used.reads += weight;
  if (inst.mode == Mode::immediate) return;
  if (inst.mode == Mode::indirect) used.vectors.insert(inst.operand.offset);
  // With a symbol that holds just one pointer, X can only be zero.
  const bool has_one_pointer =
      inst.mode == Mode::indirect_y || (inst.mode == Mode::indirect_x && inst.operand.offset == 0 &&
                                        program_.symbols[inst.operand.symbol].size == 2);
  if (has_one_pointer && !is_assembly) {
    used.zero_page_gain += (worth_of_cycle_ * weight + kCyclesPerByte) * kPointerCopyCycles;
    return;
  }
  const unsigned size = mir::size_of(inst, false);
  used.needs_zero_page |= size == 2;
  const unsigned bytes = size - mir::size_of(inst, true);
  const unsigned cycles = mir::cycles_of(inst, false) - mir::cycles_of(inst, true);
  used.zero_page_savings += bytes;
  used.zero_page_gain += worth_of_cycle_ * weight * cycles + kCyclesPerByte * bytes;
  if (inst.mode == Mode::absolute_x || inst.mode == Mode::absolute_y) {
    used.is_indexed = true;
    used.lowest_base = std::min(used.lowest_base, inst.operand.offset);
    if (is_read) used.indexed_reads += weight;
  }
}

}  // namespace xcc::linker
