#include "compiler/equivalence/pairing/routines.h"

#include "compiler/frontend/linking/library.h"

namespace xcc::equivalence {

using Names = std::map<std::string, SymbolId>;

static void add_definition(ir::Module& module, Names& names, ir::Module part) {
  IdVector<SymbolId, SymbolId> images(part.symbols.size());
  const auto image_of = [&](SymbolId id) {
    const Symbol& symbol = part.symbols[id];
    SymbolId& image = symbol.is_external ? names[symbol.name] : images[id];
    if (!image) image = module.symbols.add(symbol);
    return image;
  };
  for (const SymbolId id : part.symbols.ids()) {
    Symbol symbol = part.symbols[id];
    if (!symbol.is_defined) continue;
    for (Relocation& pointer : symbol.relocations) pointer.target = image_of(pointer.target);
    const SymbolId image = image_of(id);
    symbol.is_external = false;
    symbol.is_exposed |= module.symbols[image].is_exposed;
    module.symbols[image] = std::move(symbol);
  }
  for (auto& [id, fn] : part.functions) {
    fn.symbol = image_of(id);
    for (SymbolId& local : fn.locals) local = image_of(local);
    for (ir::Block& block : fn.blocks) block.terminator.line = {};
    for (ir::Inst& inst : fn.values) {
      inst.line = {};
      if (inst.symbol) inst.symbol = image_of(inst.symbol);
    }
    ir::compact(fn);
    module.functions.emplace(fn.symbol, std::move(fn));
  }
}

std::set<std::string> add_routines(ir::Module& module) {
  Names names;
  for (const SymbolId id : module.symbols.ids()) {
    if (!module.symbols[id].is_defined) names[module.symbols[id].name] = id;
  }
  c::Library library;
  std::set<std::string> added;
  const size_t own = module.symbols.size();
  for (size_t next = 0; next < module.symbols.size(); ++next) {
    const Symbol symbol = module.symbols[SymbolId(next)];
    if (symbol.is_defined || (next < own && !symbol.name.starts_with("__"))) continue;
    if (auto part = library.definition_of(symbol.name)) {
      add_definition(module, names, std::move(*part));
      added.insert(symbol.name);
    }
  }
  return added;
}

}  // namespace xcc::equivalence
