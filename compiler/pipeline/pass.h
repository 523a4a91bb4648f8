// The kinds of pass. None can change code without saying why the change is right.
#pragma once

#include <any>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/pipeline/options.h"
#include "semantics/witness/witness.h"

namespace xcc {

struct Target;

namespace witness {
struct Reshaping;
}  // namespace witness

template <class Function>
struct Rewrite {
  Function function;
  witness::Witness witness;
};

// No check would see a change to the module, so a pass can only add locals and tables to it.
class PassContext {
 public:
  PassContext(ir::Module& whole, const Options& chosen)
      : module(whole), options(chosen), symbols_(whole.symbols) {}

  SymbolId add_local(Symbol local) {
    local.kind = Symbol::Kind::local;
    return symbols_.add(std::move(local));
  }

  // A private constant global.
  SymbolId add_table(Symbol table) {
    table.kind = Symbol::Kind::global;
    table.is_constant = true;
    table.is_exposed = table.is_external = false;
    return symbols_.add(std::move(table));
  }

  const ir::Module& module;  // as it was before the step
  const Options& options;
  const Target* target = nullptr;  // none for code that is not linked
  std::any cache;  // for the pass to use; it lasts while the pass runs over all functions

 private:
  SymbolTable& symbols_;
};

// Each returns nothing if it finds nothing to do. The runner compacts a function after a step.
using FunctionPass = std::optional<Rewrite<ir::Function>> (*)(const ir::Function&, PassContext&);
using MachinePass = std::optional<Rewrite<mir::Function>> (*)(const mir::Function&,
                                                              const mir::Program&, const Options&);
using SymbolPass = std::vector<witness::SymbolChange> (*)(const ir::Module&);
using ModulePass = witness::Reshaping (*)(const ir::Module&, const Options&);
// The linker does it once addresses are known, and the check of the image proves it.
struct LinkerPass {};

struct Pass {
  std::string_view name;
  Level level;  // the lowest at which it runs
  std::variant<FunctionPass, MachinePass, SymbolPass, ModulePass, LinkerPass> run;
  std::string_view summary;
  // It spends bytes to save cycles, so it is left out at -Os and when memory is short.
  bool grows_code = false;
};

}  // namespace xcc
