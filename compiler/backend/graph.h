// A function as selection sees it: operations on bytes and on the carry, each about one 6502
// instruction, with no registers chosen yet. It is in SSA form until `coalesce` has run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "semantics/ir/ir.h"
#include "semantics/mir/effects.h"

namespace xcc::backend {

using Var = Id<struct VarTag>;
using BlockId = Id<struct GraphBlockTag>;

// The first 256 variables are the numbers. As a carry, 0 and 1 mean clear and set.
constexpr Var number(uint64_t value) { return Var(value & 0xFF); }
constexpr bool is_number(Var var) { return var.index < 256; }
inline constexpr Var kZero = number(0), kOne = number(1);

// These index `RegisterVars`, and agree with mir::Register.
enum Reg : uint8_t { kA, kX, kY };
inline constexpr std::array kRegs{kA, kX, kY};
inline constexpr unsigned kAllRegisters = 1U << kA | 1U << kX | 1U << kY;  // as a set of bits
using RegisterVars = std::array<Var, 3>;
constexpr mir::Register register_of(Reg reg) { return static_cast<mir::Register>(reg); }

// A byte as another plus a number.
struct Origin {
  Var base;
  uint8_t distance = 0;
  bool operator==(const Origin&) const = default;
};

// A byte of memory: symbol + offset + index, or else the pointer high:low + index.
struct Place {
  SymbolId symbol;
  int32_t offset = 0;
  Var low, high, index;
  Origin origin;    // of a variable index through a pointer; see `find_origins`
  SymbolId holder;  // a global in page zero that is the pointer; `low` and `high` are then 0
  SymbolId object;  // what it is known to lie in
  bool is_volatile = false;
  bool is_device = false;  // no other address may be touched, and this one only once

  bool is_indirect() const { return static_cast<bool>(low); }
  bool is_direct() const { return !index; }
  // Whether the indexes are known to differ, by a number.
  bool is_stepped_from(const Place& other) const {
    return origin.base && origin.base == other.origin.base &&
           origin.distance != other.origin.distance;
  }
  bool operator==(const Place&) const = default;
};

struct Variable {
  enum class Kind : uint8_t { byte, constant, flag };  // a flag lives in C, within one block
  Kind kind = Kind::byte;
  bool is_high = false;
  Var partner;  // the other half of a pointer, whose home is next to this one's
  Var copy_of;  // what it repeats in order to be half of a pointer
  Var sign_of;  // the byte whose sign fills this one
  mir::Operand value;
  // Memory of the program that holds this for all of its life, so that it needs no home.
  std::optional<Place> place;
  bool travels = false;  // it has a place and leaves its block, so its load stays as a mark
};

struct Node {
  enum class Kind : uint8_t {
    copy,
    load,
    store,
    logic,  // `op` is AND, ORA or EOR
    add,
    subtract,
    signed_less,  // a subtraction whose result has the true sign in bit 7
    shift,        // `op` is ROL or ROR; with no `carry_in`, any bit may come in
    sign_fill,    // $FF if in[0] is negative, else 0
    step,         // `op` is INC or DEC, and is done on in[0] if in[1] is zero
    stack_pointer,
    call,        // of `place.symbol`, with `in` and `out` in A, X and Y
    inline_asm,  // mir::Program::asm_blocks[asm_block]

    // Each block ends with one of these. A test takes its first edge if it holds.
    jump,
    if_carry,
    if_negative,
    if_equal,
    table,    // takes the edge Block::table[in[0]]
    return_,  // with `in` in A, X and Y
    stop,     // jumps to `place.symbol`, which never returns, or with none is never reached
  };
  Kind kind = Kind::copy;
  mir::Op op = mir::Op::nop;
  RegisterVars in, out;
  Var carry_in, carry_out;
  Place place;
  mir::Registers preserved;  // by a call
  bool reenters = false;     // a call that can run this function again
  // Part of a comparison that only the block's branch reads, so it may as well give the opposite.
  bool may_mirror = false;
  uint32_t asm_block = 0;
  SourceLine line;
  std::vector<Var> last_uses;  // what it reads and nothing later does; see `mark_last_uses`

  Var result() const { return out[0]; }
  bool is_call() const { return kind == Kind::call || kind == Kind::inline_asm; }
  bool is_terminator() const { return kind >= Kind::jump; }
  // Such nodes are never dropped, and keep their order.
  bool has_effect() const {
    return kind == Kind::store || is_call() || is_terminator() || place.is_volatile;
  }
  // The signed amount of an addition of a number that neither takes nor gives a carry.
  std::optional<int> plain_addend() const;
  // Whether there may be no way to do it that leaves C alone.
  bool clobbers_carry() const;
};

struct Edge {
  BlockId target;
  std::vector<Var> arguments;
  float frequency = 0;
};

struct Block {
  std::vector<Var> parameters;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<uint32_t> table;
  ir::BlockId source;  // the block of the IR that starts here, if any
  unsigned depth = 0;  // of loops
  bool is_header = false;
  BlockId outside;           // a block in no loop that dominates this one
  float frequency = 0;       // for each call
  std::vector<Var> live_in;  // sorted, without the parameters; see `find_liveness`

  bool is_live_in(Var var) const;
};

inline constexpr BlockId kEntry{0};

struct Graph {
  Graph();

  IdVector<Var, Variable> vars;
  IdVector<BlockId, Block> blocks;
  std::vector<BlockId> order;  // the reachable blocks in reverse postorder; see `order_blocks`
  bool is_for_size = false;    // a byte outweighs the cycles of any instruction

  Var new_var(Variable::Kind kind = Variable::Kind::byte) { return vars.add({.kind = kind}); }
  bool is_constant(Var var) const { return vars[var].kind == Variable::Kind::constant; }
  bool is_flag(Var var) const { return var && vars[var].kind == Variable::Kind::flag; }

  // Visits the variables that a node reads, with those that address a variable's place.
  template <class Visit>
  void for_each_use(const Node& node, Visit visit) const {
    const auto use = [&](Var var) {
      if (var && !is_constant(var)) visit(var);
    };
    for (const Var var : {node.place.low, node.place.high, node.place.index}) use(var);
    for (const Var var : node.in) {
      if (!var) continue;
      if (const auto& place = vars[var].place) {
        for (const Var part : {place->low, place->high, place->index}) use(part);
      }
      use(var);
    }
    use(node.carry_in);
  }
};

template <class Visit>
void for_each_definition(const Node& node, Visit visit) {
  for (const Var var : {node.out[0], node.out[1], node.out[2], node.carry_out}) {
    if (var) visit(var);
  }
}

// Whether two places can be the same byte, or the first is part of the pointer of the second.
bool may_alias(const Place& a, const Place& b, const SymbolTable& symbols);

void order_blocks(Graph& graph);
IdVector<BlockId, std::vector<BlockId>> predecessors_of(const Graph& graph);

// Drops the nodes, outputs and block parameters that nothing needs.
void remove_dead_nodes(Graph& graph);

void find_liveness(Graph& graph);
// What is live at the end of a block, edge arguments included, in sorted order.
std::vector<Var> live_out(const Graph& graph, const Block& block);
void mark_last_uses(Graph& graph);

}  // namespace xcc::backend
