// A loop can be cut at any block that each trip passes. That is how the body of a loop that tests
// first comes to be paired with the head of one that tests last.
#include "compiler/equivalence/proving/cuts.h"

#include <algorithm>

#include "compiler/analysis/loops.h"

namespace xcc::equivalence {
namespace {

using namespace ir;

// A set of numbers that counts its members below any number quickly: Fenwick's tree.
class RankedSet {
 public:
  explicit RankedSet(size_t bound) : sums_(bound + 1) {}

  void insert(size_t number) {
    for (size_t i = number + 1; i < sums_.size(); i += i & -i) ++sums_[i];
  }
  size_t count_below(size_t number) const {
    size_t count = 0;
    for (size_t i = number; i > 0; i &= i - 1) count += sums_[i];
    return count;
  }

 private:
  std::vector<uint32_t> sums_;
};

struct Shape {
  Shape(const Function& fn, const Samples& samples)
      : cfg(fn), loops(fn, cfg), is_cut(fn.blocks.size()), visits_to_cuts(samples.visit_count) {
    for (const BlockId block : cfg.order())
      by_rhythm[samples.blocks[block].rhythm].push_back(block);
  }

  bool is_join(BlockId block) const { return cfg.predecessors(block).size() > 1; }

  Cfg cfg;
  Loops loops;
  IdVector<BlockId, bool> is_cut;
  RankedSet visits_to_cuts;
  std::map<uint64_t, std::vector<BlockId>> by_rhythm;
};

class Matcher {
 public:
  Matcher(const Rivals& rivals, const Layout& layout, const Both<Samples>& samples)
      : rivals_(rivals),
        layout_(layout),
        samples_(samples),
        shapes_{Shape(rivals.versions[kBefore], samples[kBefore]),
                Shape(rivals.versions[kAfter], samples[kAfter])} {}

  void cut_loops(Cutting::Place place) {
    const Shape& shape = shapes_[kAfter];
    for (const LoopId id : shape.loops.ids()) {
      std::optional<Choice> best;
      std::vector<BlockId> blocks = shape.loops[id].blocks;
      if (place == Cutting::Place::past_header) std::ranges::rotate(blocks, blocks.begin() + 1);
      if (place == Cutting::Place::end) std::ranges::reverse(blocks);
      for (const BlockId block : blocks) {
        if (place != Cutting::Place::header && best && block == shape.loops[id].header) break;
        const auto is_passed = [&](BlockId latch) { return shape.cfg.dominates(block, latch); };
        if (shape.loops.loop_of(block) == id &&
            std::ranges::all_of(shape.loops[id].latches, is_passed))
          consider(kAfter, block, best);
      }
      if (best) adopt(std::move(best->guesses));
    }
  }

  // A cut forgets all that its relation does not say, so only one that explains everything is kept.
  void cut_joins() {
    for (const size_t side : {kAfter, kBefore}) {
      for (const BlockId block : shapes_[side].cfg.order()) {
        std::optional<Choice> best;
        if (shapes_[side].is_join(block)) consider(side, block, best);
        if (best && best->cost.first == 0) adopt(std::move(best->guesses));
      }
    }
  }

  std::vector<Guesses> cuts;

 private:
  struct Choice {
    std::pair<size_t, bool> cost;
    Guesses guesses;
  };

  void consider(size_t side, BlockId block, std::optional<Choice>& best) {
    constexpr size_t kMostPartners = 12;
    const Shape &own = shapes_[side], &other = shapes_[1 - side];
    const auto alike = other.by_rhythm.find(samples_[side].blocks[block].rhythm);
    if (own.is_cut[block] || alike == other.by_rhythm.end()) return;
    size_t partners = 0;
    for (const BlockId partner : alike->second) {
      Both<BlockId> blocks{block, block};
      blocks[1 - side] = partner;
      if (partner == kEntry || other.is_cut[partner] || !are_in_step(blocks)) continue;
      const bool is_in_loop = static_cast<bool>(own.loops.loop_of(block));
      Guesses guesses(rivals_, layout_, samples_, blocks, is_in_loop);
      const bool is_other_kind = own.is_join(block) != other.is_join(partner) ||
                                 own.loops.depth(block) != other.loops.depth(partner);
      const std::pair cost(guesses.count_unexplained(), is_other_kind);
      if (!best || cost < best->cost) best = {cost, std::move(guesses)};
      if (best->cost == std::pair<size_t, bool>{} || ++partners == kMostPartners) return;
    }
  }

  // Whether both sides would pass all the cuts in the same order. They do so far.
  bool are_in_step(Both<BlockId> blocks) const {
    const auto cuts_passed = [&](size_t side) {
      return [&, side](size_t visit) { return shapes_[side].visits_to_cuts.count_below(visit); };
    };
    return std::ranges::equal(samples_[kBefore].blocks[blocks[kBefore]].visits,
                              samples_[kAfter].blocks[blocks[kAfter]].visits, {},
                              cuts_passed(kBefore), cuts_passed(kAfter));
  }

  void adopt(Guesses guesses) {
    for (const size_t side : kSides) {
      const BlockId block = guesses.blocks()[side];
      shapes_[side].is_cut[block] = true;
      for (const size_t visit : samples_[side].blocks[block].visits)
        shapes_[side].visits_to_cuts.insert(visit);
    }
    cuts.push_back(std::move(guesses));
  }

  const Rivals& rivals_;
  const Layout& layout_;
  const Both<Samples>& samples_;
  Both<Shape> shapes_;
};

}  // namespace

std::vector<Guesses> guess_cuts(const Rivals& rivals, const Layout& layout,
                                const Both<Samples>& samples, Cutting cutting) {
  Matcher matcher(rivals, layout, samples);
  matcher.cut_loops(cutting.place);
  if (cutting.at_joins) matcher.cut_joins();
  return std::move(matcher.cuts);
}

}  // namespace xcc::equivalence
