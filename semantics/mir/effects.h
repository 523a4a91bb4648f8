// What one instruction reads, writes and costs.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "semantics/mir/mir.h"

namespace xcc::mir {

// A set of registers and flags.
class Registers {
 public:
  constexpr Registers() = default;
  constexpr Registers(std::initializer_list<Register> members) {
    for (const Register member : members) add(member);
  }
  static constexpr Registers all() { return from_bits((1U << kRegisterCount) - 1); }

  constexpr void add(Register member) { bits_ |= 1U << static_cast<unsigned>(member); }
  constexpr bool contains(Register member) const { return !(*this & Registers{member}).empty(); }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr Registers operator|(Registers other) const { return from_bits(bits_ | other.bits_); }
  constexpr Registers operator&(Registers other) const { return from_bits(bits_ & other.bits_); }
  constexpr Registers operator-(Registers other) const { return from_bits(bits_ & ~other.bits_); }
  constexpr bool operator==(const Registers&) const = default;

 private:
  static constexpr Registers from_bits(unsigned bits) {
    Registers set;
    set.bits_ = static_cast<uint8_t>(bits);
    return set;
  }
  uint8_t bits_ = 0;
};

inline constexpr Register kRegisters[] = {Register::a, Register::x, Register::y, Register::c,
                                          Register::z, Register::n, Register::v};

struct Effects {
  Registers reads, writes;     // index registers included
  bool reads_memory = false;   // the byte that the operand addresses
  bool writes_memory = false;  // likewise
  int8_t pushed = 0;           // bytes put on the hardware stack, or if negative taken off it
  bool has_other = false;      // changes S, I or D, or where execution goes on
};

// Of the instruction alone: what a callee reads and writes follows from its contract.
Effects effects_of(const Inst& inst);

bool is_branch(Op op);
Op opposite_branch(Op op);

// A branch is taken when the flag has the value.
struct Condition {
  Register flag;
  bool value;
};
Condition condition_of(Op branch);
Op branch_on(Condition condition);

constexpr bool is(const Inst& inst, Op op) {
  return inst.kind == Inst::Kind::instruction && inst.op == op;
}
// JSR, or a JMP that leaves the function.
constexpr bool is_call(const Inst& inst) {
  return is(inst, Op::jsr) || (is(inst, Op::jmp) && !inst.operand.label);
}
// Whether the next instruction can run straight after this one.
bool falls_through(const Inst& inst);

// Whether the operand is a pointer in page zero.
constexpr bool uses_pointer(Mode mode) {
  return mode == Mode::indirect_x || mode == Mode::indirect_y;
}

// The zero-page twin of an absolute mode, if the operation has one; else the mode itself.
Mode shortened(Op op, Mode mode);

// Whether the operation exists in the mode or in its zero-page twin.
bool has_mode(Op op, Mode mode);

// The cost of a real instruction that crosses no page and, if it is a branch, is not taken.
unsigned size_of(const Inst& inst, bool in_zero_page);
unsigned cycles_of(const Inst& inst, bool in_zero_page);

}  // namespace xcc::mir
