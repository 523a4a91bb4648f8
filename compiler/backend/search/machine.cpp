// Moves between registers and homes. None of them touches the carry.
#include "compiler/backend/search/machine.h"

#include <algorithm>
#include <bit>

namespace xcc::backend {

using mir::Mode;

static constexpr std::array kLoads{mir::Op::lda, mir::Op::ldx, mir::Op::ldy};
static constexpr std::array kStores{mir::Op::sta, mir::Op::stx, mir::Op::sty};

static Reg first_of(unsigned registers) { return static_cast<Reg>(std::countr_zero(registers)); }

void State::forget(Var var) {
  dirty &= ~holders(var);
  std::ranges::replace(held, var, Var{});
  if (sign_zero == var) sign_zero = {};
  if (carry == var) carry = {};
}

std::optional<uint32_t> Choices::next() const {
  for (uint32_t shift = shift_; shift != 0;) {
    shift -= 2;
    if ((digits_ >> shift & 3) < (limits_ >> shift & 3)) {
      return (digits_ & ((4U << shift) - 1)) + (1U << shift);
    }
  }
  return std::nullopt;
}

bool Machine::run(const Node& node, Choices& choices) {
  node_ = &node;
  choices_ = &choices;
  pinned_ = 0;
  dispatch(node);
  for (const Var var : node.last_uses) {
    if (std::ranges::find(node.out, var) == node.out.end()) state_.forget(var);
  }
  node_ = nullptr;
  choices_ = nullptr;
  return !has_failed_;
}

void Machine::enter(const State& wanted) {
  for (const Reg reg : kRegs) {
    if ((wanted.holders(state_.held[reg]) & wanted.dirty) == 0) flush(1U << reg);
  }
  load_all(wanted.held);
  if (wanted.carry) need_carry(wanted.carry);
}

void Machine::flush(unsigned registers) {
  for (const Reg reg : kRegs) {
    if ((registers >> reg & 1) != 0 && state_.is_dirty(reg)) flush(state_.held[reg]);
  }
}

void Machine::forget_registers() {
  flush(kAllRegisters);
  state_ = {.carry = graph_.is_flag(state_.carry) ? state_.carry : Var{},
            .is_mirrored = state_.is_mirrored};
}

// One of the allowed registers that holds the variable, or else any of them.
Reg Machine::choose_register(Var var, unsigned allowed) {
  if (var && (state_.holders(var) & allowed) != 0) return first_of(state_.holders(var) & allowed);
  if (!std::has_single_bit(allowed)) {
    for (unsigned skipped = choose(std::popcount(allowed)); skipped != 0; --skipped) {
      allowed &= allowed - 1;
    }
  }
  return first_of(allowed);
}

// Homes are priced as if they were all in page zero, where the linker puts the busy ones.
void Machine::emit(Op op, const Address& address) {
  const Mode mode = address.mode == Mode::absolute && address.var ? Mode::zero_page : address.mode;
  cost_ += static_cast<float>(cpu::base_cycles(op, mode)) +
           byte_weight_ * static_cast<float>(cpu::size_of(mode));
  // Page zero can only be indexed by X.
  if (mode == Mode::absolute_y) cost_ += 1.0F / 16;
  if (sink_ != nullptr) sink_->instruction(op, address);
}

// An instruction that runs with the given chance, when the branch over it is not taken.
void Machine::emit_unless(Op branch, Op op, const Address& address, float chance) {
  if (sink_ != nullptr) sink_->skip(branch);
  const float before = cost_;
  emit(op, address);
  const float bytes = graph_.is_for_size ? cost_ - before : 0;  // these count even if it is skipped
  cost_ = before + 3 + 2 * byte_weight_ + std::max(bytes, chance * (cost_ - before - 1));
}

bool Machine::survives(Var var) const {
  return std::ranges::find(node_->last_uses, var) == node_->last_uses.end();
}

const Place* Machine::place_of(Var var) const {
  const auto& place = graph_.vars[var].place;
  return place ? &*place : nullptr;
}

// Makes a variable readable as an operand. Leaves A alone unless that is empty.
Address Machine::address_of(Var var, unsigned index_registers) {
  if (graph_.is_constant(var)) return {.mode = Mode::immediate, .var = var};
  flush(var);
  if (const Place* place = place_of(var)) return address_of(*place, index_registers);
  return {.mode = Mode::absolute, .var = var};
}

Address Machine::address_of(const Place& place, unsigned index_registers) {
  if (place.is_direct()) return {.mode = Mode::absolute, .place = &place};
  Mode mode = Mode::indirect_y;
  Reg reg = kY;
  if (place.is_indirect()) {
    flush(place.low);
    flush(place.high);
    // STA (zp),Y reads the address before it writes it.
    if (place.is_device && node_->kind == Node::Kind::store) {
      mode = Mode::indirect_x;
      reg = kX;
    }
  } else {
    reg = choose_register(place.index, index_registers);
    mode = reg == kX ? Mode::absolute_x : Mode::absolute_y;
  }
  load(reg, place.index);
  pinned_ |= 1U << reg;
  return {.mode = mode, .place = &place};
}

// A variable is dirty at an indexed place only until the store that follows its definition.
void Machine::flush(Var var) {
  const unsigned holders = state_.holders(var) & state_.dirty;
  if (holders == 0) return;
  state_.dirty &= ~holders;
  const Place* place = place_of(var);
  store_from(first_of(holders),
             {.mode = Mode::absolute, .var = place != nullptr ? Var{} : var, .place = place});
}

void Machine::store_from(Reg reg, const Address& address) { emit(kStores[reg], address); }

void Machine::transfer(Reg from, Reg to) {
  vacate(to);
  if (from == kA) {
    emit(to == kX ? Op::tax : Op::tay);
  } else {
    emit(from == kX ? Op::txa : Op::tya);
  }
  state_.held[to] = state_.sign_zero = state_.held[from];
  if (state_.is_dirty(from)) state_.dirty |= 1U << to;
}

// A is about to be overwritten. What it holds may move to an index register instead of its home.
void Machine::offer_accumulator() {
  const unsigned spare = kIndexRegisters & ~pinned_ & ~state_.dirty;
  if (!state_.is_dirty(kA) || state_.holders(state_.held[kA]) != 1U << kA) return;
  if (spare != 0 && choose(2) == 1) transfer(kA, choose_register({}, spare));
}

void Machine::vacate(Reg reg) {
  if (state_.holders(state_.held[reg]) == 1U << reg) flush(1U << reg);
  state_.held[reg] = {};
  state_.dirty &= ~(1U << reg);
}

void Machine::load(Reg reg, Var var) {
  const Var old = state_.held[reg];
  if (old == var) return;
  const Place* place = place_of(var);
  if (reg == kA) {
    if (state_.holds(var)) {
      pinned_ |= state_.holders(var);
      offer_accumulator();
      return transfer(first_of(state_.holders(var)), kA);
    }
  } else if (state_.held[kA] == var || (place != nullptr && place->is_indirect()) ||
             ((state_.holders(var) & state_.dirty) != 0 && !state_.held[kA])) {
    load(kA, var);
    return transfer(kA, reg);
  }

  const uint8_t distance = static_cast<uint8_t>(var.index - old.index);
  if (reg != kA && is_number(old) && is_number(var) && (distance == 1 || distance == 0xFF)) {
    const std::array steps{Op::inx, Op::iny, Op::dex, Op::dey};
    emit(steps[reg - kX + (distance == 1 ? 0 : 2)]);
  } else if (place != nullptr) {
    flush(var);
    load_from(reg, *place);
  } else {
    if (reg == kA) offer_accumulator();
    const Address address = address_of(var);
    vacate(reg);
    emit(kLoads[reg], address);
  }
  state_.held[reg] = state_.sign_zero = var;
}

void Machine::load_from(Reg reg, const Place& place) {
  const Address address = address_of(place, kIndexRegisters & ~(1U << reg));
  if (reg == kA) offer_accumulator();
  vacate(reg);
  emit(kLoads[reg], address);
  state_.sign_zero = {};
}

// What moves out of A goes first, then what moves into it, then the rest.
void Machine::load_all(const RegisterVars& wanted) {
  pinned_ = kIndexRegisters;
  for (const Reg reg : {kX, kY}) {
    if (wanted[reg] && wanted[reg] == state_.held[kA]) load(reg, wanted[reg]);
  }
  for (const Reg reg : kRegs) {
    if (wanted[reg]) load(reg, wanted[reg]);
  }
}

// The node's result is about to replace what a register holds.
void Machine::claim(Reg reg) {
  if (!survives(state_.held[reg])) state_.dirty &= ~(1U << reg);
  vacate(reg);
}

// An instruction has put a new value in a claimed register, and set N and Z by it.
void Machine::define(Reg reg, Var var) {
  if (var) {
    state_.forget(var);
    state_.dirty |= 1U << reg;
  }
  state_.held[reg] = state_.sign_zero = var;
}

void Machine::overwrite_carry(Var with) {
  has_failed_ |= graph_.is_flag(state_.carry) && survives(state_.carry);
  state_.carry = with;
}

void Machine::need_carry(Var carry) {
  if (state_.carry == carry) return;
  has_failed_ |= !is_number(carry);
  overwrite_carry(carry);
  emit(carry == kZero ? Op::clc : Op::sec);
}

State state_on_edge(const Graph& graph, const Block& from, size_t edge, State state) {
  const Node& last = from.nodes.back();
  if (last.kind == Node::Kind::if_carry)
    state.carry = (edge == 0) != state.is_mirrored ? kOne : kZero;
  if (last.kind == Node::Kind::if_equal && last.in[1] != kZero && edge == 0) state.carry = kOne;
  state.sign_zero = {};
  state.is_mirrored = false;
  const Block& target = graph.blocks[from.edges[edge].target];
  for (const Var var : RegisterVars(state.held)) {
    if (var && !graph.is_constant(var) && !target.is_live_in(var)) state.forget(var);
  }
  // Another edge could not load X or Y from an array without losing what the other one must hold.
  for (const Reg reg : {kX, kY}) {
    const Var var = state.held[reg];
    if (var && !graph.vars[var].place.value_or(Place{}).is_direct()) state.held[reg] = {};
  }
  return state;
}

}  // namespace xcc::backend
