// The ways to do each kind of node. Each `choose` is a fork, and the search takes every branch.
#include <cstdlib>

#include "compiler/backend/search/machine.h"

namespace xcc::backend {

using Kind = Node::Kind;
using mir::Mode;

// How often the high byte of a word changes when a small number, or one, is added to it.
static constexpr float kCarryChance = 0.25F, kWrapChance = 0.02F;
// Up to here, repeating INX is no slower than going through A.
static constexpr int kLongestCount = 4;

static mir::Op count_in(Reg reg, bool goes_up) {
  if (reg == kX) return goes_up ? mir::Op::inx : mir::Op::dex;
  return goes_up ? mir::Op::iny : mir::Op::dey;
}

void Machine::dispatch(const Node& node) {
  switch (node.kind) {
    case Kind::copy:
      return copy(node);
    case Kind::load: {
      if (node.result() && graph_.vars[node.result()].travels) return;
      const Reg reg = choose_register({}, node.place.is_indirect() ? 1U << kA : kAllRegisters);
      load_from(reg, node.place);
      return define(reg, node.result());
    }
    case Kind::store:
      return store(node);
    case Kind::logic:
      return commute(node, node.op);
    case Kind::add:
      return add(node);
    case Kind::subtract:
      return subtract(node);
    case Kind::signed_less:
      subtract(node);
      return emit_unless(Op::bvc, Op::eor, address_of(number(0x80)), kWrapChance);
    case Kind::shift:
      return shift(node);
    case Kind::sign_fill:
      return sign_fill(node);
    case Kind::step:
      return step(node);
    case Kind::stack_pointer:
      vacate(kX);
      emit(Op::tsx);
      return define(kX, node.result());
    case Kind::call:
    case Kind::inline_asm:
      return call(node);
    case Kind::if_carry:
      return need_carry(node.carry_in);
    case Kind::if_negative:
    case Kind::if_equal:
      return test(node);
    case Kind::table:
      load(kX, node.in[0]);
      return claim(kA);
    case Kind::return_:
      return load_all(node.in);
    case Kind::jump:
    case Kind::stop:
      return;
  }
}

// The register either takes the new name, or keeps the old one and is stored.
void Machine::copy(const Node& node) {
  const Var source = node.in[0];
  const Reg reg = choose_register({});
  load(reg, source);
  if (survives(source) && place_of(node.result()) == nullptr && choose(2) == 1) {
    state_.forget(node.result());
    return store_from(reg, {.mode = Mode::absolute, .var = node.result()});
  }
  const Var described = state_.sign_zero;
  claim(reg);
  define(reg, node.result());
  if (described != source) state_.sign_zero = described == node.result() ? Var{} : described;
}

void Machine::store(const Node& node) {
  const Var value = node.in[0];
  const Place* own = place_of(value);
  const bool is_own_place = own != nullptr && *own == node.place;
  if (is_own_place && (state_.holders(value) & state_.dirty) == 0) return;
  const Reg reg = node.place.is_direct() ? choose_register(value) : kA;
  load(reg, value);
  if (is_own_place) state_.dirty &= ~state_.holders(value);
  store_from(reg, address_of(node.place));
}

void Machine::accumulate(const Node& node, Op op, Var left, Var right) {
  load(kA, left);
  if (survives(left) && left != right) offer_accumulator();
  const Address operand = address_of(right);
  claim(kA);
  emit(op, operand);
  define(kA, node.result());
}

void Machine::commute(const Node& node, Op op) {
  auto [left, right, unused] = node.in;
  if (state_.held[kA] != left &&
      (state_.held[kA] == right || (!graph_.is_constant(right) && choose(2) == 1))) {
    std::swap(left, right);
  }
  accumulate(node, op, left, right);
}

void Machine::add(const Node& node) {
  const Var right = node.in[1];
  if (const auto amount = node.plain_addend(); amount && count(node, *amount)) return;
  if (count_carry(node)) return;
  const bool adds_number = node.carry_in == kZero && is_number(right) && right != kZero;
  if (adds_number && !node.result()) {
    return compare(node.in[0], number(256 - right.index), node.carry_out);
  }
  if (adds_number && state_.carry == kOne) {
    accumulate(node, Op::adc, node.in[0], number(right.index - 1));
  } else {
    need_carry(node.carry_in);
    commute(node, Op::adc);
  }
  overwrite_carry(node.carry_out);
}

// Adds a small number with INX, INC and their kin. Gives false if it leaves the job to ADC.
bool Machine::count(const Node& node, int amount) {
  if (amount == 0 || std::abs(amount) > kLongestCount) return false;
  // The ways are the three registers, and then memory.
  const unsigned way = choose(is_in_place(node) && std::abs(amount) <= 2 ? 4 : 3);
  if (way == kA) return false;
  if (way == kX || way == kY) {
    const auto reg = static_cast<Reg>(way);
    load(reg, node.in[0]);
    claim(reg);
    for (int i = 0; i < std::abs(amount); ++i) emit(count_in(reg, amount > 0));
    define(reg, node.result());
  } else {
    const Address address = address_of(node.in[0], 1U << kX);
    for (int i = 0; i < std::abs(amount); ++i) emit(amount > 0 ? Op::inc : Op::dec, address);
    modified_in_place(node);
  }
  return true;
}

// Adds just a carry, or takes away just a borrow, under a branch.
bool Machine::count_carry(const Node& node) {
  const bool goes_up = node.in[1] == kZero;
  if (!graph_.is_flag(node.carry_in) || node.carry_out) return false;
  if ((!goes_up && node.in[1] != number(0xFF)) || choose(2) == 0) return false;
  step_unless(goes_up ? Op::bcc : Op::bcs, goes_up ? Op::inc : Op::dec, node, {}, kCarryChance);
  return true;
}

void Machine::step(const Node& node) {
  step_unless(Op::bne, node.op, node, node.in[1], kWrapChance);
}

void Machine::step_unless(Op branch, Op op, const Node& node, Var tested, float chance) {
  const unsigned way = choose(is_in_place(node) ? 3 : 2);
  const bool in_memory = way == 2;
  const Reg reg = way == 0 ? kX : kY;
  const Place* place = place_of(node.result());
  // The index of a place would need the register as well.
  has_failed_ |= !in_memory && tested && place != nullptr;
  Address address;
  if (in_memory) {
    address = address_of(node.in[0], 1U << kX);
  } else {
    load(reg, node.in[0]);
    pinned_ |= 1U << reg;
  }
  if (tested && state_.sign_zero != tested) {
    load(kA, tested);
    if (state_.sign_zero != tested) emit(Op::ora, address_of(kZero));
  }
  if (in_memory) {
    emit_unless(branch, op, address, chance);
    modified_in_place(node);
  } else {
    claim(reg);
    emit_unless(branch, count_in(reg, op == Op::inc), {}, chance);
    define(reg, node.result());
  }
  state_.sign_zero = {};
}

void Machine::subtract(const Node& node) {
  auto [left, right, unused] = node.in;
  Var carry = node.carry_in;
  // a - b borrows just when b - a - 1 does not.
  if (node.may_mirror && is_number(carry) && choose(2) == 1) {
    state_.is_mirrored = true;
    carry = number(carry.index ^ 1);
  }
  if (node.may_mirror && state_.is_mirrored) std::swap(left, right);
  // a - b is a + ~b, with the same carry and overflow.
  const bool is_reversed = state_.held[kA] == right && left != right && choose(2) == 1;
  if (!is_reversed && !node.result() && carry == kOne) {
    return compare(left, right, node.carry_out);
  }
  need_carry(carry);
  if (is_reversed) {
    if (survives(right)) offer_accumulator();
    const Address operand = address_of(left);
    claim(kA);
    emit(Op::eor, address_of(number(0xFF)));
    emit(Op::adc, operand);
    define(kA, node.result());
  } else {
    accumulate(node, Op::sbc, left, right);
  }
  overwrite_carry(node.carry_out);
}

void Machine::compare(Var left, Var right, Var carry_out) {
  const Place* place = place_of(right);
  const Reg reg =
      choose_register(left, place == nullptr || place->is_direct() ? kAllRegisters : 1U << kA);
  load(reg, left);
  emit(std::array{Op::cmp, Op::cpx, Op::cpy}[reg], address_of(right));
  state_.sign_zero = right == kZero ? left : Var{};
  overwrite_carry(right == kZero && !carry_out ? kOne : carry_out);
}

void Machine::shift(const Node& node) {
  const Var source = node.in[0];
  const bool goes_left = node.op == Op::rol;
  if (goes_left && !node.result() && !graph_.is_flag(node.carry_in) && choose(2) == 1) {
    return compare(source, number(0x80), node.carry_out);
  }
  Op op = goes_left ? Op::asl : Op::lsr;
  if (node.carry_in && node.carry_in != kZero) {
    need_carry(node.carry_in);
    op = node.op;
  }
  // A dead variable's home is free to be shifted for the sake of the carry.
  const bool may_spoil = !node.result() && !survives(source) && place_of(source) == nullptr;
  if ((is_in_place(node) || may_spoil) && choose(2) == 1) {
    emit(op, address_of(source, 1U << kX));
    modified_in_place(node);
  } else {
    load(kA, source);
    if (survives(source)) offer_accumulator();
    claim(kA);
    emit(op);
    define(kA, node.result());
  }
  overwrite_carry(source == kZero && !node.carry_out ? kZero : node.carry_out);
}

void Machine::sign_fill(const Node& node) {
  accumulate(node, Op::ora, node.in[0], number(0x7F));
  emit_unless(Op::bmi, Op::lda, address_of(kZero), 0.5F);
}

bool Machine::is_in_place(const Node& node) const {
  if (!node.result()) return false;
  const Place* to = place_of(node.result());
  if (to == nullptr) return node.result() == node.in[0];
  const Place* from = place_of(node.in[0]);
  return from != nullptr && !to->is_indirect() && *from == *to;
}

void Machine::modified_in_place(const Node& node) {
  state_.forget(node.in[0]);
  state_.sign_zero = node.result();
}

void Machine::call(const Node& node) {
  load_all(node.in);
  for (const Reg reg : kRegs) {
    if (!node.preserved.contains(register_of(reg))) claim(reg);
  }
  if (node.kind == Kind::call) {
    emit(Op::jsr, {.mode = Mode::absolute, .routine = node.place.symbol});
  } else if (sink_ != nullptr) {
    sink_->inline_asm(node.asm_block);
  }
  for (const Reg reg : kRegs) {
    if (node.out[reg]) define(reg, node.out[reg]);
  }
  state_.carry = state_.sign_zero = {};
}

// Sets N for `if_negative`, or Z for `if_equal`.
void Machine::test(const Node& node) {
  auto [left, right, unused] = node.in;
  if (right && right != kZero) {
    if (!graph_.is_constant(right) && choose(2) == 1) std::swap(left, right);
    return compare(left, right, {});
  }
  if (state_.sign_zero == left) return;
  if (state_.holds(left)) return compare(left, kZero, {});
  const Place* place = place_of(left);
  if (!right && !graph_.is_constant(left) && (place == nullptr || place->is_direct()) &&
      choose(2) == 1) {
    return emit(Op::bit, address_of(left));
  }
  load(choose_register(left), left);
}

}  // namespace xcc::backend
