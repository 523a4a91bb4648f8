// A pass's reason why its output (the target) behaves as its input (the source).
//
// A witness holds only goals. The checker assumes a cut's relation when it starts there, runs both
// sides to the next cut, and must prove that cut's relation. A wrong witness can only fail.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "semantics/ir/ir.h"
#include "semantics/mir/mir.h"

namespace xcc::witness {

using ExprId = Id<struct ExprTag>;

enum class Side : uint8_t { source, target };

// An expression over the states of both sides. Its operands come before it in the table.
struct Expr {
  enum class Kind : uint8_t {
    variable,   // an IR value that is available at the cut, or a register, of one side
    memory,     // what a load of `operation.type` from the pointer operands[0] gives on one side
    operation,  // a pure IR operation or a constant, with `operands` in place of its own
  };
  Kind kind = Kind::operation;
  Side side = Side::source;
  uint32_t variable = 0;
  ir::Inst operation;
  std::vector<ExprId> operands;
};

// `place` is a variable or memory. The checker assumes a cut's equations by assigning them in
// order, so a right-hand side sees the earlier ones. It may also read its own place, to keep part
// of it: "the low byte of v is n" is v = concat(n, extract(v, 8)). A value of the target IR cannot
// be a place; it stands for its own definition.
struct Equation {
  ExprId place;
  ExprId value;
};

// A block of the IR, or a label of machine code. The entries of both sides always correspond.
using Point = uint32_t;

// The checker runs the target to the next point that has a cut, and then the source to the first
// point that is paired with it. So each cycle of the target needs a cut, both sides must move
// between two cuts, and proofs are quickest with a cut at every block that has a counterpart.
struct Cut {
  Point source = 0;
  Point target = 0;
  // Variables that no equation names are unrelated.
  std::vector<Equation> equations;
  // Both memories are equal but for these `memory` expressions, and for locals that only one has.
  std::vector<ExprId> differing;
  // i1 expressions that hold here.
  std::vector<ExprId> conditions;
  // i1 expressions over values of the target IR alone. They are proved here, and assumed in every
  // block that this one dominates, as are the conditions of the target's dominating branches.
  std::vector<ExprId> invariants;
};

// The checker puts the callee's body in the place of a call of the source, and compares the result
// with the target. It numbers the copy as follows: with V values and B blocks so far, the callee's
// value v becomes V + v and its block b becomes B + b. One more block follows, which holds the rest
// of the calling block; the call's id is its parameter, unless the callee gives no value.
struct Inlining {
  ir::ValueId call;
  std::vector<SymbolId> locals;  // the new local for each of the callee's, in order
};

struct Witness {
  IdVector<ExprId, Expr> exprs;
  std::vector<Cut> cuts;
  std::vector<Inlining> inlinings;  // applied in order
  // Hints, which split one hard goal into easy ones. When the source computes one of these values,
  // or the pointer of one of these accesses, the checker tries to prove it equal to the expression
  // (over the target's values), and if so goes on with that.
  std::map<ir::ValueId, ExprId> value_hints, pointer_hints;
  // Constants whose contents the proof needs at offsets that vary. Others are left unknown there,
  // which keeps goals small.
  std::vector<SymbolId> opened_tables;

  ExprId value(Side side, ir::ValueId id) {
    return exprs.add({.kind = Expr::Kind::variable, .side = side, .variable = id.index});
  }
  ExprId reg(Side side, mir::Register name) {
    return exprs.add(
        {.kind = Expr::Kind::variable, .side = side, .variable = static_cast<uint32_t>(name)});
  }
  ExprId memory(Side side, ir::Type type, ExprId pointer) {
    return exprs.add({.kind = Expr::Kind::memory,
                      .side = side,
                      .operation = {.type = type},
                      .operands = {pointer}});
  }
  ExprId apply(ir::Op op, ir::Type type, std::vector<ExprId> operands, uint64_t imm = 0,
               SymbolId symbol = {}) {
    return exprs.add({.operation = {.op = op, .type = type, .imm = imm, .symbol = symbol},
                      .operands = std::move(operands)});
  }
  ExprId constant(ir::Type type, uint64_t bits) { return apply(ir::Op::constant, type, {}, bits); }
  ExprId address(SymbolId symbol, uint64_t offset = 0) {
    return apply(ir::Op::address, ir::kPtr, {}, offset & 0xFFFF, symbol);
  }
};

// A change to the symbol table. It is its own witness: the checker recomputes why it is allowed.
struct SymbolChange {
  enum class Kind : uint8_t {
    remove,         // nothing that stays names it
    make_private,   // no pointer to it gets away, and its address never becomes an integer
    make_constant,  // it is private, and nothing writes to it
  };
  Kind kind = Kind::remove;
  SymbolId symbol;
};

void apply(const SymbolChange& change, ir::Module& module);

}  // namespace xcc::witness
