// Parts a recursive function into the tests that end the recursion and the rest, and marks the
// tests for inlining. About half the calls of a tree walk are then never made.
//
//     walk(n) { if (!n) return; ...; walk(n->left); }
//                              =>     rest(n) { ...; if (n->left) rest(n->left); }
//
// Sound because the rest runs as before, on the values that it is passed. Runs once leaves have
// been inlined, and before loop-tail-calls, which would put the tests in a loop.
#include <algorithm>

#include "compiler/analysis/liveness.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/calls/passes.h"
#include "compiler/passes/editing/growth.h"
#include "semantics/ir/check.h"
#include "semantics/witness/reshaping.h"

namespace xcc {

using namespace ir;
using witness::Parting;

namespace {

// In estimated instructions, and in bytes of arguments beyond the function's own.
constexpr unsigned kLargestGuard = 60, kMostExtraBytes = 2;

// The last block that every call, and every use of a local, comes after.
BlockId start_of_work(const Module& module, const Function& fn, const Cfg& cfg) {
  BlockId start;
  for (const BlockId block : cfg.order()) {
    bool is_work = false;
    for_each_mention(fn, {block}, [&](const Inst& inst) {
      is_work |= is_call(inst.op) ||
                 (inst.symbol && module.symbols[inst.symbol].kind == Symbol::Kind::local);
    });
    if (!is_work) continue;
    if (!start) start = block;
    while (!cfg.dominates(start, block)) start = cfg.dominator(start);
  }
  return start;
}

// None unless the function can return without entering `rest`.
std::optional<unsigned> size_of_guard(const Function& fn, const Cfg& cfg, BlockId rest) {
  unsigned size = 0;
  bool returns = false;
  for (const BlockId block : cfg.order()) {
    if (cfg.dominates(rest, block)) continue;
    size += estimated_size(fn, block);
    returns |= fn[block].terminator.kind == Terminator::Kind::return_;
  }
  return returns ? std::optional(size) : std::nullopt;
}

bool can_pass(const Module& module, const Function& fn, const Cfg& cfg,
              const std::vector<ValueId>& values) {
  const auto objects = pointer_objects(fn, cfg);
  int extra = 0;
  for (const ValueId id : fn[kEntry].parameters) extra -= static_cast<int>(fn[id].type.bytes());
  for (const ValueId id : values) {
    if (fn[id].type == kI1 || (objects[id] && !module.symbols[objects[id]].is_exposed))
      return false;
    extra += static_cast<int>(fn[id].type.bytes());
  }
  return extra <= static_cast<int>(kMostExtraBytes);
}

bool has_deep_recursion(const Function& fn) {
  const auto is_own_call = [&](const Inst& inst) {
    return inst.op == Op::call && inst.symbol == fn.symbol;
  };
  ptrdiff_t calls = std::ranges::count_if(fn.values, is_own_call);
  for (const BlockId block : fn.blocks.ids()) calls -= witness::ends_in_own_call(fn, block) ? 1 : 0;
  return calls > 0;
}

// Whether all loops lie in what the block dominates.
bool is_final(const Function& fn, const Cfg& cfg, BlockId rest) {
  return std::ranges::all_of(cfg.order(), [&](BlockId block) {
    return std::ranges::all_of(fn[block].terminator.edges, [&](const Edge& edge) {
      return cfg.rank(edge.target) > cfg.rank(block) ||
             (cfg.dominates(rest, edge.target) && cfg.dominates(edge.target, block));
    });
  });
}

}  // namespace

witness::Reshaping split_guards(const Module& module, const Options& options) {
  // How far up from the work the border is sought.
  constexpr unsigned kMostTries = 4;
  Parting step;
  std::optional<Growth> growth;
  for (const auto& [symbol, fn] : module.functions) {
    if (!has_deep_recursion(fn) || fn.never_inline || fn.always_inline ||
        fn.kind != Function::Kind::ordinary || module.symbols[symbol].is_placed() ||
        has_operation(fn, Op::inline_asm))
      continue;
    const Cfg cfg(fn);
    const Liveness liveness(fn, cfg);
    BlockId rest = start_of_work(module, fn, cfg);
    for (unsigned tries = 0; tries < kMostTries && rest != kEntry; ++tries) {
      std::vector<ValueId> passed = fn[rest].parameters;
      passed.insert(passed.end(), liveness.live_in(rest).begin(), liveness.live_in(rest).end());
      const auto size = size_of_guard(fn, cfg, rest);
      if (size && *size <= kLargestGuard && is_final(fn, cfg, rest) &&
          can_pass(module, fn, cfg, passed)) {
        if (!growth) growth.emplace(module, options);
        if (growth->take_room(size_t{*size} * growth->calls(symbol).sites, true))
          step.borders[symbol] = {rest, liveness.live_in(rest)};
        break;
      }
      rest = cfg.dominator(rest);
    }
  }
  if (step.borders.empty()) return {};
  return {std::move(step)};
}

}  // namespace xcc
