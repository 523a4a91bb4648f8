// Joins translation units, and the library routines that they need, into one program.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/frontend/frontend.h"
#include "compiler/frontend/linking/calls.h"
#include "compiler/frontend/linking/constructors.h"
#include "compiler/frontend/linking/labels.h"
#include "compiler/frontend/linking/library.h"
#include "compiler/frontend/lowering/unique_names.h"
#include "compiler/frontend/whole_program/callers.h"
#include "compiler/frontend/whole_program/long_jumps.h"
#include "compiler/frontend/whole_program/messages.h"
#include "compiler/frontend/whole_program/named_locals.h"
#include "compiler/frontend/whole_program/placement.h"
#include "semantics/ca65/module.h"
#include "semantics/ir/handlers.h"

namespace xcc {
namespace {

// Gives both what either says of the symbol's place. False if they disagree.
bool share_place(Symbol& a, Symbol& b) {
  if (a.is_placed() && b.is_placed() &&
      (a.fixed_address != b.fixed_address || a.section != b.section)) {
    return false;
  }
  a.fixed_address = b.fixed_address = std::max(a.fixed_address, b.fixed_address);
  a.section = b.section = std::max(a.section, b.section);
  a.in_zero_page = b.in_zero_page |= a.in_zero_page;
  a.prefers_zero_page = b.prefers_zero_page |= a.prefers_zero_page;
  return !a.in_zero_page || (a.section.empty() && a.fixed_address.value_or(0) <= UINT8_MAX);
}

// It only gives a name to memory, as a header does for a device, so any unit may define it.
bool only_names_address(const Symbol& symbol) {
  return symbol.kind == Symbol::Kind::global && symbol.fixed_address && symbol.data.empty() &&
         symbol.relocations.empty();
}

class ModuleLinker {
 public:
  ModuleLinker(const UnitSearch& search, const std::vector<MacroOption>& macros,
               const FrontendOptions& options)
      : search_(search), library_(macros), messages_(program_, options) {}

  void add(ir::Module unit, const std::string& origin = {}) {
    const uint32_t first_file = program_.files.size();
    const size_t first_asm = program_.asm_blocks.size();
    std::ranges::move(unit.files, std::back_inserter(program_.files));
    std::ranges::move(unit.asm_blocks, std::back_inserter(program_.asm_blocks));
    const auto move_line = [&](SourceLine& line) { line.file += line.line == 0 ? 0 : first_file; };

    settle_weak_definitions(unit);
    const IdVector<SymbolId, SymbolId> ids = assign_ids(unit);
    for (const SymbolId id : unit.symbols.ids()) {
      if (!ids[id]) continue;
      Symbol& symbol = unit.symbols[id];
      move_line(symbol.line);
      symbol.unit = unit_count_;
      for (Relocation& relocation : symbol.relocations) relocation.target = ids[relocation.target];
      merge(ids[id], std::move(symbol), origin);
    }
    for (auto& [id, fn] : unit.functions) {
      fn.symbol = ids[id];
      for (SymbolId& local : fn.locals) local = ids[local];
      for (ir::Block& block : fn.blocks) {
        move_line(block.terminator.line);
        if (block.must_unroll) move_line(*block.must_unroll);
      }
      for (ir::Inst& inst : fn.values) {
        move_line(inst.line);
        if (inst.symbol) inst.symbol = ids[inst.symbol];
        if (inst.op == ir::Op::inline_asm) inst.imm += first_asm;
      }
      ir::compact(fn);  // which also files the constants under their new symbols
      program_.functions.emplace(fn.symbol, std::move(fn));
    }
    ++unit_count_;
  }

