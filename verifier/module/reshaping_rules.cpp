#include "verifier/module/reshaping_rules.h"

#include <algorithm>

#include "semantics/ir/check.h"
#include "semantics/ir/handlers.h"
#include "verifier/module/summaries.h"

namespace xcc::verifier {

using namespace ir;
using namespace witness;

void require_private(const Module& module, SymbolId id) {
  require(module.symbols.contains(id), "there is no such symbol");
  const Symbol& symbol = module.symbols[id];
  if (is_used_outside(module, id) || symbol.is_exposed || !symbol.is_defined || symbol.is_placed())
    throw Failure{"code that we cannot see may use @" + symbol.name};
}

static const Function& ordinary_function(const Module& module, SymbolId symbol) {
  const auto found = module.functions.find(symbol);
  require(found != module.functions.end() && found->second.kind == Function::Kind::ordinary,
          "it is no ordinary function");
  return found->second;
}

static const Function& copiable_function(const Module& module, SymbolId symbol) {
  const Function& fn = ordinary_function(module, symbol);
  require(!module.symbols[symbol].is_placed(), "the source says where it lies");
  require(std::ranges::count(fn.values, Op::inline_asm, &Inst::op) == 0,
          "assembly must not exist twice");
  return fn;
}

static void check_cloning(const Module& module, const Cloning& step) {
  for (const Cloning::Clone& clone : step.clones) {
    copiable_function(module, clone.original);
    // An earlier clone may have taken the call, but behaves as the original.
    const auto require_call = [&](SymbolId caller, ValueId id) {
      const auto fn = module.functions.find(caller);
      require(fn != module.functions.end() && fn->second.values.contains(id) &&
                  fn->second[id].op == Op::call && fn->second[id].symbol == clone.original,
              "a copy takes what is no call of its original");
    };
    for (const auto& [caller, call] : clone.calls) require_call(caller, call);
    for (const ValueId call : clone.own_calls) require_call(clone.original, call);
  }
}

static void check_looping(const Module& module, const Looping& step) {
  for (const auto& [symbol, blocks] : step.blocks) {
    const Function& fn = ordinary_function(module, symbol);
    for (const SymbolId local : fn.locals)
      require(!module.symbols[local].is_exposed, "a call may use a local of its caller");
    require(std::ranges::adjacent_find(blocks, std::greater_equal{}) == blocks.end(),
            "the blocks are not in order");
    for (const BlockId block : blocks)
      require(ends_in_own_call(fn, block), "the function does more after the call");
  }
}

// That both parts are well formed shows that the first names no local.
static void check_parting(const Module& module, const Parting& step) {
  for (const auto& [symbol, border] : step.borders) {
    const Function& fn = copiable_function(module, symbol);
    const Cfg cfg(fn);
    require(cfg.is_reachable(border.block) && border.block != kEntry, "there is no such border");
    const auto is_passed = [&, &passed = border.passed](ValueId id) {
      return is_constant(fn[id].op) || std::ranges::count(passed, id) != 0;
    };
    for (const ValueId id : border.passed)
      require(fn.values.contains(id) && cfg.block_of(id), "what is passed is no value");
    Function rest = fn;
    rest[kEntry].terminator = {.kind = Terminator::Kind::jump, .edges = {{border.block}}};
    std::set<ValueId> defined;
    const auto use = [&](ValueId id) {
      require(is_passed(id) || defined.contains(id), "the rest lacks a value");
    };
    for (const BlockId block : reverse_postorder(rest)) {
      if (block == kEntry) continue;
      defined.insert(fn[block].parameters.begin(), fn[block].parameters.end());
      for (const ValueId id : fn[block].insts) {
        std::ranges::for_each(fn[id].operands, use);
        defined.insert(id);
      }
      for_each_operand(fn[block].terminator, use);
    }
    for (const ValueId id : border.passed)
      require(!defined.contains(id), "the rest redefines a value");
  }
}

static void check_globalising(const Module& module, const Globalising& step) {
  const Summaries summaries(module, [](uint16_t) { return false; });
  std::set<SymbolId> turned;
  for (const auto& [symbol, locals] : step.locals) {
    const Function& fn = ordinary_function(module, symbol);
    require(module.entry && !summaries.is_recursive(symbol), "two runs may need the local at once");
    for (const auto& [other, above] : module.functions) {
      require(above.kind == Function::Kind::ordinary || !summaries.can_reenter(symbol, other),
              "a handler may need the local too");
    }
    for (const SymbolId local : locals) {
      require(std::ranges::count(fn.locals, local) == 1, "the function has no such local");
      require(turned.insert(local).second, "two functions would share the local");
      require(!module.symbols[local].is_constant, "the global could not be written");
    }
  }
}

void check_reshaping(const Module& module, const Reshaping& step, const Prove& prove) {
  if (const auto* change = std::get_if<Splitting>(&step.change))
    check_splitting(module, *change, prove);
  if (const auto* change = std::get_if<Narrowing>(&step.change))
    check_narrowing(module, *change, prove);
  if (const auto* change = std::get_if<Cloning>(&step.change)) check_cloning(module, *change);
  if (const auto* change = std::get_if<Looping>(&step.change)) check_looping(module, *change);
  if (const auto* change = std::get_if<Globalising>(&step.change))
    check_globalising(module, *change);
  if (const auto* change = std::get_if<Parting>(&step.change)) check_parting(module, *change);
  if (const auto* change = std::get_if<ZeroPaging>(&step.change)) {
    for (const SymbolId global : change->globals) {
      require_private(module, global);
      require(module.symbols[global].kind == Symbol::Kind::global, "it is no global");
    }
  }
  Module after = module;
  witness::apply(step, after);
  if (const auto fault = find_fault(after)) throw Failure{"the result is malformed " + *fault};
}

}  // namespace xcc::verifier
