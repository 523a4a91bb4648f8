// The IR: SSA with block parameters. It serves for words and, after the byte split, for bytes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "semantics/ir/symbol.h"

namespace xcc::ir {

using ValueId = Id<struct ValueTag>;
using BlockId = Id<struct BlockTag>;

// Nothing (width 0), a pointer, i1, or an integer of one to eight whole bytes.
struct Type {
  uint8_t width = 0;
  bool is_pointer = false;

  static constexpr Type integer(unsigned bits) { return {static_cast<uint8_t>(bits), false}; }
  constexpr unsigned bytes() const { return (width + 7U) / 8; }
  constexpr bool is_integer() const { return width != 0 && !is_pointer; }
  constexpr auto operator<=>(const Type&) const = default;
};

inline constexpr Type kVoid{}, kI1{1}, kI8{8}, kI16{16}, kI32{32}, kI64{64}, kPtr{16, true};

// meaning.h says what each one computes.
enum class Op : uint8_t {
  // Constants lie in no block, and can be used anywhere.
  constant,      // imm; as a pointer, an absolute address
  address,       // a pointer to symbol + imm
  address_low,   // the low byte of that address
  address_high,  // and its high byte

  parameter,  // of a block; the entry block's are the function's

  add,
  sub,
  mul,
  udiv,
  sdiv,
  urem,
  srem,
  and_,
  or_,
  xor_,
  shl,
  lshr,
  ashr,  // the count has any integer type
  eq,
  ne,
  ult,
  ule,
  slt,
  sle,  // give i1; pointers compare by address
  zext,
  sext,
  extract,  // the bits from imm upwards; with imm 0 it truncates
  concat,   // of two or more operands, lowest first
  select,   // condition, if true, if false
  ptr_add,  // pointer, i16; stays with the pointer's object
  to_int,   // pointer to i16
  to_ptr,   // i16 to a pointer into `symbol`, or with no symbol into anything exposed or absolute

  // Bytes with explicit carries, as the 6502 has them. Operands: i8, i8, i1.
  adc,
  adc_carry,
  sbc,
  sbc_carry,  // a carry of 1 means no borrow
  sbc_less,   // whether the signed difference is below zero: N xor V
  rol,
  ror,  // i8, and the i1 that is shifted in

  // The address is pointer + zext(index) + imm, where the i8 index is optional.
  load,           // pointer [, index]
  store,          // value, pointer [, index]
  call,           // of `symbol`, with the arguments
  call_indirect,  // pointer, then the arguments
  inline_asm,     // Module::asm_blocks[imm], with the address of each name that it uses
};

std::string_view name_of(Op op);
std::optional<Op> op_named(std::string_view name);

constexpr bool is_constant(Op op) { return op <= Op::address_high; }
// Its result depends on its operands alone. Division and shifts can still be undefined.
constexpr bool is_pure(Op op) { return op != Op::parameter && op < Op::load; }
constexpr bool is_comparison(Op op) { return op >= Op::eq && op <= Op::sle; }
constexpr bool is_division(Op op) { return op >= Op::udiv && op <= Op::srem; }
constexpr bool is_shift(Op op) { return op >= Op::shl && op <= Op::ashr; }
constexpr bool is_access(Op op) { return op == Op::load || op == Op::store; }
constexpr bool is_call(Op op) { return op == Op::call || op == Op::call_indirect; }

// Every instruction has a ValueId, also one that gives no value.
struct Inst {
  Op op = Op::constant;
  Type type;
  std::vector<ValueId> operands;
  uint64_t imm = 0;  // cut to the type's width in a constant, and to 16 bits as an offset
  SymbolId symbol;
  bool is_volatile = false;
  SourceLine line;

  // For loads and stores.
  size_t pointer_position() const { return op == Op::store ? 1 : 0; }
  ValueId pointer() const { return operands[pointer_position()]; }
  ValueId index() const {
    return operands.size() > pointer_position() + 1 ? operands.back() : ValueId{};
  }

  bool operator==(const Inst&) const = default;
};

struct Edge {
  BlockId target;
  std::vector<ValueId> arguments;
  bool operator==(const Edge&) const = default;
};

struct Terminator {
  enum class Kind : uint8_t {
    unreachable,  // undefined if it is reached
    jump,         // edges[0]
    branch,       // edges[0] if the i1 value is 1, else edges[1]
    switch_,      // edges[i] if the value is cases[i], else the last edge
    return_,      // with the value, if the function gives one
  };
  Kind kind = Kind::unreachable;
  ValueId value;
  std::vector<Edge> edges;
  std::vector<uint64_t> cases;
  SourceLine line;
  bool operator==(const Terminator&) const = default;
};

struct Block {
  std::vector<ValueId> parameters;
  std::vector<ValueId> insts;
  Terminator terminator;
  // Set on the header of a loop that must be unrolled, to the line that asks for it.
  std::optional<SourceLine> must_unroll;
  bool operator==(const Block&) const = default;
};

// Block 0, which no edge enters.
inline constexpr BlockId kEntry{0};

// Passes keep ids stable. A value that no block lists, and a block that the entry does not reach,
// are not part of the function; `compact` drops them.
struct Function {
  enum class Kind : uint8_t {
    ordinary,
    interrupt,  // saves what it uses, and ends in RTI
    vbi,        // a handler of the Atari's vertical blank
    naked,      // only assembly, with no code added before or after
  };

  SymbolId symbol;
  Type result;
  std::vector<SymbolId> locals;
  IdVector<ValueId, Inst> values;
  IdVector<BlockId, Block> blocks;
  bool is_library = false;  // from xcc's own C library, which is optimised at every level
  bool never_inline = false;
  bool always_inline = false;
  Kind kind = Kind::ordinary;

  const Inst& operator[](ValueId id) const { return values[id]; }
  Inst& operator[](ValueId id) { return values[id]; }
  const Block& operator[](BlockId id) const { return blocks[id]; }
  Block& operator[](BlockId id) { return blocks[id]; }

  // Equal constants share one id. Like every addition to `values`, these invalidate references.
  ValueId constant(Type type, uint64_t bits);
  ValueId address(SymbolId object, uint64_t offset = 0, Op part = Op::address);
  ValueId add_parameter(BlockId block, Type type);
  ValueId append(BlockId block, Inst inst);

  // The bits of an Op::constant.
  std::optional<uint64_t> known(ValueId id) const;
  // What a load reads or a store writes.
  Type access_type(const Inst& access) const;

  std::map<std::tuple<Op, Type, SymbolId, uint64_t>, ValueId> constants;
};

// The user's assembly, which no pass reads or changes. Operand k of its instruction is the address
// that names[k] stands for.
struct AsmBlock {
  std::string text;
  std::vector<std::string> names;
  bool operator==(const AsmBlock&) const = default;
};

struct Module {
  SymbolTable symbols;
  std::map<SymbolId, Function> functions;  // those that have a body
  std::vector<AsmBlock> asm_blocks;
  std::vector<std::string> files;
  // Set when this is a whole program: nothing outside then names any other symbol.
  SymbolId entry;
};

// Calls `visit` with a reference to each operand of a terminator, edge arguments included.
template <class T, class Visit>
void for_each_operand(T& terminator, Visit visit) {
  if (terminator.value) visit(terminator.value);
  for (auto& edge : terminator.edges) {
    for (auto& argument : edge.arguments) visit(argument);
  }
}

// Renumbers blocks in reverse postorder and values by first appearance, and drops the unused ones.
void compact(Function& fn);

}  // namespace xcc::ir
