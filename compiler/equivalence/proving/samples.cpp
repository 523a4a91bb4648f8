#include "compiler/equivalence/proving/samples.h"

#include <algorithm>

#include "compiler/analysis/liveness.h"

namespace xcc::equivalence {
namespace {

using namespace ir;

// Adds what the values are computed from.
std::set<ValueId> with_operands(const Function& fn, std::vector<ValueId> open) {
  std::set<ValueId> values;
  while (!open.empty()) {
    const ValueId id = open.back();
    open.pop_back();
    if (!is_constant(fn[id].op) && values.insert(id).second && is_pure(fn[id].op))
      open.insert(open.end(), fn[id].operands.begin(), fn[id].operands.end());
  }
  return values;
}

// The values and slots that some kind of instruction reads.
class Readers {
 public:
  Readers(const Rivals& rivals, const Function& fn, bool (*is_of_kind)(Op)) {
    std::vector<ValueId> read;
    for (const Inst& inst : fn.values) {
      if (is_of_kind(inst.op)) read.insert(read.end(), inst.operands.begin(), inst.operands.end());
    }
    values_ = with_operands(fn, std::move(read));
    for (const ValueId id : values_) {
      if (const auto slot = slot_of(rivals.module.symbols, fn, fn[id])) slots_.insert(*slot);
    }
    // What is passed to a parameter is read as that is.
    for (const Block& block : fn.blocks) {
      for (const Edge& edge : block.terminator.edges) {
        for (size_t i = 0; i < edge.arguments.size(); ++i) {
          if (values_.contains(edge.arguments[i])) values_.insert(fn[edge.target].parameters[i]);
        }
      }
    }
  }

  bool read(const Variable& variable) const {
    return variable.value ? values_.contains(variable.value) : slots_.contains(variable.slot);
  }

