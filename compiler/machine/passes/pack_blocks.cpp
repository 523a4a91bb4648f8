// Reorders a function's blocks so that it needs fewer jumps, and fewer branches that are too far to
// reach. It moves runs of blocks next to the code that leads to them, for as long as that helps.
//
// Sound because every block still goes on to the blocks that it did. Runs after tails are merged,
// when the sizes are settled, and only for size, since it takes no account of what runs often.
#include <algorithm>

#include "compiler/machine/distances.h"
#include "compiler/machine/passes.h"
#include "compiler/support/move_run.h"

namespace xcc::mir {
namespace {

constexpr size_t kNone = SIZE_MAX;
constexpr int64_t kReach = 128;
// Each trial takes time in proportion to the function's size.
constexpr unsigned kMostTrials = 2000;
constexpr size_t kEndsTried = 3;  // of a run that moves

using Order = std::vector<size_t>;

// A block without the branch and the jump that end it.
struct Piece {
  size_t begin = 0, end = 0;
  int64_t size = 0;
  size_t taken = kNone, next = kNone;  // where it goes if the branch is taken, and otherwise

  bool leads_to(size_t piece) const { return taken == piece || next == piece; }
};

std::vector<Piece> cut_into_pieces(const Function& fn, const Program& program,
                                   const FlowGraph& graph) {
  const Distances distances(fn, program, graph);
  std::vector<Piece> pieces;
  for (const FlowGraph::Block& block : graph.blocks) {
    Piece piece{block.begin, block.end};
    const Inst& last = fn.code[block.end - 1];
    if (falls_through(last)) piece.next = pieces.size() + 1;
    if (last.mode == Mode::relative || is_local_jump(last)) {
      (is_local_jump(last) ? piece.next : piece.taken) = graph.block_of[last.operand.label];
      --piece.end;
    }
    piece.size = distances.between(piece.begin, piece.end);
    pieces.push_back(piece);
  }
  return pieces;
}

class Packer {
 public:
  explicit Packer(std::vector<Piece> all) : pieces(std::move(all)), offsets_(pieces.size()) {
    for (size_t i = 0; i < pieces.size(); ++i) {
      const bool is_lone_jump =
          i > 0 && pieces[i].begin == pieces[i].end && pieces[i].taken == kNone;
      if (is_lone_jump && pieces[i - 1].next == i) {
        pieces[i - 1].next = pieces[i].next;
      } else {
        order.push_back(i);
      }
    }
  }

  // Whether it found a better order.
  bool improve() {
    const int64_t first_cost = cost_of(order);
    adopt(order, first_cost);
    for (bool has_gained = true; std::exchange(has_gained, false);) {
      for (size_t at = 0; at < order.size() && trials_ < kMostTrials; ++at) {
        const Piece& piece = pieces[order[at]];
        has_gained |= bring_together(at, piece.next) || bring_together(at, piece.taken);
      }
    }
    cost_of(order);
    return best_ < first_cost;
  }

  // In the order that was costed last.
  bool reaches(size_t from, size_t to) const {
    return std::abs(offsets_[from] + pieces[from].size + kBranchSize - offsets_[to]) < kReach;
  }

  std::vector<Piece> pieces;
  Order order;

 private:
  // In half bytes, since a near jump can often become a branch.
  template <class Reaches>
  int64_t exit_cost(const Piece& piece, size_t follower, Reaches is_near) const {
    const auto jump_to = [&](size_t to) -> int64_t {
      return to == follower || to == kNone ? 0 : 2 * kJumpSize - (is_near(to) ? 1 : 0);
    };
    const auto branch_to = [&](size_t to) {
      return 2 * (kBranchSize + (is_near(to) ? 0 : kJumpSize));
    };
    if (piece.taken == kNone) return jump_to(piece.next);
    return std::min(branch_to(piece.taken) + jump_to(piece.next),
                    branch_to(piece.next) + jump_to(piece.taken));
  }

  int64_t cost_of(const Order& tried) {
    const auto follower = [&](size_t at) { return at + 1 < tried.size() ? tried[at + 1] : kNone; };
    int64_t offset = 0, cost = 0;
    for (size_t at = 0; at < tried.size(); ++at) {
      const Piece& piece = pieces[tried[at]];
      offsets_[tried[at]] = offset;
      offset += piece.size + exit_cost(piece, follower(at), [](size_t) { return false; }) / 2 -
                (piece.taken == kNone ? 0 : kJumpSize);
    }
    for (size_t at = 0; at < tried.size(); ++at) {
      cost += exit_cost(pieces[tried[at]], follower(at),
                        [&](size_t to) { return reaches(tried[at], to); });
    }
    return cost;
  }

