// A loop can be cut at any block that each trip passes. That is how the body of a loop that tests
// first comes to be paired with the head of one that tests last.
#include "compiler/equivalence/proving/cuts.h"

#include <algorithm>

#include "compiler/analysis/loops.h"

namespace xcc::equivalence {
namespace {

using namespace ir;

struct Shape {
  explicit Shape(const Function& fn) : cfg(fn), loops(fn, cfg), cut_of(fn.blocks.size()) {}

  bool is_join(BlockId block) const { return cfg.predecessors(block).size() > 1; }

  Cfg cfg;
  Loops loops;
  IdVector<BlockId, size_t> cut_of;  // from 1
};

class Matcher {
 public:
  Matcher(const Rivals& rivals, const Layout& layout, const Both<Samples>& samples)
      : rivals_(rivals),
        layout_(layout),
        samples_(samples),
        shapes_{Shape(rivals.versions[kBefore]), Shape(rivals.versions[kAfter])} {}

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
    if (own.cut_of[block] != 0) return;
    size_t partners = 0;
    for (const BlockId partner : other.cfg.order()) {
      Both<BlockId> blocks{block, block};
      blocks[1 - side] = partner;
      if (partner == kEntry || other.cut_of[partner] != 0 || !are_in_step(blocks)) continue;
      const bool is_in_loop = static_cast<bool>(own.loops.loop_of(block));
      Guesses guesses(rivals_, layout_, samples_, blocks, is_in_loop);
      const bool is_other_kind = own.is_join(block) != other.is_join(partner) ||
                                 own.loops.depth(block) != other.loops.depth(partner);
      const std::pair cost(guesses.count_unexplained(), is_other_kind);
      if (!best || cost < best->cost) best = {cost, std::move(guesses)};
      if (best->cost == std::pair<size_t, bool>{} || ++partners == kMostPartners) return;
    }
  }

  // Whether both sides would pass all the cuts in the same order.
  bool are_in_step(Both<BlockId> blocks) const {
    if (samples_[kBefore].blocks[blocks[kBefore]].rhythm !=
        samples_[kAfter].blocks[blocks[kAfter]].rhythm)
      return false;
    Both<std::vector<size_t>> passed;
    for (const size_t side : kSides) {
      for (const BlockId block : samples_[side].visits) {
        if (block == blocks[side] || shapes_[side].cut_of[block] != 0)
          passed[side].push_back(shapes_[side].cut_of[block]);
      }
    }
    return passed[kBefore] == passed[kAfter];
  }

  void adopt(Guesses guesses) {
    for (const size_t side : kSides) shapes_[side].cut_of[guesses.blocks()[side]] = cuts.size() + 1;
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
