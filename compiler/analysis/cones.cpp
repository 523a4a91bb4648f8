#include "compiler/analysis/cones.h"

#include <algorithm>
#include <bit>
#include <set>

#include "compiler/analysis/cost.h"
#include "compiler/analysis/operations.h"
#include "semantics/ir/meaning.h"

namespace xcc {

using namespace ir;

// These bound the search from each value.
static constexpr size_t kMostSteps = 160, kMostOpenValues = 6;

Cones::Cones(const Function& fn, const Cfg& cfg, const Uses& uses)
    : fn_(fn), cfg_(cfg), uses_(uses), positions_(fn.values.size()), results_(fn.values.size()) {
  const auto incoming = incoming_values(fn, cfg);
  uint32_t position = 0;
  for (const BlockId block : cfg.order()) {
    for (const auto* values : {&fn[block].parameters, &fn[block].insts}) {
      for (const ValueId id : *values) positions_[id] = ++position;
    }
    if (cfg.predecessors(block).size() == 2) find_selects(block, incoming);
  }
  for (const ValueId id : fn.values.ids()) {
    if (is_constant(fn[id].op)) results_[id] = {fn[id].imm, domain_width(fn[id].type)};
  }
}

void Cones::find_selects(BlockId join, const IdVector<ValueId, std::vector<Incoming>>& incoming) {
  const BlockId fork = cfg_.dominator(join);
  const Terminator& end = fn_[fork].terminator;
  const auto is_way = [&](BlockId from) {
    const auto only_computes = [&](ValueId id) { return is_always_defined(fn_, fn_[id]); };
    return from == fork ||
           (cfg_.predecessors(from) == std::vector{fork} && fn_[from].parameters.empty() &&
            fn_[from].terminator.edges.size() == 1 &&
            std::ranges::all_of(fn_[from].insts, only_computes));
  };
  if (end.kind != Terminator::Kind::branch || !std::ranges::all_of(cfg_.predecessors(join), is_way))
    return;
  for (const ValueId parameter : fn_[join].parameters) {
    Inst select{.op = Op::select, .type = fn_[parameter].type, .operands = {end.value, {}, {}}};
    for (const auto& [from, edge, value] : incoming[parameter]) {
      const bool is_first = from == fork ? edge == 0 : end.edges[0].target == from;
      select.operands[is_first ? 1 : 2] = value;
    }
    selects_[parameter] = std::move(select);
  }
}

const Inst* Cones::definition(ValueId value) const {
  if (is_always_defined(fn_, fn_[value])) return &fn_[value];
  const auto found = selects_.find(value);
  return found == selects_.end() ? nullptr : &found->second;
}

bool Cones::is_step(ValueId value, bool is_last) const {
  const Inst* inst = definition(value);
  if (inst == nullptr) return false;
  if (inst->op == Op::ptr_add) return is_last && is_constant(fn_[inst->operands[0]].op);
  return inst->type.is_integer() && std::ranges::all_of(inst->operands, [&](ValueId id) {
           return fn_[id].type.is_integer() &&
                  (fn_[id].op == Op::constant || !is_constant(fn_[id].op));
         });
}

std::vector<Cone> Cones::of(ValueId value) const {
  struct Open {
    ValueId value;
    double share = 0;
  };
  std::vector<Cone> cones;
  Cone cone;
  std::map<uint32_t, Open> open{{positions_[value], {value, 1}}};
  while (!open.empty() && open.size() <= kMostOpenValues && cone.steps.size() < kMostSteps) {
    const auto [id, share] = open.extract(std::prev(open.end())).mapped();
    if (open.empty() && id != value) {
      cone.input = id;
      std::ranges::reverse(cones.emplace_back(cone).steps);
    }
    if (!is_step(id, id == value)) break;
    cone.steps.push_back(id);
    cone.cycles += share * estimated_cycles(fn_, *definition(id));
    for (const ValueId operand : definition(id)->operands) {
      if (!is_constant(fn_[operand].op)) {
        Open& item = open[positions_[operand]];
        item = {operand, std::min(1.0, item.share + share / uses_.count(operand))};
      }
    }
  }
  return cones;
}

uint64_t Cones::evaluate(const Cone& cone, uint64_t input) const {
  Integers integers;
  const Meaning meaning(integers);
  results_[cone.input] = {input, fn_[cone.input].type.width};
  std::vector<Bits> operands;
  for (const ValueId id : cone.steps) {
    const Inst& inst = *definition(id);
    operands.clear();
    for (const ValueId operand : inst.operands) operands.push_back(results_[operand]);
    results_[id] = meaning.evaluate(inst, operands, [](SymbolId) { return Bits{}; });
  }
  return results_[cone.steps.back()].value;
}

namespace {

// What a linear value is for the input 0, and then for each input with one bit set.
struct Samples {
  std::vector<uint64_t> values;

  uint64_t possible_bits() const {
    uint64_t bits = 0;
    for (const uint64_t value : values) bits |= value;
    return bits;
  }
  size_t variety() const { return std::set(values.begin(), values.end()).size(); }
  bool is_fixed_distance_from(const Samples& other) const {
    return std::ranges::equal(values, other.values, [&](uint64_t a, uint64_t b) {
      return (a ^ b) == (values[0] ^ other.values[0]);
    });
  }
};

bool tests_top_bit(const Function& fn, const Inst& inst) {
  const uint64_t top = uint64_t{1} << (fn[inst.operands[0]].type.width - 1);
  const ValueId limit = inst.operands[is_strict_order(inst.op) ? 1 : 0];
  return is_order(inst.op) && fn.known(limit) == (heeds_sign(inst.op) ? 0 : top);
}

// Given that its operands are linear.
bool stays_linear(const Function& fn, const Inst& inst, std::map<ValueId, Samples>& samples) {
  const Samples &a = samples[inst.operands.front()], &b = samples[inst.operands.back()];
  if (inst.op == Op::select) return samples[inst.operands[1]].is_fixed_distance_from(b);
  if (inst.op == Op::xor_ || is_extension(inst.op) || inst.op == Op::extract ||
      inst.op == Op::concat)
    return true;
  // Any function of one bit is linear.
  if (a.variety() + b.variety() <= 3) return true;
  if (is_shift(inst.op)) return b.variety() == 1;
  if (is_comparison(inst.op)) return tests_top_bit(fn, inst);
  const bool has_constant = a.variety() == 1 || b.variety() == 1;
  if (inst.op == Op::and_ || (inst.op == Op::or_ && has_constant)) return has_constant;
  return (inst.op == Op::or_ || inst.op == Op::add) && (a.possible_bits() & b.possible_bits()) == 0;
}

}  // namespace

bool Cones::is_linear(const Cone& cone) const {
  std::map<ValueId, Samples> samples;
  for (const ValueId id : cone.steps) {
    for (const ValueId operand : definition(id)->operands) samples[operand];
  }
  for (unsigned i = 0; i <= fn_[cone.input].type.width; ++i) {
    evaluate(cone, i == 0 ? 0 : uint64_t{1} << (i - 1));
    for (auto& [id, sampled] : samples) sampled.values.push_back(results_[id].value);
  }
  return std::ranges::all_of(cone.steps, [&](ValueId id) {
    return !fn_[id].type.is_pointer && stays_linear(fn_, *definition(id), samples);
  });
}

}  // namespace xcc
