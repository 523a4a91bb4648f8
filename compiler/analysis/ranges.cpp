#include "compiler/analysis/ranges.h"

#include <algorithm>

#include "compiler/analysis/operations.h"
#include "compiler/analysis/sum.h"
#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

static constexpr size_t kMostConstraints = 32;  // on one value, to keep each query short
// The size of an object, and the distance from it, up to which its accesses bound their index.
static constexpr int kLargestBounding = 0x2000;
static constexpr unsigned kWideningSweeps = 12, kMostSweeps = 20, kSharpeningSweeps = 2;

Ranges::Ranges(const Function& fn, const Cfg& cfg, const SymbolTable* symbols)
    : fn_(fn),
      cfg_(cfg),
      incoming_(incoming_values(fn, cfg)),
      constraints_(fn.values.size()),
      bounds_(fn.values.size()),
      ranges_(fn.values.size()) {
  for (const ValueId id : fn.values.ids()) {
    const Inst& inst = fn[id];
    const bool is_derived = is_pure(inst.op) ? !is_constant(inst.op) : !incoming_[id].empty();
    if (inst.op == Op::constant && inst.type.is_integer()) {
      ranges_[id] = Range::exactly(inst.type.width, inst.imm);
    } else if (inst.type != kVoid && (!is_derived || inst.type.is_pointer)) {
      ranges_[id] = Range::full(inst.type.width);
    }
  }
  for (const BlockId block : cfg.order()) {
    find_constraints(block);
    if (symbols != nullptr) find_bounds(block, *symbols);
  }
  unsigned sweeps = 0;
  while (sweep(sweeps < kWideningSweeps ? Phase::widen : Phase::give_up)) {
    if (++sweeps == kMostSweeps) give_up_on_loops();
  }
  for (sweeps = 0; sweeps < kSharpeningSweeps && sweep(Phase::sharpen);) ++sweeps;
}

// Back edges do not count, so a loop's guard holds throughout the loop.
static bool is_only_way_in(const Cfg& cfg, BlockId from, BlockId to) {
  return cfg.dominator(to) == from && std::ranges::all_of(cfg.predecessors(to), [&](BlockId other) {
           return other == from || cfg.dominates(to, other);
         });
}

void Ranges::find_bounds(BlockId block, const SymbolTable& symbols) {
  for (const ValueId id : fn_[block].insts) {
    const Inst& access = fn_[id];
    if (access.op == Op::mul && access.imm != 0 && access.type == kI16 && access.imm < 0x8000 &&
        bounds_[access.operands[0]].size() < kMostConstraints)
      bounds_[access.operands[0]].push_back({block, 1, {-Wide{access.imm}, access.imm}});
    if (!is_access(access.op) || access.index() || fn_[access.pointer()].op != Op::ptr_add)
      continue;
    const Sum sum = sum_of(fn_, access.pointer());
    if (fn_[sum.root].op != Op::address || sum.terms.size() != 1) continue;
    const Symbol& object = symbols[fn_[sum.root].symbol];
    const auto [value, scale] = sum.terms[0];
    if (!object.is_defined || scale >= kByteValues ||
        object.size > std::min<uint64_t>(kByteValues * scale, kLargestBounding) ||
        bounds_[value].size() >= kMostConstraints)
      continue;
    const Wide start = as_signed(fn_[sum.root].imm + sum.constant + access.imm, 16);
    if (start < -kLargestBounding || start > kLargestBounding) continue;
    bounds_[value].push_back(
        {block,
         static_cast<int64_t>(scale),
         {-start, Wide{object.size} - fn_.access_type(access).bytes() - start}});
  }
}

Range Ranges::bounded(const Range& range, const Bound& bound) {
  // A product that wraps could come back between the offsets.
  const Interval products{range.as_signed.low * bound.scale, range.as_signed.high * bound.scale};
  if (!products.is_within(bound.offsets.high - 0xFFFF, bound.offsets.low + 0xFFFF)) return range;
  const Wide low = bound.offsets.low / bound.scale, high = bound.offsets.high / bound.scale;
  return low <= high ? meet(range, Range::between(16, low, high)) : range;
}

void Ranges::find_constraints(BlockId block) {
  const Terminator& end = fn_[block].terminator;
  if (end.kind != Terminator::Kind::branch || !is_comparison(fn_[end.value].op)) return;
  const Inst& test = fn_[end.value];
  for (const uint32_t side : {0, 1}) {
    const ValueId value = test.operands[side];
    if (is_constant(fn_[value].op) || fn_[value].type.is_pointer) continue;
    if (constraints_[value].size() >= kMostConstraints) continue;
    const Relation relation{test.op, side == 0};
    for (const uint32_t edge : {0, 1}) {
      const BlockId target = end.edges[edge].target;
      const BlockId region =
          is_only_way_in(cfg_, block, target) && end.edges[1 - edge].target != target ? target
                                                                                      : BlockId{};
      constraints_[value].push_back({block, edge, region, edge == 0 ? relation : relation.negated(),
                                     test.operands[1 - side]});
    }
  }
}

Range Ranges::at(ValueId value, BlockId block) const {
  Range range = ranges_[value];
  const Inst& inst = fn_[value];
  const bool is_step = inst.op == Op::add && fn_.known(inst.operands[1]) &&
                       fn_[inst.operands[0]].op == Op::parameter;
  if ((is_extension(inst.op) || is_step) && !constraints_[inst.operands[0]].empty()) {
    const Range operands[] = {at(inst.operands[0], block), ranges_[inst.operands.back()]};
    range = meet(range, evaluate(inst, {operands, inst.operands.size()}));
  }
  for (const Constraint& constraint : constraints_[value]) {
    if (constraint.region && cfg_.dominates(constraint.region, block))
      range = restrict(range, constraint.relation, ranges_[constraint.other]);
  }
  for (const Bound& bound : bounds_[value]) {
    if (bound.block != block && cfg_.dominates(bound.block, block)) range = bounded(range, bound);
  }
  return range;
}