 private:
  std::set<ValueId> values_;
  std::set<Slot> slots_;
};

// Arrays are equal wherever blocks are paired, so their elements only serve to explain a local that
// caches one. Each costs a sample at every block, and where there are many they are left out.
std::set<Slot> shared_slots(const Rivals& rivals) {
  constexpr size_t kMostSlots = 32;
  std::set<Slot> slots;
  for (const Function& fn : rivals.versions) {
    for (const Inst& inst : fn.values) {
      const auto slot = slot_of(rivals.module.symbols, fn, inst);
      if (slot && rivals.is_shared(slot->object)) slots.insert(*slot);
    }
  }
  if (slots.size() > kMostSlots) {
    std::erase_if(
        slots, [&](const Slot& slot) { return rivals.symbol(slot.object).size > kLargestScalar; });
  }
  return slots;
}

// What is loaded through a pointer variable, since the other side may keep that in a local.
std::vector<Variable> list_fields(const Rivals& rivals, size_t side, const Readers& tests) {
  const Function& fn = rivals.versions[side];
  std::map<std::tuple<ValueId, Slot, uint64_t, Type>, bool> is_tested;
  for (const ValueId id : fn.values.ids()) {
    if (fn[id].op != Op::load || fn[id].is_volatile || fn[id].index()) continue;
    const ValueId pointer = fn[id].pointer();
    const auto slot = slot_of(rivals.module.symbols, fn, fn[pointer]);
    if (!slot && fn[pointer].op != Op::parameter) continue;
    is_tested[{slot ? ValueId{} : pointer, slot.value_or(Slot{}), fn[id].imm, fn[id].type}] |=
        tests.read({side, id});
  }
  std::vector<Variable> fields;
  for (const auto& [field, tested] : is_tested) {
    const auto [value, slot, offset, type] = field;
    fields.push_back({side, value, slot, type, true, tested, false, offset});
  }
  return fields;
}

Samples list_variables(const Rivals& rivals, size_t side) {
  const Function& fn = rivals.versions[side];
  const Liveness liveness(fn, Cfg(fn));
  const auto live = live_slots(rivals.module.symbols, fn);
  const std::set<Slot> shared = shared_slots(rivals);
  const Readers tests(rivals, fn, [](Op op) { return is_comparison(op); });
  const Readers extensions(rivals, fn, [](Op op) { return op == Op::sext; });
  const std::vector<Variable> fields = list_fields(rivals, side, tests);
  Samples samples;
  for (const BlockId block : fn.blocks.ids()) {
    std::vector<Variable>& variables = samples.blocks.emplace_back().variables;
    // Shared slots come first, in the same order on both sides.
    for (const Slot& slot : shared) variables.push_back({side, {}, slot, slot.type, true});
    for (const Slot& slot : live[block]) {
      if (!rivals.is_shared(slot.object)) variables.push_back({side, {}, slot, slot.type});
    }
    std::vector<ValueId> values = liveness.live_in(block);
    std::ranges::copy(fn[block].parameters, std::back_inserter(values));
    for (const ValueId id : with_operands(fn, std::move(values)))
      variables.push_back({side, id, {}, fn[id].type});
    for (Variable& variable : variables) {
      variable.is_tested = tests.read(variable);
      variable.is_signed = extensions.read(variable);
    }
    for (const Variable& field : fields) {
      if (std::ranges::any_of(variables, [&](const Variable& v) { return v.leads_to(field); }))
        variables.push_back(field);
    }
  }
  return samples;
}

// Keeps the first visits of a block in this run, and then ever fewer.
void record(const Rivals& rivals, const Layout& layout, Inputs& inputs, size_t side, unsigned seed,
            Samples& samples) {
  struct Count {
    size_t visits = 0, next_kept = 0;
  };
  IdVector<BlockId, Count> counts(samples.blocks.size());
  const auto watch = [&](const Glimpse& glimpse) {
    BlockSamples& block = samples.blocks[glimpse.block];
    block.rhythm = block.rhythm * 0x100000001B3 + glimpse.progress + seed + 1;
    block.visits.push_back(samples.visit_count++);
    Count& count = counts[glimpse.block];
    if (count.visits++ != count.next_kept) return;
    count.next_kept += 1 + count.next_kept / 3;
    for (Variable& variable : block.variables) {
      const Slot& slot = variable.slot;
      const Bits own = variable.value
                           ? glimpse.values[variable.value]
                           : glimpse.read(layout.base(slot.object) + slot.offset, slot.type);
      variable.samples.push_back(
          variable.field ? glimpse.read(own.value + *variable.field, variable.type) : own);
    }
  };
  run(rivals, layout, inputs, {.side = side, .watch = watch});
}

}  // namespace

Both<Samples> take_samples(const Rivals& rivals, const Layout& layout) {
  constexpr unsigned kMostTries = 200, kEnoughRuns = 48;
  constexpr size_t kMostWork = 5'000'000, kLongRun = 20'000, kMostLongRuns = 3;
  Both<Samples> samples{list_variables(rivals, kBefore), list_variables(rivals, kAfter)};
  size_t runs = 0, long_runs = 0, work = 0;
  for (unsigned seed = 0; seed < kMostTries && runs < kEnoughRuns && work < kMostWork; ++seed) {
    Inputs inputs(rivals, seed);
    size_t steps = 0;
    const auto is_defined = [&](size_t side) {
      const Trace trace =
          run(rivals, layout, inputs, {.side = side, .watch = [](const Glimpse&) {}});
      steps += trace.steps;
      return trace.is_defined();
    };
    const bool is_usable = std::ranges::all_of(kSides, is_defined);
    work += steps;
    if (!is_usable || (steps > kLongRun && ++long_runs > kMostLongRuns)) continue;
    for (const size_t side : kSides) record(rivals, layout, inputs, side, seed, samples[side]);
    ++runs;
  }
  return samples;
}

}  // namespace xcc::equivalence
