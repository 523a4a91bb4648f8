// Puts a copy of the callee in the place of a call: inline-leaves for small functions that call
// nothing, inline-single-calls for those with one caller, which can then be removed,
// specialise-calls for hot calls that pass the address of an object, and inline-always for the
// functions that ask for it.
//
// Sound because the copy does what the call did, with fresh locals. Nothing is folded here, so the
// checker has only to make the same copy. Runs early: most of the gain is that pointer arguments
// become addresses, which the 6502 can index directly.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/analysis/frequency.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/calls/passes.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/editing/growth.h"
#include "compiler/passes/remarks.h"
#include "compiler/pipeline/trials/leaf_sizes.h"

namespace xcc {

using namespace ir;

namespace {

// Keeps the time of the later passes in bounds.
constexpr unsigned kLargestCaller = 4000;
// How much all the cold copies of one function of the library may add.
constexpr unsigned kColdGrowth = 300;

// How many times the cap on leaves a function may have if it is passed an address.
constexpr uint64_t kSpecialisingFactor = 3;

struct Site {
  BlockId block;
  ValueId call;
};

class Inliner {
 public:
  Inliner(const Function& caller, PassContext& context) : fn_(caller), context_(context) {}

  // Later calls of a block must come first, so that the earlier ones stay in it.
  void splice(Site site) {
    const Inst call = fn_[site.call];
    const Function& callee = context_.module.functions.at(call.symbol);
    witness::Inlining& record = inlinings_.emplace_back(witness::Inlining{site.call});
    std::map<SymbolId, SymbolId> locals;
    for (const SymbolId local : callee.locals)
      record.locals.push_back(locals[local] = fresh_copy(local));

    const size_t first_value = fn_.values.size(), first_block = fn_.blocks.size();
    copy_values(callee, locals);
    const BlockId rest(first_block + callee.blocks.size());
    for (const Block& block : callee.blocks) copy_block(block, first_value, first_block, rest);
    fn_.blocks.add({});

    auto& insts = fn_[site.block].insts;
    const auto position = std::ranges::find(insts, site.call);
    fn_[rest].insts.assign(position + 1, insts.end());
    insts.erase(position, insts.end());
    fn_[rest].terminator =
        std::exchange(fn_[site.block].terminator, {.kind = Terminator::Kind::jump,
                                                   .edges = {{BlockId(first_block), call.operands}},
                                                   .line = call.line});
    fn_[site.call] = {.op = Op::parameter, .type = call.type};
    if (call.type != kVoid) fn_[rest].parameters.push_back(site.call);
  }

  PassResult finish() {
    Editor editor(fn_, context_);
    editor.mark_changed();
    PassResult result = editor.finish();
    result->witness.inlinings = std::move(inlinings_);
    return result;
  }

 private:
  SymbolId fresh_copy(SymbolId local) {
    Symbol copy = context_.module.symbols[local];
    const std::string original = copy.name.substr(0, copy.name.find(".copy"));
    copy.name = fmt::format("{}.copy{}", original, context_.module.symbols.size());
    return fn_.locals.emplace_back(context_.add_local(std::move(copy)));
  }

  void copy_values(const Function& callee, const std::map<SymbolId, SymbolId>& locals) {
    const size_t first = fn_.values.size();
    for (Inst inst : callee.values) {
      for (ValueId& operand : inst.operands) operand.index += first;
      if (locals.contains(inst.symbol)) inst.symbol = locals.at(inst.symbol);
      fn_.values.add(std::move(inst));
    }
  }

  void copy_block(Block block, size_t first_value, size_t first_block, BlockId rest) {
    const auto renumber = [&](ValueId& id) { id.index += first_value; };
    std::ranges::for_each(block.parameters, renumber);
    std::ranges::for_each(block.insts, renumber);
    Terminator& end = block.terminator;
    for_each_operand(end, renumber);
    for (Edge& edge : end.edges) edge.target.index += first_block;
    if (end.kind == Terminator::Kind::return_) {
      end.kind = Terminator::Kind::jump;
      end.edges.push_back({rest});
      if (end.value) end.edges[0].arguments.push_back(std::exchange(end.value, {}));
    }
    fn_.blocks.add(std::move(block));
  }

