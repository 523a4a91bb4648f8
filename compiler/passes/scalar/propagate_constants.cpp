// Sparse conditional constant propagation (Wegman and Zadeck): finds the values that are the same
// on every path that can be taken, reads constant globals, and drops the edges that are never
// taken.
//
// Sound because its findings are inductive: if they hold on entry to a block, they hold on every
// edge that it can take. Runs after each pass that copies code, which leaves the folding to it.
#include <algorithm>

#include "compiler/analysis/uses.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/scalar/passes.h"

namespace xcc {

using namespace ir;

namespace {

ValueId read_constant(Function& fn, const Symbol& object, unsigned offset, Type type) {
  const bool is_known =
      object.kind == Symbol::Kind::global && object.is_constant && object.is_defined;
  if (!is_known || offset + type.bytes() > object.size) return {};
  for (const Relocation& pointer : object.relocations) {
    if (pointer.offset == offset && type.is_pointer && pointer.size() == 2)
      return fn.address(pointer.target, pointer.addend);
    if (pointer.offset < offset + type.bytes() && offset < pointer.offset + 2) return {};
  }
  uint64_t bits = 0;
  for (unsigned byte = 0; byte < type.bytes() && offset + byte < object.data.size(); ++byte)
    bits |= uint64_t{object.data[offset + byte]} << 8 * byte;
  return fn.constant(type, bits);
}

class Propagator {
 public:
  Propagator(Editor& editor, const PassContext& context)
      : source_(editor.source()),
        target_(editor.fn()),
        context_(context),
        uses_(source_, editor.cfg()),
        states_(source_.values.size()),
        is_reached_(source_.blocks.size()) {
    for (const ValueId id : source_[kEntry].parameters) states_[id] = id;
    is_reached_[kEntry] = true;
    for (blocks_.push_back(kEntry); !blocks_.empty() || !lowered_.empty();) step();
  }

  bool is_reached(BlockId block) const { return is_reached_[block]; }
  // A constant; the value itself if it varies; or none while nothing has reached it.
  ValueId state(ValueId id) const { return is_constant(target_[id].op) ? id : states_[id]; }

 private:
  void step() {
    if (lowered_.empty()) {
      const BlockId block = blocks_.back();
      blocks_.pop_back();
      for (const ValueId id : source_[block].insts) lower(id, evaluate(id));
      return visit_terminator(block);
    }
    const ValueId id = lowered_.back();
    lowered_.pop_back();
    for (const auto& [block, user] : uses_.of(id)) {
      if (!is_reached_[block]) continue;
      if (user && source_[user].op != Op::parameter) {
        lower(user, evaluate(user));
      } else {
        visit_terminator(block);
      }
    }
  }

  void lower(ValueId id, ValueId arriving) {
    const ValueId before = states_[id];
    if (!arriving || before == arriving || before == id) return;
    states_[id] = !before && is_constant(target_[arriving].op) ? arriving : id;
    lowered_.push_back(id);
  }

  ValueId evaluate(ValueId id) {
    const Inst& inst = source_[id];
    if (may_store(inst.op) || inst.is_volatile) return id;
    operands_.clear();
    for (const ValueId operand : inst.operands) {
      if (!operands_.emplace_back(state(operand))) return {};
    }
    ValueId folded = inst.op == Op::load ? load(inst) : fold(target_, inst, operands_);
    if (!folded && is_comparison(inst.op))
      folded = compare_addresses(inst.op, target_[operands_[0]], target_[operands_[1]]);
    return folded ? folded : id;
  }

  // Objects lie apart, and neither start at 0 nor wrap round.
  ValueId compare_addresses(Op op, const Inst& a, const Inst& b) {
    const SymbolTable& symbols = context_.module.symbols;
    const auto is_within = [&](const Inst& pointer, unsigned beyond) {
      return pointer.op == Op::address && symbols[pointer.symbol].is_defined &&
             pointer.imm < symbols[pointer.symbol].size + beyond;
    };
    if (a.symbol == b.symbol && is_within(a, 1) && is_within(b, 1) &&
        (op == Op::ult || op == Op::ule))
      return target_.constant(kI1, op == Op::ult ? a.imm < b.imm : a.imm <= b.imm);
    const auto is_null = [](const Inst& pointer) {
      return pointer.op == Op::constant && pointer.imm == 0;
    };
    const bool differ =
        a.symbol != b.symbol && (is_within(a, 0) || is_null(a)) && (is_within(b, 0) || is_null(b));
    return differ && is_equality(op) ? target_.constant(kI1, op == Op::ne) : ValueId{};
  }

  ValueId load(const Inst& inst) {
    const Inst& pointer = target_[operands_[0]];
    const auto index = inst.index() ? target_.known(operands_[1]) : 0;
    if (pointer.op != Op::address || !index) return {};
    const unsigned offset = (pointer.imm + *index + inst.imm) & 0xFFFF;
    if (!context_.may_look_into(source_, pointer.symbol)) return {};
    return read_constant(target_, context_.module.symbols[pointer.symbol], offset, inst.type);
  }

  void visit_terminator(BlockId block) {
    const Terminator& end = source_[block].terminator;
    if (end.edges.empty() || (end.value && !state(end.value))) return;
    if (const auto bits = end.value ? target_.known(state(end.value)) : std::nullopt)
      return visit_edge(end.edges[edge_taken(end, *bits)]);
    for (const Edge& edge : end.edges) visit_edge(edge);
  }

  void visit_edge(const Edge& edge) {
    for (size_t i = 0; i < edge.arguments.size(); ++i)
      lower(source_[edge.target].parameters[i], state(edge.arguments[i]));
    if (!is_reached_[edge.target]) blocks_.push_back(edge.target);
    is_reached_[edge.target] = true;
  }

  const Function& source_;
  Function& target_;
  const PassContext& context_;
  Uses uses_;
  IdVector<ValueId, ValueId> states_;
  IdVector<BlockId, bool> is_reached_;
  std::vector<BlockId> blocks_;
  std::vector<ValueId> lowered_, operands_;
};

}  // namespace

PassResult propagate_constants(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Propagator found(editor, context);
  for (const BlockId block : editor.cfg().order()) {
    if (!found.is_reached(block)) continue;
    for (const auto* list : {&fn[block].parameters, &fn[block].insts}) {
      for (const ValueId id : *list) editor.replace(id, found.state(id));
    }
    Terminator& end = editor.fn()[block].terminator;
    if (!end.value || end.edges.empty()) continue;
    if (const auto bits = editor.fn().known(found.state(end.value))) {
      take_edge(end, edge_taken(end, *bits));
      editor.mark_changed();
    }
  }
  return editor.finish();
}

}  // namespace xcc
