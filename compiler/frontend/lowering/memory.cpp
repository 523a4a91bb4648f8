#include "compiler/frontend/lowering/memory.h"

#include <algorithm>

#include "semantics/domain/bits.h"

namespace xcc::c {
namespace {

using ir::Op;

// One load or store's worth of an object.
struct Piece {
  uint32_t offset;
  ir::Type type;
};

void mark_scalars(const Type& type, uint32_t offset, std::vector<ir::Type>& starts) {
  if (type.size() == 0) return;
  if (type.is_scalar()) starts[offset] = ir_type(type);
  if (type.is_array()) {
    for (uint32_t at = 0; at < type.size(); at += type.target->size()) {
      mark_scalars(*type.target, offset + at, starts);
    }
  }
  if (type.kind != TypeKind::struct_) return;
  for (const Member& member : type.tag->members) {
    if (!member.bits) mark_scalars(*member.type, offset + member.offset, starts);
  }
}

// Each scalar in its own type, so that later passes can keep it apart. Unions and bit-fields are
// bytes.
std::vector<Piece> pieces_of(const Type& type, bool is_bytewise) {
  std::vector<ir::Type> starts(type.size(), ir::kI8);
  if (!is_bytewise) mark_scalars(type, 0, starts);
  std::vector<Piece> pieces;
  for (uint32_t at = 0; at < starts.size(); at += starts[at].bytes()) {
    pieces.push_back({at, starts[at]});
  }
  return pieces;
}

// The bytes that hold a bit-field, two at a time.
struct BitPiece : Piece {
  unsigned skipped;   // low bits of the piece that lie before the field
  unsigned position;  // of the piece's first bit of the field, within the field
  uint64_t mask;      // the field's bits within the piece
};

std::vector<BitPiece> pieces_of(BitRange bits) {
  std::vector<BitPiece> pieces;
  for (unsigned at = 0; at < bits.bytes(); at += 2) {
    const ir::Type type = at + 1 < bits.bytes() ? ir::kI16 : ir::kI8;
    const unsigned skipped = at == 0 ? bits.first : 0, position = 8 * at + skipped - bits.first;
    const uint64_t mask = low_mask(bits.width - position) << skipped & low_mask(type.width);
    pieces.push_back({{at, type}, skipped, position, mask});
  }
  return pieces;
}

}  // namespace

ValueId Memory::access(ir::Inst inst, Place place, uint32_t offset) {
  place.offset += offset;
  const bool is_folded = ir::is_constant(out_.fn()[place.base].op);
  inst.operands.push_back(is_folded ? address(place) : place.base);
  inst.imm = is_folded ? 0 : place.offset & 0xFFFF;
  return out_.emit(std::move(inst));
}

ValueId Memory::read(Place place, uint32_t offset, ir::Type type, bool is_volatile) {
  return access({.op = Op::load, .type = type, .is_volatile = is_volatile}, place, offset);
}

void Memory::write(Place place, uint32_t offset, ValueId value, bool is_volatile) {
  access({.op = Op::store, .operands = {value}, .is_volatile = is_volatile}, place, offset);
}

ValueId Memory::load(Place place) {
  const ir::Type type = ir_type(*place.type);
  const bool is_volatile = place.type->holds(kVolatile);
  return place.bits ? load_bits(place, type, is_volatile) : read(place, 0, type, is_volatile);
}

void Memory::store(Place place, ValueId value, bool is_volatile) {
  if (place.bits) return store_bits(place, value, is_volatile);
  write(place, 0, value, is_volatile);
}

ValueId Memory::as_stored(Place place, ValueId value) {
  if (!place.bits) return value;
  if (!place.type->is_signed()) {
    return out_.with_constant(Op::and_, value, low_mask(place.bits.width));
  }
  const unsigned spare = place.type->width() - place.bits.width;
  return out_.with_constant(Op::ashr, out_.with_constant(Op::shl, value, spare), spare);
}

ValueId Memory::load_bits(Place place, ir::Type type, bool is_volatile) {
  ValueId field;
  for (const BitPiece& piece : pieces_of(place.bits)) {
    const ValueId bits = out_.with_constant(
        Op::lshr, read(place, piece.offset, piece.type, is_volatile), piece.skipped);
    const ValueId placed = out_.with_constant(Op::shl, out_.coerce(bits, type), piece.position);
    field = field ? out_.binary(Op::or_, field, placed) : placed;
  }
  return as_stored(place, field);
}

void Memory::store_bits(Place place, ValueId value, bool is_volatile) {
  const std::optional<uint64_t> known = out_.fn().known(value);
  for (const BitPiece& piece : pieces_of(place.bits)) {
    ValueId bits;
    if (known) {
      bits = out_.constant(piece.type, *known >> piece.position << piece.skipped & piece.mask);
    } else {
      bits = out_.coerce(out_.with_constant(Op::lshr, value, piece.position), piece.type);
      bits = out_.with_constant(Op::and_, out_.with_constant(Op::shl, bits, piece.skipped),
                                piece.mask);
    }
    if (piece.mask != low_mask(piece.type.width)) {
      const ValueId old = read(place, piece.offset, piece.type, is_volatile);
      bits = out_.binary(Op::or_, out_.with_constant(Op::and_, old, ~piece.mask), bits);
    }
    write(place, piece.offset, bits, is_volatile);
  }
}

void Memory::call(const std::string& routine, std::vector<ValueId> pointers, uint32_t size) {
  pointers.push_back(out_.constant(ir::kI16, size));
  out_.emit({.op = Op::call,
             .operands = std::move(pointers),
             .symbol = module_.library_routine(routine, out_.line)});
}

void Memory::copy(Place destination, Place source, Volatile side) {
  const Type& type = *destination.type;
  if (type.size() > kInlineBytes) {
    const char* routine = side == Volatile::neither  ? "__copy_bytes"
                          : side == Volatile::source ? "__read_volatile"
                                                     : "__write_volatile";
    return call(routine, {address(destination), address(source)}, type.size());
  }
  for (const Piece& piece : pieces_of(type, side != Volatile::neither)) {
    const ValueId value = read(source, piece.offset, piece.type, side == Volatile::source);
    write(destination, piece.offset, value, side == Volatile::destination);
  }
}

void Memory::clear(Place place, const std::vector<bool>& is_set) {
  const uint32_t size = place.type->size();
  if (size - std::count(is_set.begin(), is_set.end(), true) > kInlineBytes) {
    return call("__clear_bytes", {address(place)}, size);
  }
  for (const Piece& piece : pieces_of(*place.type, false)) {
    bool is_needed = is_set.empty();
    for (uint32_t i = 0; i < piece.type.bytes() && !is_needed; ++i) {
      is_needed = !is_set[piece.offset + i];
    }
    if (is_needed) write(place, piece.offset, out_.constant(piece.type, 0), false);
  }
}

}  // namespace xcc::c