Range Ranges::on_edge(const Incoming& incoming) const {
  Range range = at(incoming.value, incoming.from);
  // A step can come before the access or the test that bounds what it steps from.
  const Inst& step = fn_[incoming.value];
  const bool is_step = step.op == Op::add && fn_.known(step.operands[1]);
  if (is_step && fn_[step.operands[0]].op == Op::parameter) {
    const Range operands[] = {on_edge({incoming.from, incoming.edge, step.operands[0]}),
                              ranges_[step.operands[1]]};
    range = meet(range, evaluate(step, operands));
  }
  for (const Bound& bound : bounds_[incoming.value]) {
    if (bound.block == incoming.from) range = bounded(range, bound);
  }
  for (const Constraint& constraint : constraints_[incoming.value]) {
    if (constraint.from == incoming.from && constraint.edge == incoming.edge)
      range = restrict(range, constraint.relation, at(constraint.other, incoming.from));
  }
  return range;
}

// A bound that grows jumps to the next number that the loop's tests suggest.
Range Ranges::widened(ValueId parameter, const Range& grown) const {
  std::vector<Wide> stops{0, 127, 255};
  const auto add_stops = [&](ValueId value) {
    for (const Constraint& constraint : constraints_[value]) {
      const Interval other = ranges_[constraint.other].as_signed;
      stops.insert(stops.end(),
                   {other.low - 1, other.low, other.low + 1, other.high - 1, other.high});
    }
  };
  add_stops(parameter);
  for (const Incoming& incoming : incoming_[parameter]) add_stops(incoming.value);

  Range wide = Range::full(grown.width);
  wide.zeros = low_mask(grown.trailing_zeros());
  for (const auto order : {&Range::as_unsigned, &Range::as_signed}) {
    const Interval before = ranges_[parameter].*order, now = grown.*order;
    Interval& bounds = wide.*order;
    for (Wide stop : stops) {
      if (order == &Range::as_unsigned && stop < 0) stop += Wide{1} << grown.width;
      if (stop <= now.low) bounds.low = std::max(bounds.low, stop);
      if (stop >= now.high) bounds.high = std::min(bounds.high, stop);
    }
    if (now.low == before.low) bounds.low = now.low;
    if (now.high == before.high) bounds.high = now.high;
  }
  return join(grown, tightened(wide));
}

Range Ranges::of_parameter(ValueId parameter, BlockId block, Phase phase) const {
  const Range& before = ranges_[parameter];
  Range arriving;
  bool grows_in_loop = false;
  for (const Incoming& incoming : incoming_[parameter]) {
    const Range range = on_edge(incoming);
    const bool is_back_edge = cfg_.rank(incoming.from) >= cfg_.rank(block);
    grows_in_loop |= is_back_edge && !before.is_empty() && join(before, range) != before;
    arriving = join(arriving, range);
  }
  if (phase == Phase::sharpen) return meet(before, arriving);
  const Range grown = join(before, arriving);
  if (!grows_in_loop) return grown;
  return phase == Phase::widen ? widened(parameter, grown) : Range::full(grown.width);
}

// Each loop of a long row can take a sweep of its own to settle.
void Ranges::give_up_on_loops() {
  for (const ValueId id : ranges_.ids()) {
    const auto comes_back = [&](const Incoming& edge) {
      return cfg_.rank(edge.from) >= cfg_.rank(cfg_.block_of(id));
    };
    if (std::ranges::any_of(incoming_[id], comes_back))
      ranges_[id] = Range::full(fn_[id].type.width);
  }
}

bool Ranges::sweep(Phase phase) {
  bool changed = false;
  std::vector<Range> operands;
  for (const BlockId block : cfg_.order()) {
    for (const ValueId id : fn_[block].parameters) {
      if (block == kEntry || fn_[id].type.is_pointer) continue;
      const Range range = of_parameter(id, block, phase);
      changed |= std::exchange(ranges_[id], range) != range;
    }
    for (const ValueId id : fn_[block].insts) {
      if (!is_pure(fn_[id].op) || fn_[id].type.is_pointer) continue;
      operands.clear();
      for (const ValueId operand : fn_[id].operands) operands.push_back(at(operand, block));
      ranges_[id] = evaluate(fn_[id], operands);
    }
  }
  return changed;
}

std::vector<Ranges::Claim> Ranges::support(std::vector<ValueId> values) const {
  std::vector<Claim> claims;
  IdVector<ValueId, bool> seen(ranges_.size());
  while (!values.empty()) {
    const ValueId id = values.back();
    values.pop_back();
    if (seen[id]) continue;
    seen[id] = true;
    for (const Constraint& constraint : constraints_[id]) {
      values.push_back(constraint.other);
      const BlockId region = constraint.region;
      if (region && cfg_.predecessors(region).size() > 1)
        claims.push_back({region, id, at(id, region)});
    }
    for (const Bound& bound : bounds_[id]) {
      for (const BlockId below : cfg_.dominated(bound.block))
        claims.push_back({below, id, at(id, below)});
    }
    if (ranges_[id] == Range::full(fn_[id].type.width) && fn_[id].op != Op::add) continue;
    if (is_pure(fn_[id].op))
      values.insert(values.end(), fn_[id].operands.begin(), fn_[id].operands.end());
    if (!incoming_[id].empty()) claims.push_back({cfg_.block_of(id), id, ranges_[id]});
    for (const Incoming& incoming : incoming_[id]) values.push_back(incoming.value);
  }
  return claims;
}

}  // namespace xcc
