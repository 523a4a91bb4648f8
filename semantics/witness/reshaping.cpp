#include "semantics/witness/reshaping.h"

#include <fmt/core.h>

#include <algorithm>

namespace xcc::witness {

using namespace ir;

static SymbolId add_copy(SymbolTable& symbols, SymbolId original) {
  Symbol copy = symbols[original];
  copy.name = fmt::format("{}.copy{}", copy.name, symbols.size());
  copy.is_external = false;
  copy.is_exposed &= copy.kind != Symbol::Kind::function;
  return symbols.add(std::move(copy));
}

static void apply(const Cloning& cloning, Module& module) {
  for (const Cloning::Clone& clone : cloning.clones) {
    Function copy = module.functions.at(clone.original);
    copy.symbol = add_copy(module.symbols, clone.original);
    std::map<SymbolId, SymbolId> renamed;
    for (SymbolId& local : copy.locals) {
      const SymbolId own = add_copy(module.symbols, local);
      renamed[std::exchange(local, own)] = own;
    }
    for (Inst& inst : copy.values) {
      if (renamed.contains(inst.symbol)) inst.symbol = renamed.at(inst.symbol);
    }
    for (const ValueId call : clone.own_calls) copy[call].symbol = copy.symbol;
    for (const auto& [caller, call] : clone.calls)
      module.functions.at(caller)[call].symbol = copy.symbol;
    compact(module.functions[copy.symbol] = copy);
  }
}

bool ends_in_own_call(const Function& fn, BlockId block) {
  if (!fn.blocks.contains(block) || fn[block].insts.empty()) return false;
  const ValueId call = fn[block].insts.back();
  if (fn[call].op != Op::call || fn[call].symbol != fn.symbol) return false;
  ValueId result = fn.result == kVoid ? ValueId{} : call;
  // An `if` leads through a few empty blocks to the return.
  constexpr unsigned kMostJumps = 8;
  for (unsigned jumps = 0; jumps < kMostJumps; ++jumps) {
    const Terminator& end = fn[block].terminator;
    if (end.kind == Terminator::Kind::return_) return end.value == result;
    if (end.kind != Terminator::Kind::jump) return false;
    const auto& [next, arguments] = end.edges[0];
    if (!fn[next].insts.empty()) return false;
    if (result) {
      const auto passed = std::ranges::find(arguments, result);
      if (passed == arguments.end()) return false;
      result = fn[next].parameters[passed - arguments.begin()];
    }
    block = next;
  }
  return false;
}

static Terminator jump(BlockId target, std::vector<ValueId> arguments, SourceLine line) {
  return {.kind = Terminator::Kind::jump, .edges = {{target, std::move(arguments)}}, .line = line};
}

static void apply(const Looping& looping, Module& module) {
  for (const auto& [symbol, blocks] : looping.blocks) {
    Function& fn = module.functions.at(symbol);
    const BlockId start(fn.blocks.size());
    for (const BlockId block : blocks) {
      const Inst& call = fn[fn[block].insts.back()];
      fn[block].terminator = jump(start, call.operands, call.line);
      fn[block].insts.pop_back();
    }
    fn.blocks.add(std::exchange(fn[kEntry], {}));
    for (const ValueId parameter : fn[start].parameters)
      fn.add_parameter(kEntry, fn[parameter].type);
    fn[kEntry].terminator = jump(start, fn[kEntry].parameters, {});
    compact(fn);
  }
}

// The function entered at the border. What is passed keeps its ids, as parameters.
static Function rest_of(Function fn, const Parting::Border& border) {
  fn[kEntry] = {};
  for (const ValueId id : std::vector(fn[border.block].parameters))
    fn.add_parameter(kEntry, fn[id].type);
  fn[kEntry].terminator = jump(border.block, fn[kEntry].parameters, {});
  for (const ValueId id : border.passed) {
    fn[id] = {.op = Op::parameter, .type = fn[id].type};
    fn[kEntry].parameters.push_back(id);
  }
  return fn;
}

static void apply(const Parting& parting, Module& module) {
  for (const auto& [symbol, border] : parting.borders) {
    Function& fn = module.functions.at(symbol);
    Function rest = rest_of(fn, border);
    rest.symbol = add_copy(module.symbols, symbol);

    Inst call{Op::call, fn.result, fn[border.block].parameters, 0, rest.symbol};
    call.operands.insert(call.operands.end(), border.passed.begin(), border.passed.end());
    fn[border.block].insts.clear();
    const ValueId result = fn.append(border.block, std::move(call));
    fn[border.block].terminator = {.kind = Terminator::Kind::return_,
                                   .value = fn.result == kVoid ? ValueId{} : result};
    fn.locals.clear();
    fn.always_inline = true;
    compact(fn);
    compact(module.functions[rest.symbol] = rest);
  }
}

static void apply(const Globalising& globalising, Module& module) {
  for (const auto& [function, locals] : globalising.locals) {
    for (const SymbolId local : locals) {
      std::erase(module.functions.at(function).locals, local);
      module.symbols[local].kind = Symbol::Kind::global;
    }
  }
}

static void apply(const ZeroPaging& zero_paging, Module& module) {
  for (const SymbolId global : zero_paging.globals) module.symbols[global].in_zero_page = true;
}

std::set<SymbolId> functions_of(const Reshaping& reshaping) {
  std::set<SymbolId> functions;
  const auto add_keys = [&](const auto& pairs) {
    for (const auto& pair : pairs) functions.insert(pair.first);
  };
  if (const auto* step = std::get_if<Splitting>(&reshaping.change)) add_keys(step->revisions);
  if (const auto* step = std::get_if<Narrowing>(&reshaping.change)) add_keys(step->revisions);
  if (const auto* step = std::get_if<Parting>(&reshaping.change)) add_keys(step->borders);
  if (const auto* step = std::get_if<Globalising>(&reshaping.change)) add_keys(step->locals);
  if (const auto* step = std::get_if<Looping>(&reshaping.change)) add_keys(step->blocks);
  if (const auto* step = std::get_if<Cloning>(&reshaping.change)) {
    for (const Cloning::Clone& clone : step->clones) add_keys(clone.calls);
  }
  return functions;
}

static void apply(std::monostate /*nothing*/, Module& /*module*/) {}

void apply(Reshaping reshaping, Module& module) {
  std::visit([&](auto& change) { witness::apply(std::move(change), module); }, reshaping.change);
}

}  // namespace xcc::witness
