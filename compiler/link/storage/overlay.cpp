#include "compiler/link/storage/overlay.h"

#include "compiler/machine/liveness.h"

namespace xcc::linker {
namespace {

// Two locals overlap if one is written while the other is live. The entry counts as writing all
// that is live there.
void refine(const mir::Function& fn, const mir::Program& program, const Survey& survey,
            Lifetimes& lifetimes) {
  const mir::FlowGraph graph(fn);
  const mir::Liveness liveness(fn, program, graph);
  const auto& slots = liveness.slots();
  std::vector<BitSet> live_at_write(slots.size());
  std::map<size_t, BitSet> live_during;
  const BitSet& at_entry = liveness.before(0).slots;
  at_entry.for_each([&](size_t slot) { live_at_write[slot] = at_entry; });
  liveness.for_each_inst([&](size_t position, const mir::Liveness::State& after) {
    const mir::Inst& inst = fn.code[position];
    if (const auto slot = liveness.slot_written(inst)) live_at_write[*slot].add_all(after.slots);
    for (const size_t callee : survey.callees_of(inst)) live_during[callee].add_all(after.slots);
  });
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    const SymbolId local = slots[slot].symbol;
    if (!lifetimes.contains(local)) continue;
    lifetimes.at(local).is_whole_run = false;
    live_at_write[slot].for_each([&](size_t other) {
      lifetimes.at(local).overlaps.push_back(slots[other].symbol);
      lifetimes.at(slots[other].symbol).overlaps.push_back(local);
    });
  }
  for (const auto& entry : live_during) {
    entry.second.for_each(
        [&](size_t slot) { lifetimes.at(slots[slot].symbol).outlives.insert(entry.first); });
  }
}

}  // namespace

Lifetimes find_lifetimes(const mir::Program& program, const Survey& survey, bool keeps_variables) {
  Lifetimes lifetimes;
  for (size_t node = 0; node < survey.nodes.size(); ++node) {
    const mir::Function& fn = *survey.nodes[node].fn;
    for (const SymbolId local : fn.locals) {
      if (survey.usage[local].is_reached) lifetimes[local].owner = node;
    }
    refine(fn, program, survey, lifetimes);
    if (!keeps_variables || fn.is_library || fn.is_runtime) continue;
    for (const SymbolId local : fn.locals) {
      if (lifetimes.contains(local) && program.symbols[local].line.line != 0)
        lifetimes.at(local).is_whole_run = true;
    }
  }
  return lifetimes;
}

BitSet Overlay::taken_from(SymbolId local) const {
  const Lifetime& lifetime = lifetimes_.at(local);
  const Frame& frame = frames_[lifetime.owner];
  BitSet taken = reserved_;
  for (const auto& [threads, bytes] : by_threads_) {
    if (threads != survey_.usage[local].threads) taken.add_all(bytes);
  }
  taken.add_all(frame.outside);
  taken.add_all(lifetime.is_whole_run ? frame.inside : frame.passing);
  for (const size_t callee : lifetime.outlives) taken.add_all(frames_[callee].inside);
  for (const SymbolId other : lifetime.overlaps) {
    if (const auto placed = offsets_.find(other); placed != offsets_.end())
      taken.add(placed->second, program_.symbols[other].size);
  }
  for (const size_t user : survey_.usage[local].users) {
    if (user == lifetime.owner) continue;
    for (const auto set : {&Frame::own, &Frame::passing, &Frame::outside})
      taken.add_all(frames_[user].*set);
  }
  return taken;
}

std::optional<uint32_t> Overlay::place(SymbolId local, uint32_t limit) {
  const uint32_t size = std::max(program_.symbols[local].size, 1U);
  if (size > limit) return std::nullopt;
  const uint32_t offset = taken_from(local).first_gap(size);
  if (offset + size > limit) return std::nullopt;
  offsets_[local] = offset;
  size_ = std::max(size_, offset + size);

  BitSet bytes;
  bytes.add(offset, size);
  by_threads_[survey_.usage[local].threads].add_all(bytes);
  const Lifetime& lifetime = lifetimes_.at(local);
  frames_[lifetime.owner].own.add_all(bytes);
  spread(lifetime.owner, bytes, &Frame::inside, &Node::callers);
  if (lifetime.is_whole_run) spread(lifetime.owner, bytes, &Frame::outside, &Node::callees);
  for (const size_t callee : lifetime.outlives)
    spread(callee, bytes, &Frame::outside, &Node::callees);
  for (const size_t user : survey_.usage[local].users) {
    if (user == lifetime.owner) continue;
    frames_[user].passing.add_all(bytes);
    spread(user, bytes, &Frame::inside, &Node::callers);
  }
  return offset;
}

void Overlay::spread(size_t node, const BitSet& bytes, BitSet Frame::* set,
                     std::vector<size_t> Node::* edges) {
  for (std::vector<size_t> pending{node}; !pending.empty();) {
    const size_t next = pending.back();
    pending.pop_back();
    if (!(frames_[next].*set).add_all(bytes)) continue;
    const std::vector<size_t>& neighbours = survey_.nodes[next].*edges;
    pending.insert(pending.end(), neighbours.begin(), neighbours.end());
  }
}

}  // namespace xcc::linker
