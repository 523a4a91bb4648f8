#include "semantics/mir/effects.h"

#include <algorithm>
#include <array>

#include "semantics/support/error.h"

namespace xcc::mir {

namespace {

using enum Register;

struct Branch {
  Op op;
  Condition condition;
};

constexpr std::array<Branch, 8> kBranches{{{Op::bcc, {c, false}},
                                           {Op::bcs, {c, true}},
                                           {Op::bne, {z, false}},
                                           {Op::beq, {z, true}},
                                           {Op::bpl, {n, false}},
                                           {Op::bmi, {n, true}},
                                           {Op::bvc, {v, false}},
                                           {Op::bvs, {v, true}}}};

// The effects of an operation on memory. `effects_of` adjusts them to the other modes.
Effects operation_effects(Op op) {
  // clang-format off
  switch (op) {
    case Op::adc: case Op::sbc:                return {{a, c}, {a, c, z, n, v}, true};
    case Op::and_: case Op::eor: case Op::ora: return {{a}, {a, z, n}, true};
    case Op::asl: case Op::lsr:                return {{}, {c, z, n}, true, true};
    case Op::rol: case Op::ror:                return {{c}, {c, z, n}, true, true};
    case Op::inc: case Op::dec:                return {{}, {z, n}, true, true};
    case Op::inx: case Op::dex:                return {{x}, {x, z, n}};
    case Op::iny: case Op::dey:                return {{y}, {y, z, n}};
    case Op::clc: case Op::sec:                return {{}, {c}};
    case Op::clv: return {{}, {v}};
    case Op::bit: return {{a}, {z, n, v}, true};
    case Op::cmp: return {{a}, {c, z, n}, true};
    case Op::cpx: return {{x}, {c, z, n}, true};
    case Op::cpy: return {{y}, {c, z, n}, true};
    case Op::lda: return {{}, {a, z, n}, true};
    case Op::ldx: return {{}, {x, z, n}, true};
    case Op::ldy: return {{}, {y, z, n}, true};
    case Op::sta: return {{a}, {}, false, true};
    case Op::stx: return {{x}, {}, false, true};
    case Op::sty: return {{y}, {}, false, true};
    case Op::tax: return {{a}, {x, z, n}};
    case Op::tay: return {{a}, {y, z, n}};
    case Op::txa: return {{x}, {a, z, n}};
    case Op::tya: return {{y}, {a, z, n}};
    case Op::tsx: return {{}, {x, z, n}};
    case Op::nop: return {};
    case Op::txs: return {.reads = {x}, .has_other = true};
    case Op::pha: return {.reads = {a}, .pushed = 1, .has_other = true};
    case Op::php: return {.reads = {c, z, n, v}, .pushed = 1, .has_other = true};
    case Op::pla: return {.writes = {a, z, n}, .pushed = -1, .has_other = true};
    case Op::plp: return {.writes = {c, z, n, v}, .pushed = -1, .has_other = true};
    default: break;
  }
  // clang-format on
  if (is_branch(op)) return {.reads = {condition_of(op).flag}, .has_other = true};
  return {.has_other = true};
}

Mode mode_of(const Inst& inst, bool in_zero_page) {
  const bool is_short = in_zero_page || !cpu::encode(inst.op, inst.mode);
  return is_short ? shortened(inst.op, inst.mode) : inst.mode;
}

}  // namespace

Effects effects_of(const Inst& inst) {
  switch (inst.kind) {
    case Inst::Kind::label:
      return {};
    case Inst::Kind::inline_asm:
      return {.writes = Registers::all(), .has_other = true};
    case Inst::Kind::jump_table:
      return {.reads = {x}, .writes = {a, z, n}, .has_other = true};
    case Inst::Kind::instruction:
      break;
  }
  Effects effects = operation_effects(inst.op);
  switch (inst.mode) {
    case Mode::implied:
      if (effects.writes_memory)
        return {effects.reads | Registers{a}, effects.writes | Registers{a}};
      break;
    case Mode::immediate:
      effects.reads_memory = false;
      break;
    case Mode::zero_page_x:
    case Mode::absolute_x:
    case Mode::indirect_x:
      effects.reads.add(x);
      break;
    case Mode::zero_page_y:
    case Mode::absolute_y:
    case Mode::indirect_y:
      effects.reads.add(y);
      break;
    default:
      break;
  }
  return effects;
}

bool is_branch(Op op) { return std::ranges::find(kBranches, op, &Branch::op) != kBranches.end(); }

Condition condition_of(Op branch) {
  const auto* found = std::ranges::find(kBranches, branch, &Branch::op);
  if (found == kBranches.end()) throw InternalError("only a branch has a condition");
  return found->condition;
}

Op branch_on(Condition condition) {
  for (const auto& [op, taken] : kBranches) {
    if (taken.flag == condition.flag && taken.value == condition.value) return op;
  }
  throw InternalError("only a flag can be branched on");
}

Op opposite_branch(Op op) {
  const Condition taken = condition_of(op);
  return branch_on({taken.flag, !taken.value});
}

bool falls_through(const Inst& inst) {
  return inst.kind != Inst::Kind::jump_table && !is(inst, Op::jmp) && !is(inst, Op::rts) &&
         !is(inst, Op::rti) && !is(inst, Op::brk);
}

Mode shortened(Op op, Mode mode) {
  const Mode twin = mode == Mode::absolute     ? Mode::zero_page
                    : mode == Mode::absolute_x ? Mode::zero_page_x
                    : mode == Mode::absolute_y ? Mode::zero_page_y
                                               : mode;
  return cpu::encode(op, twin) ? twin : mode;
}

bool has_mode(Op op, Mode mode) { return cpu::encode(op, shortened(op, mode)).has_value(); }

unsigned size_of(const Inst& inst, bool in_zero_page) {
  return cpu::size_of(mode_of(inst, in_zero_page));
}

unsigned cycles_of(const Inst& inst, bool in_zero_page) {
  return cpu::base_cycles(inst.op, mode_of(inst, in_zero_page));
}

}  // namespace xcc::mir
