// External symbols are one and the same on both sides. So are a static function or variable and its
// namesake, if type and initial data agree, and two constants with equal bytes. All else stays
// apart.
#include "compiler/equivalence/pairing/units.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/equivalence/pairing/routines.h"
#include "compiler/equivalence/pairing/slots.h"
#include "compiler/passes/passes.h"
#include "semantics/support/error.h"
#include "verifier/verifier.h"

namespace xcc::equivalence {
namespace {

using Kind = Symbol::Kind;

bool is_linked(const Symbol& symbol) {
  return symbol.kind != Kind::removed && (symbol.is_external || !symbol.is_defined);
}

std::vector<ir::Type> signature_of(const ir::Function& fn) {
  std::vector<ir::Type> types{fn.result};
  for (const ir::ValueId parameter : fn[ir::kEntry].parameters) types.push_back(fn[parameter].type);
  return types;
}

std::vector<uint8_t> bytes_of(const Symbol& symbol) {
  std::vector<uint8_t> bytes = symbol.data;
  bytes.resize(symbol.size);
  return bytes;
}

// A static variable is taken to hold anything when a function starts, unless nothing writes it.
void settle_attributes(ir::Module& module) {
  if (module.entry) module.symbols[std::exchange(module.entry, {})].is_external = true;
  for (Symbol& symbol : module.symbols) symbol.is_exposed |= is_linked(symbol);
  const auto changes = make_constant(module);
  if (verifier::Verifier().check(module, changes).verdict != verifier::Verdict::proved) return;
  for (const auto& change : changes) witness::apply(change, module);
}

class Joiner {
 public:
  Joiner(Both<ir::Module> modules, const Both<std::string>& paths)
      : before_(std::move(modules[kBefore])), after_(std::move(modules[kAfter])), paths_(paths) {}

  Units join() && {
    std::ranges::set_intersection(add_routines(before_), add_routines(after_),
                                  std::inserter(units_.routines, units_.routines.end()));
    images_.resize(after_.symbols.size());
    settle_attributes(before_);
    settle_attributes(after_);
    pair_namesakes();
    while (part_unlike_objects()) {
    }
    pair_equal_constants();
    require_definitions();
    move_symbols();
    for (auto& entry : after_.functions) move_body(std::move(entry.second));
    std::ranges::move(after_.files, std::back_inserter(before_.files));
    units_.bodies[kBefore] = std::exchange(before_.functions, {});
    units_.common = std::move(before_);
    return std::move(units_);
  }

 private:
  [[noreturn]] void refuse(const Symbol& symbol, std::string_view problem) const {
    throw InputError(fmt::format("cannot compare '{}' with '{}': '{}' {}", paths_[kBefore],
                                 paths_[kAfter], symbol.name, problem));
  }

  // Empty if the two can be one symbol.
  std::string find_mismatch(SymbolId old_id, SymbolId new_id) const {
    const Symbol &old = before_.symbols[old_id], &now = after_.symbols[new_id];
    if (old.kind != now.kind) return "is a function in one and an object in the other";
    if (old.is_defined != now.is_defined) return "is defined in only one of them";
    if (old.is_constant != now.is_constant) return "is const in only one of them";
    if (old.size != now.size)
      return fmt::format("has {} bytes in one and {} in the other", old.size, now.size);
    const auto old_body = before_.functions.find(old_id), new_body = after_.functions.find(new_id);
    const bool has_body = old_body != before_.functions.end();
    if (has_body != (new_body != after_.functions.end())) return "has a body in only one of them";
    if (has_body && signature_of(old_body->second) != signature_of(new_body->second))
      return "has other parameters or another result";
    return "";
  }

  void pair(SymbolId old_id, SymbolId new_id) {
    images_[new_id] = old_id;
    units_.shared.insert(old_id);
  }

  void pair_namesakes() {
    std::map<std::string_view, SymbolId> named;
    for (const SymbolId id : before_.symbols.ids()) {
      if (before_.symbols[id].kind == Kind::global || before_.symbols[id].kind == Kind::function)
        named[before_.symbols[id].name] = id;
    }
    for (const SymbolId id : after_.symbols.ids()) {
      const Symbol& symbol = after_.symbols[id];
      const auto old = named.find(symbol.name);
      if (old == named.end() || is_linked(before_.symbols[old->second]) != is_linked(symbol))
        continue;
      const std::string mismatch = find_mismatch(old->second, id);
      if (mismatch.empty()) pair(old->second, id);
      if (!mismatch.empty() && is_linked(symbol)) refuse(symbol, mismatch);
    }
  }

  bool start_alike(const Symbol& old, const Symbol& now) const {
    std::vector<Relocation> relocations = now.relocations;
    for (Relocation& relocation : relocations) relocation.target = images_[relocation.target];
    return old.size == now.size && bytes_of(old) == bytes_of(now) && old.relocations == relocations;
  }

  // Parting two objects can make those that point to them unlike too.
  bool part_unlike_objects() {
    bool has_parted = false;
    for (const SymbolId id : after_.symbols.ids()) {
      const Symbol& symbol = after_.symbols[id];
      if (!images_[id] || is_linked(symbol) || start_alike(before_.symbols[images_[id]], symbol))
        continue;
      units_.shared.erase(std::exchange(images_[id], {}));
      has_parted = true;
    }
    return has_parted;
  }

