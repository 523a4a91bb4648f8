// Makes a copy of a hot function for each set of objects and constants that its callers pass.
//
//     sort(names); sort(scores);     =>     sort_1(names); sort_2(scores);
//
// Sound because a copy does what the original does. Runs before narrow-shared, which then finds the
// arguments of each copy constant, or in one array, so that `(zp),Y` can become `abs,X`.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/frequency.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/calls/passes.h"
#include "compiler/passes/editing/growth.h"
#include "compiler/passes/editing/reshaping.h"

namespace xcc {

using namespace ir;
using witness::Cloning;

namespace {

// How many cycles a copy must be expected to save, for each of its instructions.
constexpr double kLeastSaving = 1;
// A number that saves less than this in one run is no reason for a further copy.
constexpr double kLeastForNumber = 30;

// What is known of an argument: its object and, if that matters, the place in it; or its number.
using Argument = std::optional<std::pair<SymbolId, uint64_t>>;
using Arguments = std::vector<Argument>;

struct Group {
  std::vector<std::pair<SymbolId, ValueId>> calls;
  double runs = 0;
};

struct Callee {
  std::vector<double> savings;  // in one run, if each parameter is known
  std::map<Arguments, Group> groups;
};

// The cycles that an instruction saves if this operand is known.
double saving_of(const Inst& inst, size_t position) {
  if (is_access(inst.op)) return position == inst.pointer_position() ? 4 : 0;
  if (is_call(inst.op)) return inst.op == Op::call_indirect && position == 0 ? 40 : 4;
  if (is_division(inst.op)) return position == 1 ? 150 : 0;
  if (is_shift(inst.op)) return position == 1 ? 20 : 0;
  return inst.op == Op::mul ? 60 : is_comparison(inst.op) ? 2 : 0;
}

std::vector<double> savings_of(const Function& fn) {
  const Cfg cfg(fn);
  const Frequencies frequencies(fn, cfg, Loops(fn, cfg));
  std::vector<double> savings(fn[kEntry].parameters.size());
  std::map<ValueId, size_t> origins;  // the parameter that a value is, or walks from
  for (size_t i = 0; i < savings.size(); ++i) origins[fn[kEntry].parameters[i]] = i;
  const auto follow = [&](ValueId from, ValueId to) {
    if (origins.contains(from)) origins.emplace(to, origins.at(from));
  };
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const Inst& inst = fn[id];
      if (inst.op == Op::ptr_add || is_extension(inst.op) || inst.op == Op::extract)
        follow(inst.operands[0], id);
      for (size_t i = 0; i < inst.operands.size(); ++i) {
        if (const auto origin = origins.find(inst.operands[i]); origin != origins.end())
          savings[origin->second] += saving_of(inst, i) * frequencies.of(block);
      }
    }
    for (const Edge& edge : fn[block].terminator.edges) {
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        if (fn[edge.arguments[i]].type.is_pointer)
          follow(edge.arguments[i], fn[edge.target].parameters[i]);
      }
    }
  }
  return savings;
}

Argument argument_of(const Module& module, const Function& fn, ValueId value, double saving) {
  if (!fn[value].type.is_pointer) {
    if (!fn.known(value) || saving < kLeastForNumber) return {};
    return {{{}, fn[value].imm}};
  }
  const Offset offset = offset_of(fn, value);
  const SymbolId object = fn[offset.root].op == Op::address ? fn[offset.root].symbol : SymbolId{};
  if (saving == 0 || !object || module.symbols[object].kind == Symbol::Kind::local) return {};
  const uint32_t size = module.symbols[object].size;
  if (size <= kMostElements * std::max(offset.step(), 1U)) return {{object, 0}};
  return offset.parts.empty() ? Argument{{object, offset.start}} : Argument{};
}

// The function's calls of itself that hand on what it was given.
std::vector<ValueId> own_calls(const Module& module, const Function& fn, const Arguments& given) {
  std::vector<ValueId> calls;
  for (const ValueId id : fn.values.ids()) {
    if (fn[id].op != Op::call || fn[id].symbol != fn.symbol) continue;
    const auto is_kept = [&](size_t i) {
      const ValueId passed = fn[id].operands[i];
      const ValueId root = fn[passed].type.is_pointer ? offset_of(fn, passed).root : passed;
      return !given[i] || root == fn[kEntry].parameters[i] ||
             argument_of(module, fn, passed, kLeastForNumber) == given[i];
    };
    if (std::ranges::all_of(std::views::iota(size_t{0}, given.size()), is_kept))
      calls.push_back(id);
  }
  return calls;
}

bool may_clone(const Module& module, const Options& options, const Function& fn) {
  const Symbol& symbol = module.symbols[fn.symbol];
  return fn.kind == Function::Kind::ordinary && !fn.never_inline && !symbol.is_placed() &&
         !(options.is_local && symbol.is_external) && !fn[kEntry].parameters.empty() &&
         !has_operation(fn, Op::inline_asm);
}

void group_calls(const Module& module, const Function& fn, double runs,
                 std::map<SymbolId, Callee>& callees) {
  const auto is_wanted = [&](const Inst& inst) {
    return inst.op == Op::call && inst.symbol != fn.symbol && callees.contains(inst.symbol);
  };
  if (std::ranges::none_of(fn.values, is_wanted)) return;
  const Cfg cfg(fn);
  const Frequencies frequencies(fn, cfg, Loops(fn, cfg));
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      if (!is_wanted(fn[id])) continue;
      Callee& callee = callees.at(fn[id].symbol);
      Arguments arguments;
      for (size_t i = 0; i < callee.savings.size(); ++i)
        arguments.push_back(argument_of(module, fn, fn[id].operands[i], callee.savings[i]));
      Group& group = callee.groups[arguments];
      group.calls.emplace_back(fn.symbol, id);
      group.runs += runs * frequencies.of(block);
    }
  }
}

// What every call passes alike needs no copy.
void discount_common_arguments(Callee& callee) {
  for (size_t i = 0; i < callee.savings.size(); ++i) {
    const auto is_common = [&](const auto& group) {
      return group.first[i] == callee.groups.begin()->first[i];
    };
    if (std::ranges::all_of(callee.groups, is_common)) callee.savings[i] = 0;
  }
}

}  // namespace

witness::Reshaping clone_functions(const Module& module, const Options& options) {
  std::map<SymbolId, Callee> callees;
  for (const auto& [symbol, fn] : module.functions) {
    if (may_clone(module, options, fn)) callees[symbol].savings = savings_of(fn);
  }
  if (callees.empty()) return {};
  Growth growth(module, options);
  for (const auto& [symbol, fn] : module.functions)
    group_calls(module, fn, growth.calls(symbol).runs, callees);
  Cloning step;
  for (auto& [symbol, callee] : callees) {
    if (!module.symbols[symbol].is_exposed) discount_common_arguments(callee);
    const Function& fn = module.functions.at(symbol);
    const unsigned size = estimated_size(fn);
    for (const auto& [arguments, group] : callee.groups) {
      double saving = 0;
      for (size_t i = 0; i < arguments.size(); ++i) saving += arguments[i] ? callee.savings[i] : 0;
      if (saving == 0) continue;
      std::vector<ValueId> inner = own_calls(module, fn, arguments);
      const double runs = group.runs * (inner.empty() ? 1 : kAssumedTrips);
      if (runs * saving >= kLeastSaving * size && growth.take_room(size, true))
        step.clones.push_back({symbol, group.calls, std::move(inner)});
    }
  }
  if (step.clones.empty()) return {};
  return {std::move(step)};
}

}  // namespace xcc
