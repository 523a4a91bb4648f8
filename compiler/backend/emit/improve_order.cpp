// Moves runs of pieces next to where they are entered or left, for as long as that saves cycles.
// Unlike chaining, this knows which branches are out of reach.
#include <algorithm>

#include "compiler/backend/emit/pieces.h"
#include "compiler/support/move_run.h"

namespace xcc::backend {
namespace {

// A little under a branch's reach, since sizes are guesses until page zero is given out.
constexpr int kReach = 122;
constexpr size_t kLongestRun = 6;
constexpr unsigned kSweeps = 3;
// Bounds the work for each function, in pieces that are priced.
constexpr size_t kBudget = 400'000;

class Improver {
 public:
  Improver(const std::vector<Piece>& pieces, std::vector<size_t> order, float cycles_per_byte)
      : pieces_(pieces),
        order_(std::move(order)),
        cycles_per_byte_(cycles_per_byte),
        sizes_(pieces.size()),
        starts_(pieces.size()) {
    for (const size_t piece : order_) {
      for (const mir::Inst& inst : pieces[piece].code) sizes_[piece] += size_of(inst);
    }
    cost_ = cost_of(order_);
  }

  std::vector<size_t> run() && {
    std::vector<std::tuple<float, size_t, size_t>> edges;
    for (const size_t from : order_) {
      for (const auto& [to, frequency] : pieces_[from].exits)
        edges.emplace_back(-frequency, from, to);
    }
    std::ranges::sort(edges);
    for (unsigned sweep = 0; sweep < kSweeps; ++sweep) {
      const float before = cost_;
      for (const auto& [frequency, from, to] : edges) {
        if (work_ < kBudget) bring_together(from, to);
      }
      if (cost_ == before) break;
    }
    return std::move(order_);
  }

 private:
  static int size_of(const mir::Inst& inst) {
    if (inst.kind == mir::Inst::Kind::label) return 0;
    const bool is_variable =
        inst.mode == mir::Mode::absolute && inst.operand.symbol && inst.op != mir::Op::jsr;
    return is_variable ? 2 : static_cast<int>(cpu::size_of(inst.mode));
  }

  float cost_of(const std::vector<size_t>& order) {
    work_ += order.size();
    const auto falls = [&](size_t i, size_t exit) {
      return i + 1 < order.size() && pieces_[order[i]].exits[exit].target == order[i + 1];
    };
    int address = 0;
    for (size_t i = 0; i < order.size(); ++i) {
      const size_t exits = pieces_[order[i]].exits.size();
      starts_[order[i]] = address;
      const bool jumps = exits != 0 && !falls(i, 0) && !falls(i, exits - 1);
      address += sizes_[order[i]] + (exits == 2 ? 2 : 0) + (jumps ? 3 : 0);
    }
    float cost = cycles_per_byte_ * static_cast<float>(address);
    for (size_t i = 0; i < order.size(); ++i) {
      const std::vector<Piece::Exit>& exits = pieces_[order[i]].exits;
      if (exits.size() == 1 && !falls(i, 0)) cost += 3 * exits[0].frequency;
      if (exits.size() != 2) continue;
      const size_t taken =
          taken_exit(pieces_[order[i]], i + 1 < order.size() ? order[i + 1] : SIZE_MAX);
      const float rest = exits[1 - taken].frequency;
      cost += exits[taken].frequency + (falls(i, 1 - taken) ? 0 : 3 * rest);
      if (std::abs(starts_[exits[taken].target] - starts_[order[i]] - sizes_[order[i]]) > kReach)
        cost += 2 * exits[taken].frequency + rest + 3 * cycles_per_byte_;
    }
    return cost;
  }

  void bring_together(size_t from, size_t to) {
    const auto position = [&](size_t piece) {
      return static_cast<size_t>(std::ranges::find(order_, piece) - order_.begin());
    };
    const size_t source = position(from), target = position(to);
    if (target == source + 1 || target == source) return;
    best_.clear();
    for (size_t length = 1; length <= kLongestRun; ++length) {
      try_move(target, target + length, source + 1);
      if (length <= source) try_move(source + 1 - length, source + 1, target);
    }
    // What lies between the two can go instead.
    for (size_t length = 1; length <= kLongestRun && source < target; ++length)
      try_move(source + 1, target, std::min(target + length, order_.size()));
    if (source < target) try_move(source + 1, target, order_.size());
    if (!best_.empty()) order_ = best_;
  }

  // The entry stays first.
  void try_move(size_t first, size_t last, size_t destination) {
    if (first == 0 || destination == 0 || last > order_.size() ||
        (destination >= first && destination <= last))
      return;
    trial_ = order_;
    move_run(trial_, first, last, destination);
    if (const float cost = cost_of(trial_); cost < cost_ - 0.01F) {
      cost_ = cost;
      best_ = trial_;
    }
  }

  const std::vector<Piece>& pieces_;
  std::vector<size_t> order_, trial_, best_;
  float cycles_per_byte_, cost_ = 0;
  std::vector<int> sizes_, starts_;
  size_t work_ = 0;
};

}  // namespace

std::vector<size_t> improve_order(const std::vector<Piece>& pieces, std::vector<size_t> order,
                                  float cycles_per_byte) {
  return Improver(pieces, std::move(order), cycles_per_byte).run();
}

}  // namespace xcc::backend
