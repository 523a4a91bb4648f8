// What the registers and flags are known to hold at one point.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "semantics/mir/effects.h"
#include "semantics/witness/witness.h"

namespace xcc::mir {

// A way to name a byte.
struct Value {
  enum class Kind : uint8_t { constant, memory, reg };
  Kind kind = Kind::constant;
  Operand operand;
  Register reg = Register::a;

  static Value of(Register name) { return {.kind = Kind::reg, .reg = name}; }
  static Value number(int32_t byte) { return {.operand = {.offset = byte & 0xFF}}; }
  // The immediate of an instruction, or the byte that it addresses if that is plain and fixed.
  static std::optional<Value> operand_of(const Inst& inst);

  bool operator==(const Value&) const = default;
};

// An instruction that copies a byte to a register, and sets N and Z from it.
struct Move {
  Register to;
  std::optional<Value> from;
};
std::optional<Move> move_of(const Inst& inst);

// The register that an instruction stores, or that it compares with its operand.
std::optional<Register> stored_by(const Inst& inst);
std::optional<Register> compared_by(const Inst& inst);

class Knowledge {
 public:
  bool holds(Register reg, const Value& value) const;
  std::optional<int32_t> number_in(Register reg) const;
  // Whether N and Z are as a load of the value would leave them.
  bool flags_show(const Value& value) const;
  // Whether N, Z and C are as a compare of the register with the value would leave them.
  bool flags_compare(Register reg, const Value& value) const {
    return compared_ == std::pair(reg, value);
  }
  std::optional<bool> carry() const { return carry_; }

  void step(const Inst& inst, const Program& program);
  void assume(Condition condition);

  // Keeps what both know. Gives whether anything was lost.
  bool meet(const Knowledge& other);

  // At a label each register keeps one fact, so that it can be stated as an equation.
  // A compare is remembered only if the first instruction there is one.
  Knowledge at_label(const Inst& first) const;
  void state(witness::Witness& proof, witness::Cut& cut) const;

 private:
  using Values = std::vector<Value>;
  static constexpr size_t kFlags = 3;

  Values& equals(Register reg) { return equals_[static_cast<size_t>(reg)]; }
  const Values& equals(Register reg) const { return equals_[static_cast<size_t>(reg)]; }
  Values all_names_of(const Value& value) const;
  void learn(const Value& known, const Value& alias);
  void forget(const Value& value);
  void forget_all_but(Registers kept);
  void forget_written(const Inst& store, const Program& program);

  std::array<Values, kFlags + 1> equals_;  // for A, X and Y, and for the byte that N and Z show
  std::optional<bool> carry_;
  std::optional<std::pair<Register, Value>> compared_;
};

// What holds at each label that is reached, as passes/track_registers.cpp finds it.
std::map<LabelId, Knowledge> knowledge_at_labels(const Function& fn, const Program& program);

}  // namespace xcc::mir
