// Looks up a dear function of one byte in a constant table, such as the address of a row or a
// quotient. A function of several bytes qualifies if it is linear over XOR, as shift registers are:
// it is then the XOR of one table for each byte, most of which turn out to be empty.
//
//     %offset = mul i16 %wide_row, 40              %low = load i8 @rows.low, %row
//     %p = ptr_add ptr @screen, %offset     =>     %high = load i8 @rows.high, %row
//
// Sound because the tables hold the function's results, for every input that a defined run can
// have. Runs after index scaling, which does better where it applies, and before strength
// reduction.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compiler/passes/arithmetic/lookups.h"
#include "compiler/passes/arithmetic/passes.h"
#include "compiler/passes/invariants.h"

namespace xcc {

using namespace ir;

namespace {

constexpr std::string_view kTablePrefix = "lookup.";

Symbol table_of(const Column& column) {
  Symbol table{.size = static_cast<uint32_t>(column.entries.size())};
  for (const uint16_t entry : column.entries) {
    const auto offset = static_cast<uint32_t>(table.data.size());
    if (column.object) table.relocations.push_back({offset, column.object, entry, column.part});
    table.data.push_back(column.object ? 0 : entry);
  }
  return table;
}

// Where the contents of one table lie within another.
std::optional<size_t> position_in(const Symbol& whole, const Symbol& part) {
  if (whole.relocations.empty() != part.relocations.empty()) return std::nullopt;
  const auto position = [](const auto& all, const auto& found) {
    return found.empty() ? std::nullopt : std::optional<size_t>(found.begin() - all.begin());
  };
  if (part.relocations.empty())
    return position(whole.data, std::ranges::search(whole.data, part.data));
  const auto address = [](const Relocation& r) { return std::tuple(r.target, r.addend, r.part); };
  return position(whole.relocations,
                  std::ranges::search(whole.relocations, part.relocations, {}, address, address));
}

class Tabulator {
 public:
  Tabulator(Editor& editor, PassContext& context) : editor_(editor), context_(context) {
    for (const SymbolId id : context.module.symbols.ids()) {
      const Symbol& symbol = context.module.symbols[id];
      if (symbol.is_constant && symbol.name.starts_with(kTablePrefix)) tables_.push_back(id);
    }
  }

  // The longest come first, so that the others can lie within them.
  void add_tables(const std::vector<Lookup>& lookups) {
    std::vector<const Column*> columns;
    for (const Lookup& lookup : lookups) {
      for (const Column& column : lookup.bytes | std::views::join) {
        if (column.needs_table()) columns.push_back(&column);
      }
    }
    std::ranges::stable_sort(columns, std::greater{}, [](auto* c) { return c->entries.size(); });
    for (const Column* column : columns) starts_[column] = start_of(table_of(*column));
  }

  ValueId emit(const Lookup& lookup) {
    const Inst root = editor_.source()[lookup.value];
    std::vector<ValueId> bytes;
    for (const std::vector<Column>& columns : lookup.bytes) {
      ValueId byte;
      for (const Column& column : columns) {
        const ValueId part = read(column, editor_.resolve(lookup.cone.input));
        byte = byte ? editor_.emit(Op::xor_, kI8, {byte, part}) : part;
      }
      bytes.push_back(byte ? byte : editor_.fn().constant(kI8, 0));
    }
    while (bytes.size() > 1 && editor_.fn().known(bytes.back()) == 0) bytes.pop_back();
    const ValueId word = editor_.resize(
        bytes.size() == 1 ? bytes[0]
                          : editor_.emit(Op::concat, Type::integer(8 * bytes.size()), bytes),
        Type::integer(root.type.width));
    for (const ValueId access : lookup.bounding) editor_.relate_access(access, access);
    if (!root.type.is_pointer) return word;
    const SymbolId object = editor_.source()[root.operands[0]].symbol;
    return editor_.emit({.op = Op::to_ptr, .type = kPtr, .operands = {word}, .symbol = object});
  }

 private:
  ValueId start_of(Symbol table) {
    for (const SymbolId id : tables_) {
      const auto position = position_in(context_.module.symbols[id], table);
      if (!position) continue;
      editor_.open_table(id);
      return editor_.fn().address(id, *position);
    }
    table.name = fmt::format("{}{}", kTablePrefix, context_.module.symbols.size());
    tables_.push_back(context_.add_table(std::move(table)));
    editor_.open_table(tables_.back());
    return editor_.fn().address(tables_.back());
  }

  ValueId read(const Column& column, ValueId input) {
    if (column.is_constant()) return editor_.fn().constant(kI8, column.entries[0]);
    const ValueId index = column.input_byte == 0
                              ? editor_.resize(input, kI8)
                              : editor_.emit(Op::extract, kI8, {input}, 8 * column.input_byte);
    return column.is_identity() ? index : editor_.emit(Op::load, kI8, {starts_.at(&column), index});
  }

  Editor& editor_;
  PassContext& context_;
  std::vector<SymbolId> tables_;
  std::map<const Column*, ValueId> starts_;
};

}  // namespace

PassResult tabulate(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  Lookups found(editor, context);
  std::erase_if(found.all, [&](const Lookup& lookup) {
    return std::ranges::any_of(lookup.cone.steps, [&](ValueId id) { return !is_pure(fn[id].op); });
  });
  if (found.all.empty()) return std::nullopt;
  Tabulator tabulator(editor, context);
  tabulator.add_tables(found.all);
  std::map<ValueId, const Lookup*> by_value;
  std::vector<ValueId> inputs;
  for (const Lookup& lookup : found.all) {
    by_value[lookup.value] = &lookup;
    inputs.insert(inputs.end(), {lookup.cone.input, lookup.value});
    keep_range(editor, found.ranges, lookup.value);
  }
  editor.rewrite_all([&](ValueId id) {
    return by_value.contains(id) ? tabulator.emit(*by_value[id]) : ValueId{};
  });
  add_range_invariants(editor, found.ranges, std::move(inputs));
  return editor.finish();
}

}  // namespace xcc
