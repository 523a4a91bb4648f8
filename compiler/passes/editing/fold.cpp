#include "compiler/passes/editing/fold.h"

#include <algorithm>

#include "semantics/ir/meaning.h"

namespace xcc {

using namespace ir;

static ValueId fold_address(Function& fn, Op op, std::span<const ValueId> in) {
  if (fn[in[0]].op != Op::address || in.size() != 2) return {};
  const Inst &left = fn[in[0]], &right = fn[in[1]];
  if (op == Op::ptr_add && right.op == Op::constant)
    return fn.address(left.symbol, left.imm + right.imm);
  if (is_equality(op) && right.op == Op::address && left.symbol == right.symbol)
    return fn.constant(kI1, (left.imm == right.imm) == (op == Op::eq));
  return {};
}

ValueId fold(Function& fn, const Inst& inst, std::span<const ValueId> operands) {
  if (!is_pure(inst.op) || operands.empty() || inst.symbol) return {};
  if (!std::ranges::all_of(operands, [&](ValueId id) { return fn[id].op == Op::constant; }))
    return fold_address(fn, inst.op, operands);
  std::vector<Bits> bits;
  for (const ValueId id : operands) bits.push_back({fn[id].imm, domain_width(fn[id].type)});
  Integers integers;
  const Meaning meaning(integers);
  if (meaning.is_defined(inst, bits).value == 0) return {};
  return fn.constant(inst.type,
                     meaning.evaluate(inst, bits, [](SymbolId) { return Bits{}; }).value);
}

Constants constants_on(const Function& fn, const Edge& edge) {
  Constants known;
  for (size_t i = 0; i < edge.arguments.size(); ++i) {
    if (is_constant(fn[edge.arguments[i]].op))
      known[fn[edge.target].parameters[i]] = edge.arguments[i];
  }
  return known;
}

ValueId fold_given(Function& fn, ValueId value, const Constants& known, unsigned depth) {
  if (is_constant(fn[value].op)) return value;
  if (const auto found = known.find(value); found != known.end()) return found->second;
  if (!is_pure(fn[value].op) || depth == 0) return {};
  Inst inst = fn[value];
  for (ValueId& operand : inst.operands) {
    operand = fold_given(fn, operand, known, depth - 1);
    if (!operand) return {};
  }
  return fold(fn, inst, inst.operands);
}

size_t edge_taken(const Terminator& end, uint64_t bits) {
  if (end.kind == Terminator::Kind::branch) return bits != 0 ? 0 : 1;
  return std::ranges::find(end.cases, bits) - end.cases.begin();
}

void take_edge(Terminator& end, size_t edge) {
  end = {.kind = Terminator::Kind::jump, .edges = {end.edges[edge]}, .line = end.line};
}

void drop_cases_above(Terminator& end, uint64_t greatest) {
  for (size_t i = end.cases.size(); i-- > 0;) {
    if (end.cases[i] <= greatest) continue;
    end.cases.erase(end.cases.begin() + i);
    end.edges.erase(end.edges.begin() + i);
  }
}

}  // namespace xcc