  ir::Module finish() && {
    if (!is_defined("main")) add_from_archive("main");
    for (SymbolId id(0); program_.symbols.contains(id); ++id.index) {
      if (!program_.symbols[id].is_defined) add_from_archive(program_.symbols[id].name);
    }
    const std::vector<SymbolId> callers = c::gather_constructors(program_);
    for (const SymbolId id : callers) externals_[program_.symbols[id].name] = id;
    library_.fit_to(program_);
    choose_entry(!callers.empty() || externals_.contains("atexit"));
    // The table grows as routines bring in others.
    for (size_t i = 0; i < program_.symbols.size(); ++i) resolve(SymbolId(i));
    refuse_calls_of_handlers();
    check_sizes();
    c::check_calls(program_, messages_);
    messages_.flush();
    c::resolve_labels(program_);
    c::reconcile_calls(program_);
    c::lower_long_jumps(program_);
    c::fix_locals_for_assembly(program_);
    c::apply_placements(program_);
    make_names_unique();
    for (Symbol& symbol : program_.symbols) symbol.requests = {};
    return std::move(program_);
  }

 private:
  // What a unit says of an object that it does not define.
  struct Declaration {
    SymbolId id;
    uint32_t size = 0;
    SourceLine line;
  };

  // Leaves only a declaration.
  static void undefine(ir::Module& module, SymbolId id) {
    Symbol& symbol = module.symbols[id];
    symbol.is_defined = false;
    symbol.relocations.clear();
    if (const auto body = module.functions.extract(id)) {
      for (const SymbolId local : body.mapped().locals)
        module.symbols[local].kind = Symbol::Kind::removed;
    }
  }

  // A weak definition gives way to a strong one, and to an earlier weak one.
  void settle_weak_definitions(ir::Module& unit) {
    for (const SymbolId id : unit.symbols.ids()) {
      const Symbol& symbol = unit.symbols[id];
      if (!symbol.is_defined || !symbol.is_external || !is_defined(symbol.name)) continue;
      const SymbolId earlier = externals_.at(symbol.name);
      if (symbol.requests.is_weak) {
        undefine(unit, id);
      } else if (program_.symbols[earlier].requests.is_weak) {
        undefine(program_, earlier);
      }
    }
  }