  void pair_equal_constants() {
    const auto is_own_constant = [](const Symbol& symbol) {
      return symbol.kind == Kind::global && symbol.is_constant && !is_linked(symbol);
    };
    for (const SymbolId id : after_.symbols.ids()) {
      if (images_[id] || !is_own_constant(after_.symbols[id])) continue;
      for (const SymbolId old : before_.symbols.ids()) {
        if (!images_[id] && !units_.shared.contains(old) && is_own_constant(before_.symbols[old]) &&
            start_alike(before_.symbols[old], after_.symbols[id]))
          pair(old, id);
      }
    }
  }

  void require_definitions() const {
    const auto require = [&](const Symbol& symbol, bool is_paired, size_t side) {
      if (symbol.assembled) refuse(symbol, "comes from an assembly file");
      if (is_linked(symbol) && symbol.is_defined && !is_paired)
        refuse(symbol, fmt::format("is an external definition of '{}' alone", paths_[side]));
    };
    for (const SymbolId id : before_.symbols.ids())
      require(before_.symbols[id], units_.shared.contains(id), kBefore);
    for (const SymbolId id : after_.symbols.ids())
      require(after_.symbols[id], static_cast<bool>(images_[id]), kAfter);
  }

  void move_symbols() {
    const auto is_to_own_static = [&](const Relocation& pointer) {
      const Symbol& target = before_.symbols[pointer.target];
      return !units_.shared.contains(pointer.target) && !is_linked(target) && !target.is_constant;
    };
    for (const SymbolId id : after_.symbols.ids()) {
      if (!images_[id]) images_[id] = before_.symbols.add(after_.symbols[id]);
    }
    for (const SymbolId id : after_.symbols.ids()) {
      Symbol& joined = before_.symbols[images_[id]];
      joined.is_exposed |= after_.symbols[id].is_exposed;
      if (!units_.shared.contains(images_[id])) {
        for (Relocation& relocation : joined.relocations)
          relocation.target = images_[relocation.target];
      } else if (!start_alike(joined, after_.symbols[id])) {
        if (std::ranges::any_of(joined.relocations, is_to_own_static))
          refuse(joined,
                 "starts with the address of a static that the other file has no match for");
        units_.other_data.push_back(fmt::format("'{}' starts with other contents", joined.name));
      }
    }
  }

  void move_body(ir::Function fn) {
    const auto move_line = [&](SourceLine& line) { line.file += before_.files.size(); };
    fn.symbol = images_[fn.symbol];
    for (SymbolId& local : fn.locals) local = images_[local];
    for (ir::Block& block : fn.blocks) move_line(block.terminator.line);
    for (ir::Inst& inst : fn.values) {
      move_line(inst.line);
      if (inst.symbol) inst.symbol = images_[inst.symbol];
      if (inst.op == ir::Op::inline_asm) inst.imm = number_of(after_.asm_blocks[inst.imm]);
    }
    ir::compact(fn);
    units_.bodies[kAfter].emplace(fn.symbol, std::move(fn));
  }

  // Blocks with equal text get one number, in the code of both sides.
  size_t number_of(const ir::AsmBlock& block) {
    auto& blocks = before_.asm_blocks;
    const size_t number = std::ranges::find(blocks, block) - blocks.begin();
    if (number == blocks.size()) blocks.push_back(block);
    for (auto& entry : before_.functions) {
      for (ir::Inst& inst : entry.second.values) {
        if (inst.op == ir::Op::inline_asm && blocks[inst.imm] == block) inst.imm = number;
      }
    }
    return number;
  }

  ir::Module before_, after_;
  const Both<std::string>& paths_;
  IdVector<SymbolId, SymbolId> images_;  // of the second file's symbols, in the joint table
  Units units_;
};

void study_calls(Units& units, size_t side) {
  for (const auto& [id, fn] : units.bodies[side]) units.callers[side].try_emplace(id);
  for (const auto& [id, fn] : units.bodies[side]) {
    for (const ir::Inst& inst : fn.values) {
      if (inst.op == ir::Op::call && units.bodies[side].contains(inst.symbol))
        units.callers[side][inst.symbol].insert(id);
    }
  }
  for (const auto& [id, fn] : units.bodies[side]) {
    if (!all_callers(units, side, id).contains(id) &&
        intricate_locals(units.common.symbols, fn).empty())
      units.expandable[side].insert(id);
  }
}

}  // namespace

std::set<SymbolId> all_callers(const Units& units, size_t side, SymbolId function) {
  std::set<SymbolId> found;
  for (std::vector<SymbolId> open{function}; !open.empty();) {
    const std::set<SymbolId>& callers = units.callers[side].at(open.back());
    open.pop_back();
    for (const SymbolId caller : callers) {
      if (found.insert(caller).second) open.push_back(caller);
    }
  }
  return found;
}

Units join(Both<ir::Module> modules, const Both<std::string>& paths) {
  Units units = Joiner(std::move(modules), paths).join();
  for (const size_t side : kSides) study_calls(units, side);
  return units;
}

}  // namespace xcc::equivalence
