#include "compiler/backend/emit/relation.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/analysis/liveness.h"

namespace xcc::backend {
namespace {

using ir::kI16;
using ir::kI8;
using ir::Op;
using witness::ExprId;
using witness::Side;

class CutWriter {
 public:
  CutWriter(const ir::Function& fn, const Lowered& lowered, const std::set<Var>& bits,
            const Renaming& renaming, BlockId block, const State& state, Homes& homes,
            witness::Witness& witness)
      : fn_(fn),
        lowered_(lowered),
        bits_(bits),
        graph_(lowered.graph),
        names_(renaming.names),
        live_(renaming.live[block]),
        state_(state),
        homes_(homes),
        witness_(witness),
        cut_{.source = graph_.blocks[block].source.index, .target = block.index} {}

  // The first place that holds a byte stands for it, and the others are equal to that one.
  void locate_all() {
    for (const Var var : live_) locate(var);
    for (const Reg reg : kRegs) {
      const Var held = state_.held[reg];
      if (held && graph_.is_constant(held))
        add_place(held, witness_.reg(Side::target, register_of(reg)));
    }
    if (state_.carry) {
      cut_.equations.push_back({witness_.reg(Side::target, mir::Register::c),
                                witness_.constant(ir::kI1, state_.carry.index)});
    }
  }

  // An i1 that is computed at its uses is related through its operands.
  ExprId relate(ir::ValueId id) {
    const ir::Inst& inst = fn_[id];
    if (ir::is_constant(inst.op))
      return witness_.apply(inst.op, inst.type, {}, inst.imm, inst.symbol);
    const ExprId place = witness_.value(Side::source, id);
    if (!related_.insert(id).second) return place;
    ExprId value;
    if (!lowered_.bytes[id].empty()) {
      value = from_bytes(id, place);
    } else if (inst.type == ir::kI1) {
      std::vector<ExprId> operands;
      operands.reserve(inst.operands.size());
      for (const ir::ValueId operand : inst.operands) operands.push_back(relate(operand));
      value = witness_.apply(inst.op, inst.type, std::move(operands), inst.imm);
    }
    if (value) cut_.equations.push_back({place, value});
    return place;
  }

  witness::Cut finish() && { return std::move(cut_); }

 private:
  Var original_of(Var var) const {
    return graph_.vars[var].copy_of ? graph_.vars[var].copy_of : var;
  }

  // An index is located before what it addresses, and a byte before the fill that has its sign.
  void locate(Var var) {
    if (!located_.insert(var).second) return;
    const Var original = original_of(var);
    if (const Var signed_byte = graph_.vars[original].sign_of) {
      for (const Var other : live_) {
        if (original_of(other) == signed_byte) locate(other);
      }
    }
    if (const auto& place = graph_.vars[var].place) {
      add_place(var, memory_at(*place));
    } else if ((state_.holders(names_[var]) & state_.dirty) == 0) {
      const mir::Location home = homes_.of(names_[var]);
      add_place(original,
                witness_.memory(Side::target, kI8, witness_.address(home.symbol, home.offset)));
    }
    for (const Reg reg : kRegs) {
      if (state_.held[reg] == names_[var])
        add_place(original, witness_.reg(Side::target, register_of(reg)));
    }
  }

  void add_place(Var var, ExprId place) {
    if (const ExprId known = byte(var)) {
      cut_.equations.push_back({place, known});
    } else {
      places_[var] = place;
      // As an equation, so that the checker's guesses at equal values heed it.
      if (bits_.contains(var)) {
        const ExprId bit = witness_.apply(Op::extract, ir::kI1, {place});
        cut_.equations.push_back({place, witness_.apply(Op::zext, kI8, {bit})});
      }
    }
  }

  // The target's memory may be named only at a fixed place. The source's is the same.
  ExprId memory_at(const Place& place) {
    const ExprId start = witness_.address(place.symbol, place.offset);
    if (!place.index) return witness_.memory(Side::target, kI8, start);
    const Var index = *std::ranges::find(live_, place.index, [&](Var var) { return names_[var]; });
    locate(index);
    const ExprId distance = witness_.apply(Op::zext, kI16, {byte(index)});
    const ExprId offset =
        witness_.apply(Op::add, kI16, {distance, witness_.constant(kI16, place.offset & 0xFFFF)});
    cut_.conditions.push_back(witness_.apply(
        Op::ult, ir::kI1, {offset, witness_.constant(kI16, homes_.symbols()[place.symbol].size)}));
    return witness_.memory(Side::source, kI8,
                           witness_.apply(Op::ptr_add, ir::kPtr, {start, distance}));
  }

