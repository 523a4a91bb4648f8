// Joins translation units, and the library routines that they need, into one program.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/linking/calls.h"
#include "compiler/frontend/linking/library.h"
#include "compiler/frontend/linking/long_jumps.h"
#include "compiler/frontend/lowering/unique_names.h"
#include "semantics/support/error.h"

namespace xcc {
namespace {

class ModuleLinker {
 public:
  void add(ir::Module unit) {
    const uint32_t first_file = program_.files.size();
    const size_t first_asm = program_.asm_blocks.size();
    std::ranges::move(unit.files, std::back_inserter(program_.files));
    std::ranges::move(unit.asm_blocks, std::back_inserter(program_.asm_blocks));
    const auto move_line = [&](SourceLine& line) { line.file += line.line == 0 ? 0 : first_file; };

    const IdVector<SymbolId, SymbolId> ids = assign_ids(unit);
    for (const SymbolId id : unit.symbols.ids()) {
      if (!ids[id]) continue;
      Symbol& symbol = unit.symbols[id];
      move_line(symbol.line);
      for (Relocation& relocation : symbol.relocations) relocation.target = ids[relocation.target];
      merge(program_.symbols[ids[id]], std::move(symbol));
    }
    for (auto& [id, fn] : unit.functions) {
      fn.symbol = ids[id];
      for (SymbolId& local : fn.locals) local = ids[local];
      for (ir::Block& block : fn.blocks) move_line(block.terminator.line);
      for (ir::Inst& inst : fn.values) {
        move_line(inst.line);
        if (inst.symbol) inst.symbol = ids[inst.symbol];
        if (inst.op == ir::Op::inline_asm) inst.imm += first_asm;
      }
      ir::compact(fn);  // which also files the constants under their new symbols
      program_.functions.emplace(fn.symbol, std::move(fn));
    }
  }

  ir::Module finish() && {
    library_.fit_to(program_);
    choose_entry();
    // The table grows as routines bring in others.
    for (size_t i = 0; i < program_.symbols.size(); ++i) resolve(SymbolId(i));
    if (!errors_.empty()) throw InputError(errors_);
    c::reconcile_calls(program_);
    c::lower_long_jumps(program_);
    make_names_unique();
    return std::move(program_);
  }

 private:
  // A declaration that no code or data names gets no id.
  IdVector<SymbolId, SymbolId> assign_ids(const ir::Module& unit) {
    IdVector<SymbolId, bool> is_named(unit.symbols.size());
    for (const Symbol& symbol : unit.symbols) {
      for (const Relocation& relocation : symbol.relocations) is_named[relocation.target] = true;
    }
    for (const auto& entry : unit.functions) {
      for (const ir::Inst& inst : entry.second.values) {
        if (inst.symbol) is_named[inst.symbol] = true;
      }
    }
    IdVector<SymbolId, SymbolId> ids(unit.symbols.size());
    for (const SymbolId id : unit.symbols.ids()) {
      const Symbol& symbol = unit.symbols[id];
      if (!symbol.is_defined && !is_named[id]) continue;
      SymbolId& merged =
          symbol.is_external || !symbol.is_defined ? externals_[symbol.name] : ids[id];
      if (!merged) {
        merged = program_.symbols.add({.kind = Symbol::Kind::removed, .is_defined = false});
      }
      ids[id] = merged;
    }
    return ids;
  }

  void merge(Symbol& merged, Symbol symbol) {
    const bool is_first = merged.kind == Symbol::Kind::removed;
    if (merged.is_defined && symbol.is_defined) {
      clash(symbol, "is defined more than once", merged);
    } else if (!is_first && merged.kind != symbol.kind) {
      clash(symbol, "is declared both as a function and as an object", merged);
    }
    const bool is_exposed = merged.is_exposed || symbol.is_exposed;
    if (is_first || symbol.is_defined) merged = std::move(symbol);
    merged.is_exposed = is_exposed;
  }

  std::string place(SourceLine line) const {
    if (line.line == 0 || line.file >= program_.files.size()) return "xcc";
    return fmt::format("{}:{}", program_.files[line.file], line.line);
  }

  void clash(const Symbol& symbol, std::string_view problem, const Symbol& other) {
    errors_ += fmt::format("{}: error: '{}' {}\n{}: note: the other one is here\n",
                           place(symbol.line), symbol.name, problem, place(other.line));
  }

  bool add_from_library(const std::string& name) {
    std::optional<ir::Module> definition = library_.definition_of(name);
    if (definition) add(std::move(*definition));
    return definition.has_value();
  }

  void resolve(SymbolId id) {
    if (program_.symbols[id].is_defined) return;
    const Symbol symbol = program_.symbols[id];
    if (symbol.name.starts_with("__xcc_") || add_from_library(symbol.name)) return;
    errors_ +=
        fmt::format("{}: error: undefined reference to '{}'\n", place(symbol.line), symbol.name);
  }

  // The library's __start calls any `main` but `int main(void)`, and then atexit's handlers.
  void choose_entry() {
    const auto main = program_.functions.find(externals_["main"]);
    if (main == program_.functions.end()) {
      throw InputError(errors_ + "xcc: error: the program has no function 'main'");
    }
    program_.entry = main->first;
    const bool takes_nothing = main->second[ir::kEntry].parameters.empty();
    if (main->second.result == ir::kI16 && takes_nothing && !externals_.contains("atexit")) return;
    const std::string start = takes_nothing ? "__start" : "__start_with_arguments";
    add_from_library(start);
    program_.entry = externals_.at(start);
  }

  void make_names_unique() {
    c::UniqueNames names;
    for (const bool externals : {true, false}) {
      for (Symbol& symbol : program_.symbols) {
        if ((symbol.is_external || !symbol.is_defined) == externals) {
          symbol.name = names.claim(symbol.name);
        }
      }
    }
  }

  ir::Module program_;
  c::Library library_;
  std::map<std::string, SymbolId> externals_;
  std::string errors_;
};

}  // namespace

ir::Module link_modules(std::vector<ir::Module> units) {
  if (units.size() == 1 && units[0].entry) return std::move(units[0]);
  ModuleLinker linker;
  for (ir::Module& unit : units) linker.add(std::move(unit));
  return std::move(linker).finish();
}

}  // namespace xcc
