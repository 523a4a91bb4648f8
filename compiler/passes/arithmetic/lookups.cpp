#include "compiler/passes/arithmetic/lookups.h"

#include <algorithm>
#include <ranges>

#include "compiler/analysis/operations.h"
#include "compiler/passes/editing/heat.h"

namespace xcc {

using namespace ir;

bool Column::is_constant() const {
  return !object && std::ranges::count(entries, entries[0]) == std::ssize(entries);
}

bool Column::is_identity() const {
  return !object && std::ranges::equal(entries, std::views::iota(size_t{0}, entries.size()));
}

namespace {

// A lookup must save the first figure in cycles, and one more for each so many bytes of table.
constexpr double kLeastSaving = 6, kBytesPerCycle = 16;
constexpr double kFewestRuns = 0.5;
constexpr double kIndexCycles = 2, kLoadCycles = 4, kStoreCycles = 3;

class Finder {
 public:
  Finder(const Editor& editor, PassContext& context, const Cones& cones, const Uses& uses,
         const Ranges& ranges)
      : fn_(editor.source()),
        cfg_(editor.cfg()),
        context_(context),
        cones_(cones),
        uses_(uses),
        ranges_(ranges),
        is_taken_in_(fn_.values.size()) {}

  // Users come first, so that a lookup takes in as much as it can.
  std::vector<Lookup> run() {
    const Heat heat(fn_, cfg_, context_);
    for (const BlockId block : cfg_.order() | std::views::reverse) {
      if (heat.runs(block) < kFewestRuns) continue;
      for (const auto* values : {&fn_[block].insts, &fn_[block].parameters}) {
        for (const ValueId id : *values | std::views::reverse) consider(id, heat.runs(block));
      }
    }
    return std::move(found_);
  }

 private:
  void consider(ValueId value, double runs) {
    if (is_taken_in_[value] || fn_[value].type.width < 8) return;
    // A local may have no address until its function runs.
    const SymbolId object = object_of(value);
    if (object && context_.module.symbols[object].kind != Symbol::Kind::global) return;
    std::optional<Lookup> best;
    double best_margin = 0;
    for (Cone& cone : cones_.of(value)) {
      if (cone.cycles < kLeastSaving + kIndexCycles + kLoadCycles) continue;
      std::optional<Lookup> lookup = plan(value, std::move(cone));
      if (!lookup) continue;
      const double saved = lookup->cone.cycles - cycles_of(*lookup), bytes = size_of(*lookup);
      const double margin = saved - kLeastSaving - bytes / kBytesPerCycle;
      if (margin <= best_margin || 2 * saved * runs < bytes) continue;
      best = std::move(lookup);
      best_margin = margin;
    }
    if (!best || !Growth::of(context_).take_room(size_of(*best) / kBytesPerInstruction, true))
      return;
    for (const ValueId step : best->cone.steps) is_taken_in_[step] = true;
    found_.push_back(std::move(*best));
  }

  static unsigned size_of(const Lookup& lookup) {
    unsigned size = 0;
    for (const Column& column : lookup.bytes | std::views::join)
      size += column.needs_table() ? column.entries.size() : 0;
    return size;
  }

  static double cycles_of(const Lookup& lookup) {
    double cycles = kIndexCycles + kStoreCycles * static_cast<double>(lookup.bytes.size() - 1);
    for (const Column& column : lookup.bytes | std::views::join)
      cycles += column.is_constant() ? 0 : kLoadCycles;
    return cycles;
  }

  std::optional<Lookup> plan(ValueId value, Cone cone) const {
    const Range range = ranges_.at(cone.input, cfg_.block_of(value));
    if (range.width < 8 || range.is_single()) return std::nullopt;
    Lookup lookup{value, std::move(cone),
                  std::vector<std::vector<Column>>(fn_[value].type.bytes())};
    if (range.fits_unsigned(8)) {
      std::vector<uint64_t> results;
      for (unsigned input = 0; input <= range.as_unsigned.high; ++input)
        results.push_back(cones_.evaluate(lookup.cone, input));
      trim_to_object(lookup, results);
      add_columns(lookup, 0, results);
    } else if (cones_.is_linear(lookup.cone)) {
      for (unsigned byte = 0; byte < range.width / 8; ++byte)
        add_columns(lookup, byte, linear_part(lookup.cone, byte));
    } else {
      return std::nullopt;
    }
    return lookup;
  }

  // The part of the lowest byte takes in f(0).
  std::vector<uint64_t> linear_part(const Cone& cone, unsigned byte) const {
    const uint64_t at_zero = cones_.evaluate(cone, 0);
    std::vector<uint64_t> results{byte == 0 ? at_zero : 0};
    for (unsigned bit = 0; bit < 8; ++bit) {
      const uint64_t change = cones_.evaluate(cone, uint64_t{1} << (8 * byte + bit)) ^ at_zero;
      for (size_t i = 0; i < size_t{1} << bit; ++i) results.push_back(results[i] ^ change);
    }
    return results;
  }

  SymbolId object_of(ValueId value) const {
    return fn_[value].op == Op::ptr_add ? fn_[fn_[value].operands[0]].symbol : SymbolId{};
  }

  // An access that surely follows stays inside its object, so the entries past that are not needed.
  void trim_to_object(Lookup& lookup, std::vector<uint64_t>& results) const {
    const SymbolId object = object_of(lookup.value);
    if (!object || !context_.module.symbols[object].is_defined) return;
    const uint32_t size = context_.module.symbols[object].size;
    const std::vector<ValueId>& insts = fn_[cfg_.block_of(lookup.value)].insts;
    for (auto id = std::ranges::find(insts, lookup.value); id != insts.end(); ++id) {
      const Inst& inst = fn_[*id];
      if (is_opaque(inst.op) || inst.is_volatile) return;
      if (!is_access(inst.op) || inst.pointer() != lookup.value) continue;
      const unsigned reach = inst.index() ? 255 : 0;
      // The checker needs the bound at the first access, when it knows nothing of the others.
      while (lookup.bounding.empty() && results.size() > 2 &&
             ((results.back() + inst.imm + reach) & 0xFFFF) >= size + reach)
        results.pop_back();
      lookup.bounding.push_back(*id);
      if (lookup.bounding.size() == uses_.count(lookup.value)) return;
    }
  }

  void add_columns(Lookup& lookup, unsigned input_byte,
                   const std::vector<uint64_t>& results) const {
    for (size_t byte = 0; byte < lookup.bytes.size(); ++byte) {
      Column column{input_byte,
                    {},
                    object_of(lookup.value),
                    byte == 0 ? Relocation::Part::low : Relocation::Part::high};
      for (const uint64_t result : results)
        column.entries.push_back(column.object ? result & 0xFFFF : result >> 8 * byte & 0xFF);
      if (!column.is_constant() || column.entries[0] != 0)
        lookup.bytes[byte].push_back(std::move(column));
    }
  }

  const Function& fn_;
  const Cfg& cfg_;
  PassContext& context_;
  const Cones& cones_;
  const Uses& uses_;
  const Ranges& ranges_;
  IdVector<ValueId, bool> is_taken_in_;
  std::vector<Lookup> found_;
};

}  // namespace

Lookups::Lookups(const Editor& editor, PassContext& context)
    : uses(editor.source(), editor.cfg()),
      cones(editor.source(), editor.cfg(), uses),
      ranges(editor.source(), editor.cfg()),
      all(Finder(editor, context, cones, uses, ranges).run()) {}

}  // namespace xcc
