#include "verifier/module/symbol_changes.h"

#include <fmt/core.h>

#include <set>

#include "semantics/ir/check.h"
#include "semantics/ir/handlers.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {
namespace {

using Kind = witness::SymbolChange::Kind;

// What the parts of a module that stay do with each symbol.
struct Uses {
  std::set<SymbolId> named, given_away, written;

  void add_data(const Symbol& symbol) {
    for (const Relocation& relocation : symbol.relocations) {
      named.insert(relocation.target);
      given_away.insert(relocation.target);
    }
  }

  void add_code(const ir::Function& fn) {
    const ir::Cfg cfg(fn);
    const auto objects = ir::pointer_objects(fn, cfg);
    for (const SymbolId object : ir::revealed_objects(fn, cfg, objects)) given_away.insert(object);
    named.insert(fn.locals.begin(), fn.locals.end());
    const auto use = [&](ir::ValueId id) { named.insert(fn[id].symbol); };
    for (const ir::BlockId block : cfg.order()) {
      for (const ir::ValueId id : fn[block].insts) {
        const ir::Inst& inst = fn[id];
        use(id);
        for (const ir::ValueId operand : inst.operands) use(operand);
        if (ir::is_access(inst.op) && (inst.op == ir::Op::store || inst.is_volatile))
          written.insert(objects[inst.pointer()]);
      }
      ir::for_each_operand(fn[block].terminator, use);
    }
  }
};

const char* find_obstacle(const ir::Module& module, const Uses& uses,
                          const witness::SymbolChange& change) {
  const SymbolId id = change.symbol;
  const Symbol& symbol = module.symbols[id];
  if (ir::is_used_outside(module, id)) return "code outside the module can name it";
  if (symbol.is_placed()) return "the source says where it lies";
  if (symbol.assembled && change.kind != Kind::remove) return "it is assembly";
  switch (change.kind) {
    case Kind::remove:
      return uses.named.contains(id) ? "something that stays names it" : nullptr;
    case Kind::make_private:
      return uses.given_away.contains(id) ? "its address gets away" : nullptr;
    case Kind::make_constant:
      if (symbol.kind != Symbol::Kind::global || !symbol.is_defined)
        return "it is not a global of this module";
      return (symbol.is_exposed && uses.given_away.contains(id)) || uses.written.contains(id)
                 ? "it may be written"
                 : nullptr;
  }
  return "there is no such change";
}

}  // namespace

void check_symbol_changes(const ir::Module& module,
                          const std::vector<witness::SymbolChange>& changes) {
  std::set<SymbolId> removed;
  for (const auto& change : changes) {
    if (!module.symbols.contains(change.symbol)) throw Failure{"there is no such symbol"};
    if (change.kind == Kind::remove) removed.insert(change.symbol);
  }
  Uses uses;
  for (const SymbolId id : module.symbols.ids()) {
    if (removed.contains(id)) continue;
    uses.add_data(module.symbols[id]);
    if (module.functions.contains(id)) uses.add_code(module.functions.at(id));
  }
  for (const auto& change : changes) {
    if (const char* obstacle = find_obstacle(module, uses, change)) {
      throw Failure{
          fmt::format("@{} must stay as it is: {}", module.symbols[change.symbol].name, obstacle)};
    }
  }
}

// What is placed is linked though nothing names it, and the runtime's names have a meaning.
std::optional<std::string> find_wrong_addition(const SymbolTable& symbols, size_t first) {
  if (first == symbols.size()) return std::nullopt;
  for (SymbolId id(first); symbols.contains(id); ++id.index) {
    const Symbol& symbol = symbols[id];
    if (symbol.is_placed() || !symbol.is_defined ||
        (symbol.kind != Symbol::Kind::local && symbol.name.starts_with("__xcc_")))
      return fmt::format("@{} is no plain table or local", symbol.name);
  }
  return ir::find_fault(ir::Module{.symbols = symbols});
}

}  // namespace xcc::verifier
