// The kinds of pass. None can change code without saying why the change is right.
#pragma once

#include <any>
#include <optional>
#include <string_view>
#include <type_traits>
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

  // Under -flocal, a function's optimisation may use only what its own source file defines.
  bool may_look_into(const ir::Function& fn, SymbolId symbol) const {
    return !options.is_local || !symbols_[symbol].is_external ||
           symbols_[symbol].unit == symbols_[fn.symbol].unit;
  }

  // What the pass works out once for all functions. A pass can keep only one type of thing.
  template <class T, class Make>
  T& cached(Make make) {
    if (!cache_.has_value()) cache_ = T(make());
    return std::any_cast<T&>(cache_);
  }

  const ir::Module& module;  // as it was before the step
  const Options& options;
  const Target* target = nullptr;  // none for code that is not linked

 private:
  SymbolTable& symbols_;
  std::any cache_;
};

// Each returns nothing if it finds nothing to do. The runner compacts a function after a step.
using FunctionPass = std::optional<Rewrite<ir::Function>> (*)(const ir::Function&, PassContext&);
using MachinePass = std::optional<Rewrite<mir::Function>> (*)(const mir::Function&,
                                                              const mir::Program&, const Options&);
using SymbolPass = std::vector<witness::SymbolChange> (*)(const ir::Module&);
using ModulePass = witness::Reshaping (*)(const ir::Module&, const Options&);
// The linker does it once addresses are known, and the check of the image proves it.
struct LinkerPass {};

// To declare a pass by its name alone.
using FunctionPassBody = std::remove_pointer_t<FunctionPass>;
using SymbolPassBody = std::remove_pointer_t<SymbolPass>;
using ModulePassBody = std::remove_pointer_t<ModulePass>;

struct Pass {
  std::string_view name;
  Level level;  // the lowest at which it runs
  std::variant<FunctionPass, MachinePass, SymbolPass, ModulePass, LinkerPass> run;
  std::string_view summary;
  // It spends bytes to save cycles, so it is left out at -Os and when memory is short.
  bool grows_code = false;
};

}  // namespace xcc
