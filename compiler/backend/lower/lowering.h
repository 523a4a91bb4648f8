// Builds the graph of a function of byte-split IR. Words exist only as lists of bytes here.
#pragma once

#include <map>
#include <span>
#include <tuple>

#include "compiler/analysis/frequency.h"
#include "compiler/backend/lower/lower.h"

namespace xcc::backend {

class Lowering {
 public:
  Lowering(const ir::Function& fn, Linkage& linkage);
  Lowered run() &&;

 private:
  using Kind = Node::Kind;
  using ValueId = ir::ValueId;

  // What is known of a value from its live uses.
  struct Demand {
    unsigned uses = 0;
    unsigned bytes = 0;  // from the lowest
    bool leaves_block = false;
  };
  // An i1, as the terminator that could test it.
  struct Test {
    Kind kind = Kind::if_equal;
    Var left, right;  // `left` is the flag of `if_carry`
    bool is_inverted = false;
  };
  // The carry out of a node comes with it, whether or not anything takes it.
  struct Outputs {
    Var result, carry;
  };
  struct Case {
    uint64_t value;
    Edge edge;
  };

  // lowering.cpp
  void find_demands();
  void add_blocks();
  void lower_block(ir::BlockId id);
  Bytes lower(ValueId id);
  Bytes bytes_of(ValueId id);
  Var byte_of(ValueId id) { return bytes_of(id)[0]; }
  Bytes address_bytes(SymbolId symbol, uint64_t offset);
  Var constant(mir::Operand value);
  Bytes new_bytes(size_t count);
  void append(Node node);
  Var compute(Node node);
  Var logic(mir::Op op, Var left, Var right);
  Outputs carrying(Kind kind, mir::Op op, Var left, Var right, Var carry);
  Outputs add(Var left, Var right, Var carry);
  Outputs subtract(Var left, Var right, Var carry);
  Outputs shift(mir::Op op, Var value, Var carry);
  Outputs with_carry(const ir::Inst& inst);
  Bytes offset_by(const Bytes& pointer, Var low, Var high);
  Var sign_fill(Var byte);
  Place place_of(const ir::Inst& access);
  Place indirect_place(Place place, Bytes pointer, uint64_t offset);
  Var load(const Place& place);
  void store(Var value, const Place& place);

  // conditions.cpp
  bool is_lazy(ValueId bit) const;
  bool is_junction(ValueId bit) const;
  Test test_of(ValueId bit);
  Test compute_test(ValueId bit);
  Test test_bit(Var byte, unsigned position);
  Var carry_of(ValueId bit);
  Var carry_of(const Test& test);
  Var byte_from_bit(ValueId bit);
  void branch_on(ValueId bit, const Edge& if_true, const Edge& if_false);
  void end_with_test(const Test& test, Edge if_true, Edge if_false);
  Bytes choose(ValueId bit, Bytes if_true, Bytes if_false);
  size_t lower_selects(std::span<const ValueId> insts);

  // control.cpp
  BlockId new_block(float share);
  Edge edge_to(BlockId block) const;
  void end_block(Node terminator, std::vector<Edge> edges);
  void lower_terminator(ir::BlockId id);
  void switch_on(std::span<const Var> value, std::span<const Case> cases, const Edge& otherwise);
  void search_cases(Var value, std::span<const Case> cases, const Edge& otherwise, unsigned least,
                    unsigned most);
  void jump_by_table(Var value, std::span<const Case> cases, const Edge& otherwise, unsigned most);

  // calls.cpp
  void lower_entry();
  void keep_own_bits(ir::Type type, Bytes& received);
  void open_frame();
  void trap_unless(Var carry);
  void lower_return(ValueId value);
  RegisterVars pass(const Bytes& bytes, std::span<const mir::Location> locations);
  Bytes call(SymbolId callee, const mir::Contract& contract, const Bytes& arguments, bool reenters);
  Bytes lower_call(const ir::Inst& inst);
  Bytes call_indirect(const ir::Inst& inst, const Bytes& arguments, bool reenters);
  void run_assembly(const ir::Inst& inst, bool reenters);

  // arithmetic.cpp
  Bytes lower_arithmetic(ValueId id);
  Bytes call_routine(const Arithmetic& job, const Bytes& left, const Bytes& right,
                     ir::BlockId block);
  Bytes shift_by_table(const ir::Inst& inst);
  size_t unsigned_size(const Bytes& bytes) const;
  size_t signed_size(const Bytes& bytes) const;
  Bytes extended(Bytes bytes, size_t size, bool is_signed);

  const ir::Function& fn_;
  Linkage& linkage_;
  ir::Cfg cfg_;
  Loops loops_;
  Frequencies frequencies_;
  IdVector<ValueId, SymbolId> objects_;
  IdVector<ValueId, Demand> demands_;
  Lowered out_;
  Graph& graph_ = out_.graph;

  BlockId block_;  // where nodes go
  SourceLine line_;
  std::map<mir::Operand, Var> constants_;

  // The nodes of the current block that give a carry, by what they compute.
  std::map<std::tuple<Kind, mir::Op, Var, Var, Var>, Outputs> carriers_;
  std::map<std::pair<mir::Op, Var>, Var> shifted_out_;
  std::map<ValueId, Var> carries_;  // of each i1 that this block has put in the carry

  // The outputs of each call of a routine, by its block and its arguments.
  std::map<std::tuple<ir::BlockId, SymbolId, Bytes>, Bytes> routine_outputs_;

  Bytes& frame_ = out_.frame;
  std::map<SymbolId, uint32_t> frame_offsets_;
  uint32_t frame_size_ = 0;
};

// A byte of a contract that lies in memory.
inline Place place_at(SymbolId symbol, int32_t offset) {
  return {.symbol = symbol, .offset = offset, .object = symbol};
}

}  // namespace xcc::backend