  ExprId byte(Var var) {
    if (is_number(var)) return witness_.constant(kI8, var.index);
    if (graph_.is_constant(var)) {
      const mir::Operand& value = graph_.vars[var].value;
      return witness_.apply(
          value.part == mir::Operand::Part::low ? Op::address_low : Op::address_high, kI8, {},
          value.offset & 0xFFFF, value.symbol);
    }
    if (const Bytes& frame = lowered_.frame; std::ranges::find(frame, var) != frame.end()) {
      return witness_.apply(var == frame[0] ? Op::address_low : Op::address_high, kI8, {}, 0,
                            lowered_.function.stacked[0].symbol);
    }
    if (const ExprId low = graph_.vars[var].sign_of ? byte(graph_.vars[var].sign_of) : ExprId{}) {
      return witness_.apply(Op::sext, kI8, {witness_.apply(Op::extract, ir::kI1, {low}, 7)});
    }
    const auto found = places_.find(var);
    return found == places_.end() ? ExprId{} : found->second;
  }

  // A byte that nothing needs keeps its own value, and a pointer keeps its object.
  ExprId from_bytes(ir::ValueId id, ExprId place) {
    const ir::Type type = fn_[id].type;
    const ExprId own = type.is_pointer ? witness_.apply(Op::to_int, kI16, {place}) : place;
    std::vector<ExprId> parts;
    for (const Var var : lowered_.bytes[id]) parts.push_back(byte(var));
    if (const auto wanted = lowered_.wanted_bytes.find(id); wanted != lowered_.wanted_bytes.end()) {
      for (size_t i = wanted->second; i < parts.size(); ++i) parts[i] = {};
    }
    if (std::ranges::none_of(parts, [](ExprId part) { return static_cast<bool>(part); })) return {};
    if (type == ir::kI1) return witness_.apply(Op::extract, type, parts);
    if (parts.size() == 1) return parts[0];
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!parts[i]) parts[i] = witness_.apply(Op::extract, kI8, {own}, 8 * i);
    }
    const ExprId word = witness_.apply(Op::concat, ir::Type::integer(type.width), parts);
    if (!type.is_pointer) return word;
    return witness_.apply(Op::ptr_add, type, {place, witness_.apply(Op::sub, kI16, {word, own})});
  }

  const ir::Function& fn_;
  const Lowered& lowered_;
  const std::set<Var>& bits_;
  const Graph& graph_;
  const IdVector<Var, Var>& names_;
  const std::vector<Var>& live_;
  const State& state_;
  Homes& homes_;
  witness::Witness& witness_;
  witness::Cut cut_;
  std::map<Var, ExprId> places_;
  std::set<Var> located_;
  std::set<ir::ValueId> related_;
};

// The high bytes of a remainder by a byte are 0, but only since the divisor is not. The checker
// would not guess that, and would lose track of all that is computed from them.
void hint_at_known_bytes(const ir::Function& fn, const Lowered& lowered,
                         witness::Witness& witness) {
  for (const ir::ValueId id : fn.values.ids()) {
    const Bytes& bytes = lowered.bytes[id];
    if (fn[id].op == Op::extract && fn[id].type == kI8 && !bytes.empty() && is_number(bytes[0]))
      witness.value_hints[id] = witness.constant(kI8, bytes[0].index);
  }
}

}  // namespace

witness::Witness relate_to_code(const ir::Function& fn, const Lowered& lowered,
                                const Renaming& renaming, const IdVector<BlockId, Plan>& plans,
                                Homes& homes) {
  const Liveness liveness(fn, ir::Cfg(fn));
  witness::Witness witness;
  hint_at_known_bytes(fn, lowered, witness);
  std::set<Var> bits;  // the bytes that hold an i1, and so are 0 or 1
  for (const ir::ValueId id : fn.values.ids()) {
    if (fn[id].type == ir::kI1) bits.insert(lowered.bytes[id].begin(), lowered.bytes[id].end());
  }
  for (const BlockId id : lowered.graph.order) {
    const ir::BlockId source = lowered.graph.blocks[id].source;
    if (!source || id == kEntry) continue;
    CutWriter writer(fn, lowered, bits, renaming, id, plans[id].in, homes, witness);
    writer.locate_all();
    for (const ir::ValueId value : fn[source].parameters) writer.relate(value);
    for (const ir::ValueId value : liveness.live_in(source)) writer.relate(value);
    witness.cuts.push_back(std::move(writer).finish());
  }
  return witness;
}

}  // namespace xcc::backend
