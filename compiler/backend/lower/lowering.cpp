#include "compiler/backend/lower/lowering.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/ir/check.h"
#include "semantics/support/error.h"

namespace xcc::backend {

using ir::Op;

// Keeps a block that is all but never reached from having no cost at all.
static constexpr double kLeastFrequency = 1.0 / 256;

Lowered lower(const ir::Function& fn, Linkage& linkage) { return Lowering(fn, linkage).run(); }

Lowering::Lowering(const ir::Function& fn, Linkage& linkage)
    : fn_(fn),
      linkage_(linkage),
      cfg_(fn),
      loops_(fn, cfg_),
      frequencies_(fn, cfg_, loops_),
      objects_(ir::pointer_objects(fn, cfg_)),
      demands_(fn.values.size()) {
  out_.bytes.resize(fn.values.size());
  out_.function = {.symbol = fn.symbol,
                   .is_recursive = linkage.call_graph().is_recursive(fn.symbol),
                   .is_library = fn.is_library};
}

Lowered Lowering::run() && {
  find_demands();
  add_blocks();
  for (const ir::BlockId id : cfg_.order()) lower_block(id);
  order_blocks(graph_);
  remove_dead_nodes(graph_);
  return std::move(out_);
}

static bool has_effect(const ir::Inst& inst) { return inst.op > Op::load || inst.is_volatile; }

// Backwards, so that an instruction's uses are counted before it. Parameters count as live.
void Lowering::find_demands() {
  for (auto block = cfg_.order().rbegin(); block != cfg_.order().rend(); ++block) {
    const auto use = [&](ValueId id, unsigned bytes = 8) {
      Demand& demand = demands_[id];
      ++demand.uses;
      demand.bytes = std::max(demand.bytes, std::min(bytes, fn_[id].type.bytes()));
      demand.leaves_block |= cfg_.block_of(id) != *block;
    };
    ir::for_each_operand(fn_[*block].terminator, use);
    const std::vector<ValueId>& insts = fn_[*block].insts;
    for (auto id = insts.rbegin(); id != insts.rend(); ++id) {
      const ir::Inst& inst = fn_[*id];
      if (demands_[*id].uses == 0 && !has_effect(inst)) continue;
      for (const ValueId operand : inst.operands) {
        use(operand, inst.op == Op::extract ? (inst.imm + inst.type.width + 7) / 8 : 8);
      }
    }
  }
}

// A block of the IR starts the block of the graph that has the same number.
void Lowering::add_blocks() {
  graph_.blocks.resize(fn_.blocks.size());
  for (const ir::BlockId id : cfg_.order()) {
    Block& block = graph_.blocks[BlockId(id.index)];
    block.source = id;
    block.depth = loops_.depth(id);
    block.is_header = loops_.is_header(id);
    block.outside = block.depth == 0 ? BlockId(id.index)
                                     : graph_.blocks[BlockId(cfg_.dominator(id).index)].outside;
    block.frequency = static_cast<float>(std::max(frequencies_.of(id), kLeastFrequency));
    if (id == ir::kEntry) continue;
    for (const ValueId parameter : fn_[id].parameters) {
      out_.bytes[parameter] = new_bytes(fn_[parameter].type.bytes());
      for (const Var var : out_.bytes[parameter]) block.parameters.push_back(var);
    }
  }
}

void Lowering::lower_block(ir::BlockId id) {
  block_ = BlockId(id.index);
  if (id == ir::kEntry) lower_entry();
  const std::span<const ValueId> insts = fn_[id].insts;
  for (size_t i = 0; i < insts.size(); ++i) {
    const ir::Inst& inst = fn_[insts[i]];
    line_ = inst.line;
    if (demands_[insts[i]].uses == 0 && !has_effect(inst)) continue;
    if (inst.op == Op::select) {
      i += lower_selects(insts.subspan(i)) - 1;
    } else if (inst.type != ir::kI1 || !ir::is_pure(inst.op)) {
      out_.bytes[insts[i]] = lower(insts[i]);
    } else if (!is_lazy(insts[i])) {
      out_.bytes[insts[i]] = {byte_from_bit(insts[i])};
    }
  }
  line_ = fn_[id].terminator.line;
  lower_terminator(id);
}

Bytes Lowering::lower(ValueId id) {
  const ir::Inst& inst = fn_[id];
  const auto bitwise = [&](mir::Op op) {
    const Var left = byte_of(inst.operands[0]);
    return Bytes{logic(op, left, byte_of(inst.operands[1]))};
  };
  switch (inst.op) {
    case Op::and_:
      return bitwise(mir::Op::and_);
    case Op::or_:
      return bitwise(mir::Op::ora);
    case Op::xor_:
      return bitwise(mir::Op::eor);
    case Op::adc:
    case Op::sbc:
    case Op::rol:
    case Op::ror:
      return {with_carry(inst).result};
    case Op::zext:
      return extended(bytes_of(inst.operands[0]), inst.type.bytes(), false);
    case Op::sext: {
      const ir::Inst& bit = fn_[inst.operands[0]];
      if (bit.op == Op::extract && bit.imm % 8 == 7) {
        return {sign_fill(bytes_of(bit.operands[0])[bit.imm / 8])};
      }
      return {subtract(kZero, byte_of(inst.operands[0]), kOne).result};
    }
    case Op::extract:
      return {bytes_of(inst.operands[0])[inst.imm / 8]};
    case Op::concat: {
      Bytes bytes;
      for (const ValueId part : inst.operands) bytes.push_back(byte_of(part));
      return bytes;
    }
    case Op::to_int:
    case Op::to_ptr:
      return bytes_of(inst.operands[0]);
    case Op::load:
      return {load(place_of(inst))};
    case Op::store: {
      const Var value = byte_of(inst.operands[0]);
      store(value, place_of(inst));
      return {};
    }
    case Op::call:
    case Op::call_indirect:
    case Op::inline_asm:
      return lower_call(inst);
    default:
      if (inst.op == Op::mul || ir::is_division(inst.op) || ir::is_shift(inst.op)) {
        return lower_arithmetic(id);
      }
      throw InternalError(fmt::format("'{}' was not split into bytes", ir::name_of(inst.op)));
  }
}

Bytes Lowering::bytes_of(ValueId id) {
  const ir::Inst& inst = fn_[id];
  switch (inst.op) {
    case Op::constant: {
      Bytes bytes;
      for (unsigned i = 0; i < inst.type.bytes(); ++i) bytes.push_back(number(inst.imm >> 8 * i));
      return bytes;
    }
    case Op::address:
      return address_bytes(inst.symbol, inst.imm);
    case Op::address_low:
    case Op::address_high:
      return {address_bytes(inst.symbol, inst.imm)[inst.op == Op::address_high ? 1 : 0]};
    default:
      return out_.bytes[id].empty() ? Bytes{byte_from_bit(id)} : out_.bytes[id];
  }
}

Bytes Lowering::address_bytes(SymbolId symbol, uint64_t offset) {
  if (const auto local = frame_offsets_.find(symbol); local != frame_offsets_.end()) {
    offset += local->second;
    return offset_by(frame_, number(offset), number(offset >> 8));
  }
  mir::Operand operand{.symbol = symbol, .offset = static_cast<int16_t>(offset)};
  // Only an object of more than 32 KB has offsets that look negative and are not.
  if (offset <= linkage_.program().symbols[symbol].size)
    operand.offset = static_cast<int32_t>(offset);
  Bytes bytes;
  for (const auto part : {mir::Operand::Part::low, mir::Operand::Part::high}) {
    operand.part = part;
    bytes.push_back(constant(operand));
  }
  return bytes;
}

Var Lowering::constant(mir::Operand value) {
  Var& var = constants_[value];
  if (!var) var = graph_.vars.add({.kind = Variable::Kind::constant, .value = value});
  return var;
}

Bytes Lowering::new_bytes(size_t count) {
  Bytes bytes(count);
  for (Var& var : bytes) var = graph_.new_var();
  return bytes;
}

void Lowering::append(Node node) {
  node.line = line_;
  graph_.blocks[block_].nodes.push_back(std::move(node));
}

Var Lowering::compute(Node node) {
  const Var result = node.out[0] = graph_.new_var();
  append(std::move(node));
  return result;
}

Var Lowering::logic(mir::Op op, Var left, Var right) {
  if (graph_.is_constant(left)) std::swap(left, right);
  return compute({.kind = Kind::logic, .op = op, .in = {left, right}});
}

// The IR has one instruction for the byte and one for its carry. Both find the same node here.
Lowering::Outputs Lowering::carrying(Kind kind, mir::Op op, Var left, Var right, Var carry) {
  Outputs& outputs = carriers_[{kind, op, left, right, carry}];
  if (!outputs.result) {
    outputs.carry = graph_.new_var(Variable::Kind::flag);
    outputs.result = compute({.kind = kind,
                              .op = op,
                              .in = {left, right},
                              .carry_in = carry,
                              .carry_out = outputs.carry});
  }
  return outputs;
}

Lowering::Outputs Lowering::add(Var left, Var right, Var carry) {
  if (graph_.is_constant(left) && !is_number(right)) std::swap(left, right);
  if (carry == kOne && right.index < 0xFF) return add(left, number(right.index + 1), kZero);
  return carrying(Kind::add, mir::Op::adc, left, right, carry);
}

// A number is always added, which leaves the search one form to know.
Lowering::Outputs Lowering::subtract(Var left, Var right, Var carry) {
  if (is_number(right)) return add(left, number(~right.index), carry);
  return carrying(Kind::subtract, mir::Op::sbc, left, right, carry);
}

Lowering::Outputs Lowering::shift(mir::Op op, Var value, Var carry) {
  const Outputs outputs = carrying(Kind::shift, op, value, {}, carry);
  if (carry) shifted_out_[{op, value}] = outputs.carry;
  return outputs;
}

Lowering::Outputs Lowering::with_carry(const ir::Inst& inst) {
  const bool is_shift = inst.op == Op::rol || inst.op == Op::ror;
  const Var left = byte_of(inst.operands[0]), right = is_shift ? Var{} : byte_of(inst.operands[1]);
  const Var carry = carry_of(inst.operands.back());
  if (is_shift) return shift(inst.op == Op::rol ? mir::Op::rol : mir::Op::ror, left, carry);
  return inst.op == Op::adc || inst.op == Op::adc_carry ? add(left, right, carry)
                                                        : subtract(left, right, carry);
}

Bytes Lowering::offset_by(const Bytes& pointer, Var low, Var high) {
  if (low == kZero && high == kZero) return pointer;
  const Outputs first = add(pointer[0], low, kZero);
  return {first.result, add(pointer[1], high, first.carry).result};
}

Var Lowering::sign_fill(Var byte) {
  if (is_number(byte)) return byte.index < 0x80 ? kZero : number(0xFF);
  if (graph_.vars[byte].sign_of) return byte;
  const Var fill = compute({.kind = Kind::sign_fill, .in = {byte}});
  graph_.vars[fill].sign_of = byte;
  return fill;
}

Place Lowering::place_of(const ir::Inst& access) {
  Place place{.object = objects_[access.pointer()], .is_volatile = access.is_volatile};
  if (access.index()) place.index = byte_of(access.index());
  uint64_t offset = access.imm;
  if (is_number(place.index)) offset += std::exchange(place.index, {}).index;

  const ir::Inst& base = fn_[access.pointer()];
  if (base.op == Op::address && frame_offsets_.contains(base.symbol)) {
    return indirect_place(place, frame_, frame_offsets_[base.symbol] + base.imm + offset);
  }
  const Bytes pointer = bytes_of(access.pointer());
  const mir::Operand low = graph_.vars[pointer[0]].value, high = graph_.vars[pointer[1]].value;
  // A wild pointer that starts at an object can still leave it, which a symbol's operand may not.
  if (low.symbol && low.symbol == place.object && low.part == mir::Operand::Part::low &&
      high == mir::Operand{low.symbol, {}, low.offset, mir::Operand::Part::high}) {
    place.symbol = low.symbol;
    place.offset =
        graph_.vars[address_bytes(low.symbol, (low.offset + offset) & 0xFFFF)[0]].value.offset;
    return place;
  }
  place.is_device = access.is_volatile && !place.object;
  if (is_number(pointer[0]) && is_number(pointer[1])) {
    const auto address = static_cast<uint32_t>(low.offset + 256 * high.offset + offset) & 0xFFFF;
    // An indexed access can also read in the page where it starts.
    place.is_device |= linkage_.target().touches_io(address & 0xFF00, address + 0xFF);
    if (!place.index || !place.is_device) {
      place.offset = static_cast<int32_t>(address);
      return place;
    }
  }
  return indirect_place(place, pointer, offset);
}

// Y takes either the index or a small offset. For a device it takes neither.
Place Lowering::indirect_place(Place place, Bytes pointer, uint64_t offset) {
  offset &= 0xFFFF;
  if (place.index && (place.is_device || (offset != 0 && offset < 0x100))) {
    pointer = offset_by(pointer, std::exchange(place.index, {}), kZero);
  }
  if (!place.index && !place.is_device) {
    // Nearby negative offsets share one pointer, a page lower.
    place.index = number(offset);
    if (offset >= 0x100) pointer[1] = add(pointer[1], number(offset >> 8), kZero).result;
  } else {
    pointer = offset_by(pointer, number(offset), number(offset >> 8));
    if (!place.index) place.index = kZero;
  }
  place.low = pointer[0];
  place.high = pointer[1];
  return place;
}

Var Lowering::load(const Place& place) { return compute({.kind = Kind::load, .place = place}); }

void Lowering::store(Var value, const Place& place) {
  append({.kind = Kind::store, .in = {value}, .place = place});
}

}  // namespace xcc::backend