  Function fn_;
  PassContext& context_;
  std::vector<witness::Inlining> inlinings_;
};

// What the inliners work out once for the module.
struct Knowledge {
  Growth growth;
  LeafSizes leaves;

  static Knowledge& of(PassContext& context) {
    return context.cached<Knowledge>(
        [&] { return Knowledge{Growth(context.module, context.options), {}}; });
  }
};

// Why a call is not inlined, or null if it is. An empty one is not worth a remark.
using Objection = const char*;

constexpr Objection kOverCap = "it has more instructions than -Fli allows",
                    kHasAssembly = "it holds assembly", kWouldGrow = "the code would grow";

Objection unless(bool is_fine, Objection objection) { return is_fine ? nullptr : objection; }

Objection find_obstacle(const Function& callee, const Function& caller,
                        const PassContext& context) {
  const Symbol& symbol = context.module.symbols[callee.symbol];
  if (callee.symbol == caller.symbol) return "it calls itself";
  if (callee.never_inline) return "it is marked noinline";
  if (callee.kind != Function::Kind::ordinary) return "it is a handler, or naked";
  if (!context.may_look_into(caller, callee.symbol)) return "it is in another file (-flocal)";
  return unless(symbol.section.empty() && !symbol.fixed_address, "the source gives it a place");
}

// `objection_to(call, callee, runs)` is asked about each call that can be inlined.
template <class Judge>
PassResult inline_calls(const Function& fn, PassContext& context, Judge objection_to) {
  if (!has_operation(fn, Op::call)) return std::nullopt;
  const Cfg cfg(fn);
  const Frequencies frequencies(fn, cfg, Loops(fn, cfg));
  const double runs = Knowledge::of(context).growth.calls(fn.symbol).runs;
  const Remarks remarks(fn, context);
  std::vector<Site> sites;
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const auto callee = context.module.functions.find(fn[id].symbol);
      if (fn[id].op != Op::call || callee == context.module.functions.end()) continue;
      Objection objection = find_obstacle(callee->second, fn, context);
      if (objection == nullptr)
        objection = objection_to(fn[id], callee->second, runs * frequencies.of(block));
      const std::string& name = context.module.symbols[callee->first].name;
      if (objection == nullptr) {
        remarks.done(fn[id].line, "'{}' is inlined", name);
        sites.push_back({block, id});
      } else if (*objection != 0) {
        remarks.missed(fn[id].line, "'{}' is not inlined: {}", name, objection);
      }
    }
  }
  if (sites.empty()) return std::nullopt;
  Inliner inliner(fn, context);
  std::for_each(sites.rbegin(), sites.rend(), [&](Site site) { inliner.splice(site); });
  return inliner.finish();
}

// Assembly is a barrier for all of its function, so it is copied only when that is asked for.
bool has_assembly(const Function& fn) { return has_operation(fn, Op::inline_asm); }

// Whether the function goes once its calls are inlined.
bool can_go(const Function& fn, const PassContext& context) {
  return !context.module.symbols[fn.symbol].is_exposed &&
         !is_visible_outside(context.module, fn.symbol);
}

// What is left of a copy of the callee, once the call's constant arguments are folded.
size_t size_at(const Function& caller, const Inst& call, Function callee) {
  Constants known;
  for (size_t i = 0; i < call.operands.size(); ++i) {
    const Inst& argument = caller[call.operands[i]];
    ValueId constant;
    if (argument.op == Op::constant) constant = callee.constant(argument.type, argument.imm);
    if (argument.op == Op::address) constant = callee.address(argument.symbol, argument.imm);
    if (constant) known[callee[kEntry].parameters[i]] = constant;
  }
  size_t size = 0;
  std::set<BlockId> reached{kEntry};
  for (const BlockId block : reverse_postorder(callee)) {
    if (!reached.contains(block)) continue;
    for (const ValueId id : callee[block].insts) {
      for (ValueId& operand : callee[id].operands) {
        if (known.contains(operand)) operand = known.at(operand);
      }
      const ValueId folded = fold_given(callee, id, known, 1);
      if (folded) known[id] = folded;
      size += folded ? 0 : estimated_size(callee, callee[id]);
    }
    Terminator& end = callee[block].terminator;
    if (known.contains(end.value) && !end.edges.empty()) {
      if (const auto bits = callee.known(known.at(end.value)))
        take_edge(end, edge_taken(end, *bits));
    }
    for (const Edge& edge : end.edges) reached.insert(edge.target);
    size += end.edges.size() > 1 ? end.edges.size() : 0;
  }
  return size;
}

