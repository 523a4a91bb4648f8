#include "semantics/ir/ir.h"

#include <algorithm>
#include <array>

#include "semantics/domain/bits.h"
#include "semantics/ir/cfg.h"

namespace xcc::ir {

static constexpr auto kNames = std::to_array<std::string_view>({
    "constant",      "address",  "address_low", "address_high", "parameter", "add",       "sub",
    "mul",           "udiv",     "sdiv",        "urem",         "srem",      "and",       "or",
    "xor",           "shl",      "lshr",        "ashr",         "eq",        "ne",        "ult",
    "ule",           "slt",      "sle",         "zext",         "sext",      "extract",   "concat",
    "select",        "ptr_add",  "to_int",      "to_ptr",       "adc",       "adc_carry", "sbc",
    "sbc_carry",     "sbc_less", "rol",         "ror",          "load",      "store",     "call",
    "call_indirect", "asm",
});
static_assert(kNames.size() == static_cast<size_t>(Op::inline_asm) + 1);

std::string_view name_of(Op op) { return kNames[static_cast<size_t>(op)]; }

std::optional<Op> op_named(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Op>(found - kNames.begin());
}

static ValueId intern(Function& fn, Op op, Type type, SymbolId symbol, uint64_t imm) {
  ValueId& id = fn.constants[{op, type, symbol, imm}];
  // The checker adds to functions that passes have made, so it cannot take the table's word.
  if (!fn.values.contains(id) || std::tie(fn[id].op, fn[id].type, fn[id].symbol, fn[id].imm) !=
                                     std::tie(op, type, symbol, imm))
    id = fn.values.add({.op = op, .type = type, .imm = imm, .symbol = symbol});
  return id;
}

ValueId Function::constant(Type type, uint64_t bits) {
  return intern(*this, Op::constant, type, {}, bits & low_mask(type.width));
}

ValueId Function::address(SymbolId object, uint64_t offset, Op part) {
  return intern(*this, part, part == Op::address ? kPtr : kI8, object, offset & 0xFFFF);
}

ValueId Function::add_parameter(BlockId block, Type type) {
  return blocks[block].parameters.emplace_back(values.add({.op = Op::parameter, .type = type}));
}

ValueId Function::append(BlockId block, Inst inst) {
  return blocks[block].insts.emplace_back(values.add(std::move(inst)));
}

std::optional<uint64_t> Function::known(ValueId id) const {
  if (values[id].op != Op::constant) return std::nullopt;
  return values[id].imm;
}

Type Function::access_type(const Inst& access) const {
  return access.op == Op::store ? values[access.operands[0]].type : access.type;
}

void compact(Function& fn) {
  const std::vector<BlockId> order = reverse_postorder(fn);
  auto old_values = std::exchange(fn.values, {});
  auto old_blocks = std::exchange(fn.blocks, {});
  fn.constants.clear();

  IdVector<BlockId, BlockId> new_block(old_blocks.size());
  IdVector<ValueId, ValueId> new_value(old_values.size());
  for (const BlockId id : order) {
    new_block[id] = fn.blocks.add(std::move(old_blocks[id]));
    for (auto* list : {&fn.blocks.back().parameters, &fn.blocks.back().insts}) {
      for (ValueId& value : *list)
        value = new_value[value] = fn.values.add(std::move(old_values[value]));
    }
  }
  const auto renumbered = [&](ValueId value) {
    const Inst& old = old_values[value];
    if (!new_value[value] && is_constant(old.op)) {
      new_value[value] = intern(fn, old.op, old.type, old.symbol, old.imm);
    }
    return new_value[value];
  };
  for (Block& block : fn.blocks) {
    for (const ValueId id : block.insts) {
      for (size_t i = 0; i < fn[id].operands.size(); ++i) {
        const ValueId operand = renumbered(fn[id].operands[i]);
        fn[id].operands[i] = operand;
      }
    }
    for_each_operand(block.terminator, [&](ValueId& value) { value = renumbered(value); });
    for (Edge& edge : block.terminator.edges) edge.target = new_block[edge.target];
  }
}

}  // namespace xcc::ir