  // Whether no piece falls through to this place in the order.
  bool is_gap(size_t at) const {
    return at == order.size() || (at > 0 && !pieces[order[at - 1]].leads_to(order[at]));
  }

  // The place itself, and the nearest gaps in one direction.
  std::vector<size_t> places_from(size_t at, int direction, size_t count) const {
    std::vector<size_t> places;
    for (size_t i = at; i > 0 && i <= order.size() && places.size() < count; i += direction) {
      if (i == at || is_gap(i)) places.push_back(i);
    }
    return places;
  }

  bool try_move(size_t first, size_t end, size_t to) {
    if (first == 0 || to == 0 || first >= end || (first <= to && to <= end)) return false;
    ++trials_;
    Order tried = order;
    move_run(tried, first, end, to);
    const int64_t cost = cost_of(tried);
    if (cost >= best_) return false;
    adopt(std::move(tried), cost);
    return true;
  }

  // It must be the order that was costed last.
  void adopt(Order better, int64_t cost) {
    order = std::move(better);
    best_ = cost;
    is_near_.assign(pieces.size(), true);
    for (const size_t id : order) {
      for (const size_t to : {pieces[id].taken, pieces[id].next}) {
        if (to != kNone && !reaches(id, to)) is_near_[id] = false;
      }
    }
  }

  bool bring_together(size_t from, size_t target) {
    if (target == kNone || (from + 1 < order.size() && order[from + 1] == target)) return false;
    const Piece& piece = pieces[order[from]];
    const bool needs_jump = piece.next != kNone && is_gap(from + 1);
    if (!needs_jump && is_near_[order[from]]) return false;
    const auto to = static_cast<size_t>(std::ranges::find(order, target) - order.begin());
    return try_run_around(to, from + 1) || try_run_around(from, to);
  }

  // Moves a run that holds the piece at `member` to a place, or to a gap near that.
  bool try_run_around(size_t member, size_t place) {
    std::vector<size_t> places = places_from(place, 1, 2);
    if (const auto before = places_from(place, -1, 2); before.size() > 1)
      places.push_back(before[1]);
    for (const size_t first : places_from(member, -1, kEndsTried)) {
      for (const size_t end : places_from(member + 1, 1, kEndsTried)) {
        if (std::ranges::any_of(places, [&](size_t to) { return try_move(first, end, to); }))
          return true;
      }
    }
    return false;
  }

  std::vector<int64_t> offsets_;
  std::vector<bool> is_near_;  // whether a piece reaches all that it leads to
  int64_t best_ = 0;
  unsigned trials_ = 0;
};

void write_in_order(const Function& fn, const Packer& packer, Editor& editor) {
  std::vector<Operand> labels;
  for (const Piece& piece : packer.pieces) {
    const Inst& first = fn.code[piece.begin];
    labels.push_back(first.kind == Inst::Kind::label ? first.operand
                                                     : Operand{.label = editor.new_label()});
  }
  for (size_t position = 0; position < fn.code.size(); ++position) editor.erase(position);
  for (size_t at = 0; at < packer.order.size(); ++at) {
    const size_t id = packer.order[at];
    const size_t follower = at + 1 < packer.order.size() ? packer.order[at + 1] : kNone;
    auto [begin, end, size, taken, next] = packer.pieces[id];
    if (fn.code[begin].kind != Inst::Kind::label)
      editor.append(0, {.kind = Inst::Kind::label, .operand = labels[id]});
    for (size_t position = begin; position < end; ++position) editor.append(0, fn.code[position]);
    const SourceLine line = fn.code[std::min(end, fn.code.size() - 1)].line;
    if (taken != kNone) {
      Op branch = fn.code[end].op;
      if (next != follower && (taken == follower || !packer.reaches(id, taken))) {
        std::swap(taken, next);
        branch = opposite_branch(branch);
      }
      editor.append(0,
                    {.op = branch, .mode = Mode::relative, .operand = labels[taken], .line = line});
    }
    if (next != kNone && next != follower)
      editor.append(0,
                    {.op = Op::jmp, .mode = Mode::absolute, .operand = labels[next], .line = line});
  }
}

}  // namespace

Rewritten pack_blocks(const Function& fn, const Program& program, const Options& /*options*/) {
  if (fn.code.empty() || falls_through(fn.code.back())) return std::nullopt;
  Editor editor(fn, program);
  Packer packer(cut_into_pieces(fn, program, editor.graph()));
  if (packer.improve()) write_in_order(fn, packer, editor);
  return editor.finish();
}

}  // namespace xcc::mir
