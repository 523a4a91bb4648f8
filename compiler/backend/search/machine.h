// A 6502 that knows which variable each register holds. The search runs nodes on it to learn their
// cost, and emission runs the winners again to get the instructions.
//
// Every live variable is in its home, or else in a register that is marked dirty. So a value is
// stored only when its last register is wanted for something else.
#pragma once

#include <cstdint>

#include "compiler/backend/graph.h"

namespace xcc::backend {

struct State {
  RegisterVars held;
  Var carry;                 // a flag, or kZero or kOne
  Var sign_zero;             // the variable that N and Z describe
  bool is_mirrored = false;  // the block's comparison has its sides swapped, and gives the opposite
  uint16_t dirty = 0;        // a bit for each register; copies of one variable agree

  bool is_dirty(Reg reg) const { return (dirty >> reg & 1) != 0; }
  // A bit for each register that holds the variable.
  unsigned holders(Var var) const {
    return (held[kA] == var ? 1U : 0U) | (held[kX] == var ? 2U : 0U) | (held[kY] == var ? 4U : 0U);
  }
  bool holds(Var var) const { return holders(var) != 0; }
  void forget(Var var);
  bool operator==(const State&) const = default;
};

// What an instruction works on: a constant, a variable's home, or a place.
struct Address {
  mir::Mode mode = mir::Mode::implied;
  Var var;
  const Place* place = nullptr;
  SymbolId routine;
};

// Receives the instructions of the chosen code.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void instruction(mir::Op op, const Address& address) = 0;
  // A branch over the next instruction.
  virtual void skip(mir::Op branch) = 0;
  virtual void inline_asm(uint32_t block) = 0;
};

// The decisions taken in one run of a node, two bits each. Counting through them like an odometer
// tries every way to do the node.
class Choices {
 public:
  explicit Choices(uint32_t digits = 0) : digits_(digits) {}

  unsigned take(unsigned count) {
    limits_ |= (count - 1) << shift_;
    shift_ += 2;
    return digits_ >> (shift_ - 2) & 3;
  }
  // The way that comes after the one just run, if there is one.
  std::optional<uint32_t> next() const;

 private:
  uint32_t digits_, limits_ = 0, shift_ = 0;
};

class Machine {
 public:
  // The cost is cycles + byte_weight x bytes.
  Machine(const Graph& graph, const State& state, float byte_weight, Sink* sink = nullptr)
      : graph_(graph), state_(state), byte_weight_(byte_weight), sink_(sink) {}

  // Does a node, but for a terminator's own branch. Fails if the choices cannot do it.
  bool run(const Node& node, Choices& choices);
  // Brings about a state in which all else is in its home.
  void enter(const State& wanted);
  // Stores the variables of these registers.
  void flush(unsigned registers);
  // Stores every variable and forgets it. A pending carry stays.
  void forget_registers();

  const State& state() const { return state_; }
  float cost() const { return cost_; }

 private:
  using Op = mir::Op;
  static constexpr unsigned kIndexRegisters = 1U << kX | 1U << kY;

  // machine.cpp
  unsigned choose(unsigned count) { return choices_ != nullptr ? choices_->take(count) : 0; }
  Reg choose_register(Var var, unsigned allowed = kAllRegisters);
  void emit(Op op, const Address& address = {});
  void emit_unless(Op branch, Op op, const Address& address, float chance);
  bool survives(Var var) const;
  const Place* place_of(Var var) const;
  Address address_of(Var var, unsigned index_registers = kIndexRegisters);
  Address address_of(const Place& place, unsigned index_registers = kIndexRegisters);
  void flush(Var var);
  void store_from(Reg reg, const Address& address);
  void transfer(Reg from, Reg to);
  void offer_accumulator();
  void vacate(Reg reg);
  void load(Reg reg, Var var);
  void load_from(Reg reg, const Place& place);
  void load_all(const RegisterVars& wanted);
  void claim(Reg reg);
  void define(Reg reg, Var var);
  void overwrite_carry(Var with);
  void need_carry(Var carry);

  // templates.cpp
  void dispatch(const Node& node);
  void copy(const Node& node);
  void store(const Node& node);
  void accumulate(const Node& node, Op op, Var left, Var right);
  void commute(const Node& node, Op op);
  void add(const Node& node);
  bool count(const Node& node, int amount);
  bool count_carry(const Node& node);
  void subtract(const Node& node);
  void compare(Var left, Var right, Var carry_out);
  void shift(const Node& node);
  void sign_fill(const Node& node);
  void step(const Node& node);
  void step_unless(Op branch, Op op, const Node& node, Var tested, float chance);
  bool is_in_place(const Node& node) const;
  void modified_in_place(const Node& node);
  void call(const Node& node);
  void test(const Node& node);

  const Graph& graph_;
  State state_;
  float byte_weight_, cost_ = 0;
  Sink* sink_;
  const Node* node_ = nullptr;
  Choices* choices_ = nullptr;
  unsigned pinned_ = 0;  // index registers that the node at hand still needs
  bool has_failed_ = false;
};

// The state as a block sees it when it is entered along an edge.
State state_on_edge(const Graph& graph, const Block& from, size_t edge, State state);

}  // namespace xcc::backend