bool is_over_cap(const Function& fn, PassContext& context) {
  return context.options.leaf_cap() == 0 ||
         (is_leaf(fn) && !Knowledge::of(context).leaves.is_within_cap(fn, context));
}

}  // namespace

PassResult inline_always(const Function& fn, PassContext& context) {
  const auto calls_one = [&](const Inst& inst) {
    const auto callee = context.module.functions.find(inst.symbol);
    return callee != context.module.functions.end() && callee->second.always_inline;
  };
  if (std::ranges::none_of(fn.values, calls_one)) return std::nullopt;
  size_t size = 0;
  return inline_calls(fn, context, [&](const Inst&, const Function& callee, double) {
    if (callee.always_inline) size += estimated_size(callee);
    if (size > kMostInstructions) {
      const Symbol& caller = context.module.symbols[fn.symbol];
      Remarks(fn, context)
          .refuse(
              caller.line,
              fmt::format("'{}' is too large with its always_inline calls expanded", caller.name));
    }
    return unless(callee.always_inline, "");
  });
}

PassResult inline_leaves(const Function& fn, PassContext& context) {
  const Options& options = context.options;
  return inline_calls(fn, context, [&](const Inst& call, const Function& callee, double runs) {
    if (!is_leaf(callee)) return "it makes calls, or holds assembly";
    Growth& growth = Knowledge::of(context).growth;
    const size_t size = estimated_size(callee), sites = growth.calls(callee.symbol).sites;
    const size_t added = size - std::min<size_t>(size, estimated_size(fn, call));
    // inline-single-calls would take it whatever its size, so there is no need to measure it.
    if (sites == 1 && can_go(callee, context) && options.level >= kInlineSingleCalls.level &&
        !options.leaf_inline_cap)
      return unless(options.may_grow() && size <= options.leaf_cap(), "");
    if (!options.may_grow()) {
      const size_t share = can_go(callee, context) ? size / sites : 0;  // of the copy that goes
      if (size > kMostOverestimate * options.leaf_cap()) return kOverCap;
      if (size_at(fn, call, callee) > estimated_size(fn, call) + share) return kWouldGrow;
      return unless(!is_over_cap(callee, context), kOverCap);
    }
    if (is_over_cap(callee, context)) return kOverCap;
    const bool is_hot = runs >= kHotRuns;
    if (callee.is_library && !is_hot && (sites - 1) * added > kColdGrowth)
      return "the call is cold, and one of many";
    return unless(
        options.leaf_inline_cap ? growth.take_all_room(added) : growth.take_room(added, is_hot),
        kNoRoom);
  });
}

PassResult specialise_calls(const Function& fn, PassContext& context) {
  return inline_calls(fn, context, [&](const Inst& call, const Function& callee, double runs) {
    const bool passes_address =
        std::ranges::any_of(call.operands, [&](ValueId id) { return fn[id].op == Op::address; });
    if (!passes_address) return "";
    if (runs < kHotRuns) return "the call is not expected to run twice";
    if (has_assembly(callee)) return kHasAssembly;
    const unsigned size = estimated_size(callee);
    if (size > kSpecialisingFactor * context.options.leaf_cap() || is_over_cap(callee, context))
      return kOverCap;
    return unless(Knowledge::of(context).growth.take_room(size, true), kNoRoom);
  });
}

PassResult inline_single_calls(const Function& fn, PassContext& context) {
  unsigned size = estimated_size(fn);
  return inline_calls(fn, context, [&](const Inst&, const Function& callee, double) {
    if (Knowledge::of(context).growth.calls(callee.symbol).sites != 1)
      return "it is called from more than one place";
    if (!can_go(callee, context)) return "its address is taken, or it is visible outside";
    if (has_assembly(callee)) return kHasAssembly;
    if (context.options.leaf_inline_cap && is_over_cap(callee, context)) return kOverCap;
    const unsigned added = estimated_size(callee);
    if (size + added > kLargestCaller) return "the caller would be too large";
    size += added;
    return Objection{};
  });
}

}  // namespace xcc
