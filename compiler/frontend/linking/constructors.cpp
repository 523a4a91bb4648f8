#include "compiler/frontend/linking/constructors.h"

#include <algorithm>

#include "compiler/frontend/lowering/emitter.h"

namespace xcc::c {

// Lowest priority first, and then in the order of linking.
static std::vector<SymbolId> in_order(const ir::Module& program, uint16_t LinkRequests::* member) {
  const auto priority = [&](SymbolId id) { return program.symbols[id].requests.*member; };
  std::vector<SymbolId> found;
  for (const auto& entry : program.functions) {
    if (priority(entry.first) != 0) found.push_back(entry.first);
  }
  std::ranges::sort(found, {}, [&](SymbolId id) { return std::pair(priority(id), id.index); });
  return found;
}

static SymbolId add_caller(ir::Module& program, std::string name,
                           const std::vector<SymbolId>& callees) {
  ir::Function fn{
      .symbol = program.symbols.add(
          {.name = std::move(name), .kind = Symbol::Kind::function, .is_external = true})};
  Emitter out(fn);
  out.block = out.new_block();
  for (const SymbolId callee : callees) out.emit({.op = ir::Op::call, .symbol = callee});
  out.terminate({ir::Terminator::Kind::return_});
  return program.functions.emplace(fn.symbol, std::move(fn)).first->first;
}

std::vector<SymbolId> gather_constructors(ir::Module& program) {
  const std::vector<SymbolId> before = in_order(program, &LinkRequests::constructor);
  std::vector<SymbolId> after = in_order(program, &LinkRequests::destructor), callers;
  std::ranges::reverse(after);
  if (!before.empty()) callers.push_back(add_caller(program, "__run_constructors", before));
  if (!after.empty()) callers.push_back(add_caller(program, "__run_destructors", after));
  return callers;
}

}  // namespace xcc::c