  // A declaration that no code or data names gets no id.
  IdVector<SymbolId, SymbolId> assign_ids(const ir::Module& unit) {
    const IdVector<SymbolId, bool> is_named = c::mentioned_in(unit);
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

  // Assembly does not say whether a name is a function or an object.
  void merge(SymbolId id, Symbol symbol, const std::string& origin) {
    Symbol& merged = program_.symbols[id];
    const bool is_first = merged.kind == Symbol::Kind::removed;
    if (merged.is_defined && only_names_address(merged) && only_names_address(symbol) &&
        symbol.size <= merged.size) {
      symbol.is_defined = false;
    }
    // A weak definition that has given way is only a default, which can have any size.
    if (symbol.kind == Symbol::Kind::global && !symbol.is_defined && !symbol.assembled &&
        !symbol.requests.is_weak)
      declarations_.push_back({id, symbol.size, symbol.line});
    if (!share_place(merged, symbol)) {
      clash(symbol, origin, "is declared in two different places in memory", id);
    } else if (merged.is_defined && symbol.is_defined) {
      clash(symbol, origin, "is defined more than once", id);
    } else if (!is_first && merged.kind != symbol.kind && !merged.assembled && !symbol.assembled) {
      clash(symbol, origin, "is declared both as a function and as an object", id);
    }
    const bool is_exposed = merged.is_exposed || symbol.is_exposed;
    if (is_first || symbol.is_defined) {
      merged = std::move(symbol);
      origins_[id] = origin;
    }
    merged.is_exposed = is_exposed;
  }

  // The input file that a symbol came from, unless its line already says so.
  std::string where_from(const Symbol& symbol, const std::string& origin) const {
    const bool is_plain =
        origin.empty() || c::place_of(program_, symbol.line).starts_with(origin + ":");
    return is_plain ? "" : fmt::format(" (in {})", origin);
  }

  void clash(const Symbol& symbol, const std::string& origin, std::string_view problem,
             SymbolId with) {
    const Symbol& other = program_.symbols[with];
    messages_
        .error(symbol.line,
               fmt::format("'{}' {}{}", symbol.name, problem, where_from(symbol, origin)))
        .note(other.line, "the other one is here" + where_from(other, origins_[with]));
  }

  bool is_defined(const std::string& name) const {
    const auto found = externals_.find(name);
    return found != externals_.end() && found->second && program_.symbols[found->second].is_defined;
  }

  void add_from_archive(const std::string& name) {
    std::optional<NamedUnit> member = search_ ? search_(name) : std::nullopt;
    if (member) add(std::move(member->module), member->name);
  }

  bool add_from_library(const std::string& name) {
    std::optional<ir::Module> definition = library_.definition_of(name);
    if (definition) add(std::move(*definition));
    return definition.has_value();
  }

  void refuse_calls_of_handlers() {
    for (const auto& entry : program_.functions) {
      for (const ir::Inst& inst : entry.second.values) {
        if (inst.op != ir::Op::call || !ir::is_handler(program_, inst.symbol)) continue;
        messages_.error(inst.line, fmt::format("'{}' is an interrupt handler, and cannot be called",
                                               program_.symbols[inst.symbol].name));
      }
    }
  }

  // A declaration that does not give the size has size 1.
  void check_sizes() {
    for (const auto& [id, size, line] : declarations_) {
      const Symbol& object = program_.symbols[id];
      if (size == 1 || size == object.size || !object.is_defined || object.assembled ||
          object.is_placed() || object.kind != Symbol::Kind::global)
        continue;
      messages_
          .warning(c::Warning::type_mismatch, line,
                   fmt::format("'{}' is declared with {} bytes here, but it has {}", object.name,
                               size, object.size))
          .note(object.line, "it is defined here");
    }
  }

  void resolve(SymbolId id) {
    if (program_.symbols[id].is_defined || program_.symbols[id].fixed_address) return;
    const Symbol symbol = program_.symbols[id];
    if (symbol.name.starts_with("__xcc_") || add_from_library(symbol.name)) return;
    messages_.error(symbol.line, fmt::format("undefined reference to '{}'{}", symbol.name,
                                             where_from(symbol, origins_[id])));
    if (symbol.requests.is_weak) messages_.note({}, "a weak name still needs a definition");
    const bool is_hidden = symbol.name.starts_with(ca65::kHiddenPrefix);
    const std::string plain = symbol.name.substr(is_hidden ? ca65::kHiddenPrefix.size() : 0);
    if (is_defined(is_hidden ? plain : std::string(ca65::kHiddenPrefix) + plain)) {
      messages_.note({}, fmt::format("C's '{0}' is '_{0}' in assembly", plain));
    }
  }

  // The library's __start calls any `main` but `int main(void)`, and what runs around it.
  void choose_entry(bool has_more_to_run) {
    const auto main = program_.functions.find(externals_["main"]);
    const bool is_compiled = main != program_.functions.end();
    program_.entry = externals_["main"];
    if (!is_compiled && !(is_defined("main") && program_.symbols[program_.entry].assembled)) {
      messages_.error({}, "the program has no function 'main'").flush();
    }
    const bool takes_nothing = !is_compiled || main->second[ir::kEntry].parameters.empty();
    const bool gives_status = is_compiled && main->second.result == ir::kI16;
    if (gives_status && takes_nothing && !has_more_to_run) return;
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

  const UnitSearch& search_;
  ir::Module program_;
  std::map<SymbolId, std::string> origins_;
  c::Library library_;
  std::map<std::string, SymbolId> externals_;
  std::vector<Declaration> declarations_;
  c::Messages messages_;
  uint32_t unit_count_ = 0;
};

}  // namespace

ir::Module link_units(std::vector<NamedUnit> units, const UnitSearch& search,
                      const std::vector<MacroOption>& library_macros,
                      const FrontendOptions& options) {
  if (units.size() == 1 && units[0].module.entry) {
    c::apply_placements(units[0].module);
    return std::move(units[0].module);
  }
  ModuleLinker linker(search, library_macros, options);
  for (NamedUnit& unit : units) linker.add(std::move(unit.module), unit.name);
  return std::move(linker).finish();
}

ir::Module link_modules(std::vector<ir::Module> units) {
  std::vector<NamedUnit> named;
  named.reserve(units.size());
  for (ir::Module& unit : units) named.push_back({.module = std::move(unit)});
  return link_units(std::move(named), {});
}

}  // namespace xcc
