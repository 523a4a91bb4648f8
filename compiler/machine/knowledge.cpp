#include "compiler/machine/knowledge.h"

#include <algorithm>

#include "compiler/machine/liveness.h"

namespace xcc::mir {
namespace {

using enum Register;
using witness::ExprId;
using witness::Side;

constexpr size_t kMostNames = 8;

bool contains(const std::vector<Value>& values, const Value& value) {
  return std::ranges::find(values, value) != values.end();
}

ExprId expression(const Value& value, witness::Witness& proof) {
  const auto& [symbol, label, offset, part] = value.operand;
  if (value.kind == Value::Kind::reg) return proof.reg(Side::target, value.reg);
  if (value.kind == Value::Kind::memory)
    return proof.memory(Side::target, ir::kI8, proof.address(symbol, offset));
  if (!symbol) return proof.constant(ir::kI8, offset);
  return proof.apply(part == Operand::Part::low ? ir::Op::address_low : ir::Op::address_high,
                     ir::kI8, {}, offset & 0xFFFF, symbol);
}

int32_t step_of(Op op) {
  return op == Op::inx || op == Op::iny ? 1 : op == Op::dex || op == Op::dey ? -1 : 0;
}

}  // namespace

std::optional<Value> Value::operand_of(const Inst& inst) {
  if (inst.is_volatile || inst.operand.label) return std::nullopt;
  if (inst.mode == Mode::immediate)
    return inst.operand.symbol ? Value{.operand = inst.operand} : number(inst.operand.offset);
  if (inst.mode == Mode::absolute && inst.operand.symbol) return Value{Kind::memory, inst.operand};
  return std::nullopt;
}

std::optional<Move> move_of(const Inst& inst) {
  if (inst.kind != Inst::Kind::instruction) return std::nullopt;
  const auto operand = Value::operand_of(inst);
  // clang-format off
  switch (inst.op) {
    case Op::lda: return Move{a, operand};
    case Op::ldx: return Move{x, operand};
    case Op::ldy: return Move{y, operand};
    case Op::tax: return Move{x, Value::of(a)};
    case Op::tay: return Move{y, Value::of(a)};
    case Op::txa: return Move{a, Value::of(x)};
    case Op::tya: return Move{a, Value::of(y)};
    default: break;
  }
  // clang-format on
  const bool is_identity =
      ((inst.op == Op::ora || inst.op == Op::eor) && operand == Value::number(0)) ||
      (inst.op == Op::and_ && operand == Value::number(0xFF));
  return is_identity ? std::optional(Move{a, Value::of(a)}) : std::nullopt;
}

static std::optional<Register> register_of(const Inst& inst, Op of_a, Op of_x, Op of_y) {
  if (is(inst, of_a)) return a;
  if (is(inst, of_x)) return x;
  return is(inst, of_y) ? std::optional(y) : std::nullopt;
}

std::optional<Register> stored_by(const Inst& inst) {
  return register_of(inst, Op::sta, Op::stx, Op::sty);
}
std::optional<Register> compared_by(const Inst& inst) {
  return register_of(inst, Op::cmp, Op::cpx, Op::cpy);
}

bool Knowledge::holds(Register reg, const Value& value) const {
  return contains(all_names_of(value), Value::of(reg));
}

std::optional<int32_t> Knowledge::number_in(Register reg) const {
  for (const Value& value : equals(reg)) {
    if (value.kind == Value::Kind::constant && !value.operand.symbol) return value.operand.offset;
  }
  return std::nullopt;
}

bool Knowledge::flags_show(const Value& value) const {
  return std::ranges::any_of(all_names_of(value),
                             [&](const Value& name) { return contains(equals_[kFlags], name); });
}

Knowledge::Values Knowledge::all_names_of(const Value& value) const {
  Values names{value};
  for (size_t i = 0; i < names.size(); ++i) {
    for (const Register reg : {a, x, y}) {
      if (names[i] != Value::of(reg) && !contains(equals(reg), names[i])) continue;
      if (!contains(names, Value::of(reg))) names.push_back(Value::of(reg));
      std::ranges::copy_if(equals(reg), std::back_inserter(names),
                           [&](const Value& v) { return !contains(names, v); });
    }
  }
  return names;
}

void Knowledge::learn(const Value& known, const Value& alias) {
  for (const Register reg : {a, x, y}) {
    const bool is_same = known == Value::of(reg) || contains(equals(reg), known);
    if (is_same && alias != Value::of(reg) && equals(reg).size() < kMostNames)
      equals(reg).push_back(alias);
  }
  if (contains(equals_[kFlags], known) && equals_[kFlags].size() < kMostNames)
    equals_[kFlags].push_back(alias);
}

void Knowledge::forget(const Value& value) {
  for (Values& values : equals_) std::erase(values, value);
  if (value.kind == Value::Kind::reg) equals(value.reg).clear();
}

void Knowledge::forget_written(const Inst& store, const Program& program) {
  const SymbolId object =
      uses_pointer(store.mode) || !store.operand.symbol ? store.object : store.operand.symbol;
  const bool is_one_byte = store.mode == Mode::absolute && store.operand.symbol;
  for (Values& values : equals_) {
    std::erase_if(values, [&](const Value& value) {
      if (value.kind != Value::Kind::memory) return false;
      if (is_one_byte) return value.operand == store.operand;
      return object ? value.operand.symbol == object
                    : program.symbols[value.operand.symbol].is_exposed;
    });
  }
}

void Knowledge::forget_all_but(Registers kept) {
  for (Values& values : equals_)
    std::erase_if(values, [](const Value& value) { return value.kind == Value::Kind::memory; });
  for (const Register reg : {a, x, y}) {
    if (!kept.contains(reg)) forget(Value::of(reg));
  }
  if (!kept.contains(z) || !kept.contains(n)) equals_[kFlags].clear();
  if (!kept.contains(c)) carry_.reset();
  compared_.reset();
}

void Knowledge::step(const Inst& inst, const Program& program) {
  if (is_call(inst) || inst.kind == Inst::Kind::inline_asm)
    return forget_all_but(Registers::all() - effects_in(program, inst).writes);
  const Effects effects = effects_of(inst);
  const auto operand = Value::operand_of(inst);
  Values result;  // the names of the byte that the instruction gives, as far as they are known
  if (const auto move = move_of(inst); move && move->from) result = all_names_of(*move->from);
  if (const int32_t change = step_of(inst.op); change != 0) {
    if (const auto old = number_in(effects.writes.contains(x) ? x : y))
      result = all_names_of(Value::number(*old + change));
  }
  if (effects.writes_memory) forget_written(inst, program);
  if (!effects.writes.empty() || effects.writes_memory) compared_.reset();
  if (const auto compared = compared_by(inst); compared && operand)
    compared_.emplace(*compared, *operand);
  if (effects.writes.contains(z)) equals_[kFlags].clear();
  if (effects.writes.contains(c)) carry_.reset();
  if (is(inst, Op::clc) || is(inst, Op::sec)) carry_ = inst.op == Op::sec;

  for (const Register reg : {a, x, y}) {
    if (!effects.writes.contains(reg)) continue;
    forget(Value::of(reg));
    std::erase(result, Value::of(reg));
    result.resize(std::min(result.size(), kMostNames));
    if (!result.empty()) learn(result.front(), Value::of(reg));
    equals(reg) = result;
    if (inst.kind != Inst::Kind::instruction) continue;
    equals_[kFlags] = result;
    equals_[kFlags].push_back(Value::of(reg));
  }
  if (const auto stored = stored_by(inst)) {
    if (operand) learn(Value::of(*stored), *operand);
  } else if (effects.writes_memory && operand) {
    equals_[kFlags] = {*operand};
  } else if (const auto compared = compared_by(inst); compared && operand == Value::number(0)) {
    equals_[kFlags] = all_names_of(Value::of(*compared));
    carry_ = true;
  }
}

void Knowledge::assume(Condition condition) {
  if (condition.flag == c) carry_ = condition.value;
}

bool Knowledge::meet(const Knowledge& other) {
  size_t lost = carry_ && carry_ != other.carry_ ? 1 : 0;
  if (lost != 0) carry_.reset();
  if (compared_ && compared_ != other.compared_) {
    compared_.reset();
    ++lost;
  }
  for (const Register reg : {a, x, y})
    lost +=
        std::erase_if(equals(reg), [&](const Value& value) { return !other.holds(reg, value); });
  lost +=
      std::erase_if(equals_[kFlags], [&](const Value& value) { return !other.flags_show(value); });
  return lost != 0;
}

Knowledge Knowledge::at_label(const Inst& first) const {
  Knowledge kept;
  if (compared_by(first)) kept.compared_ = compared_;
  kept.carry_ = carry_;
  for (size_t holder = 0; holder < equals_.size(); ++holder) {
    // An equation can name only the registers before its own.
    Values usable = equals_[holder];
    std::erase_if(usable, [&](const Value& v) {
      return v.kind == Value::Kind::reg && static_cast<size_t>(v.reg) >= holder;
    });
    if (!usable.empty())
      kept.equals_[holder] = {*std::ranges::min_element(usable, {}, &Value::kind)};
  }
  return kept;
}

void Knowledge::state(witness::Witness& proof, witness::Cut& cut) const {
  const auto set = [&](Register reg, ExprId value) {
    cut.equations.push_back({proof.reg(Side::target, reg), value});
  };
  for (const Register reg : {a, x, y}) {
    for (const Value& value : equals(reg)) set(reg, expression(value, proof));
  }
  for (const Value& value : equals_[kFlags]) {
    const ExprId byte = expression(value, proof);
    set(z, proof.apply(ir::Op::eq, ir::kI1, {byte, proof.constant(ir::kI8, 0)}));
    set(n, proof.apply(ir::Op::extract, ir::kI1, {byte}, 7));
  }
  if (compared_) {
    const ExprId left = proof.reg(Side::target, compared_->first),
                 right = expression(compared_->second, proof);
    set(z, proof.apply(ir::Op::eq, ir::kI1, {left, right}));
    set(n, proof.apply(ir::Op::extract, ir::kI1, {proof.apply(ir::Op::sub, ir::kI8, {left, right})},
                       7));
    set(c, proof.apply(ir::Op::ule, ir::kI1, {right, left}));
  }
  if (carry_) set(c, proof.constant(ir::kI1, *carry_ ? 1 : 0));
}

}  // namespace xcc::mir
