// Lowers a translation unit, starting from its external definitions and following what they name.
#pragma once

#include "compiler/frontend/ast/ast.h"
#include "compiler/frontend/lowering/description.h"
#include "compiler/frontend/lowering/unique_names.h"
#include "compiler/frontend/source/diagnostics.h"

namespace xcc::c {

// A record is handled by its address.
ir::Type ir_type(const Type& type);

void apply(const Placement& placement, Symbol& symbol);

// Marks the objects whose addresses get away from the function.
void expose_objects(const ir::Function& fn, SymbolTable& symbols);

class ModuleBuilder {
 public:
  ModuleBuilder(Diagnostics& reporter, bool describes_symbols) : diagnostics(reporter) {
    if (describes_symbols) describer.emplace();
  }

  ir::Module lower(const Unit& unit) &&;

  // The symbol of a static object or a function, whose definition will be emitted too.
  SymbolId symbol_of(const Entity& entity, Location use);
  SymbolId library_routine(const std::string& name, SourceLine use);
  // A constant object with these contents, which must all be static values.
  SymbolId add_template(const std::string& name, const Initialiser& items, uint32_t size);
  SymbolId add(Symbol symbol);

  SourceLine line_of(Location where);

  ir::Module module;
  Diagnostics& diagnostics;
  std::optional<Describer> describer;

 private:
  void define(const Entity& entity, SymbolId id);
  void fill(SymbolId id, const Initialiser& items);

  UniqueNames names_;
  // The one entity that stands for each name with linkage.
  std::unordered_map<std::string_view, const Entity*> linked_;
  std::unordered_map<const Entity*, SymbolId> symbols_;
  std::unordered_map<std::string, SymbolId> routines_;
  std::unordered_map<std::string_view, uint32_t> files_;
  std::deque<const Entity*> waiting_;
};

}  // namespace xcc::c
