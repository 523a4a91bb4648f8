// Walks memory a page at a time. The 16-bit variables that step with a loop stand still while one
// byte counts, and an outer loop moves them on when that byte runs out.
//
//     do {                               do {
//       *p++ = *q++;                       y = 0, last = min(n - 1, 255);
//     } while (--n);           =>          do p[y] = q[y]; while (y++ != last);
//                                          p += last + 1, q += last + 1;
//                                        } while (n -= last + 1);
//
// Sound because each variable equals its value at the start of the page plus its step times the
// trips since, and `last` is never past the trip in which the loop's own test fails. That test
// stays, after the page. A loop with no such test keeps all its exits inside the page.
// Runs after rotation and the choice of addresses, on the accesses that found no byte index, and
// before index scaling, which takes the loops that are left.
#include <algorithm>
#include <bit>
#include <set>

#include "compiler/analysis/frequency.h"
#include "compiler/analysis/stepping.h"
#include "compiler/analysis/uses.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/loops/passes.h"

namespace xcc {
namespace {

using namespace ir;

constexpr unsigned kPageSize = 256;

class PageLoop {
 public:
  PageLoop(Editor& editor, const Loop& loop, Stepping stepping)
      : editor_(editor),
        fn_(editor.fn()),
        source_(editor.source()),
        loop_(loop),
        plan_(std::move(stepping)) {}

  // Comes first for every loop, while each edge is still where the source has it.
  void add_outer_header() {
    outer_ = fn_.blocks.add({});
    for (const ValueId parameter : source_[loop_.header].parameters) {
      starts_[parameter] = fn_.add_parameter(outer_, source_[parameter].type);
    }
    for (const auto [from, edge] : loop_.entries) fn_[from].terminator.edges[edge].target = outer_;
  }

  void rewrite(const Uses& uses) {
    fill_outer_header();
    rewrite_users(uses);
    rewrite_latch();
    describe_header();
  }

 private:
  using Copies = std::map<ValueId, ValueId>;

  unsigned widest() const { return *plan_.strides.rbegin(); }
  ValueId byte(uint64_t bits) { return fn_.constant(kI8, bits); }
  ValueId scaled(ValueId value, uint64_t factor) {
    if (factor == 1) return value;
    return std::has_single_bit(factor) ? editor_.emit_with(Op::shl, value, std::countr_zero(factor))
                                       : editor_.emit_with(Op::mul, value, factor);
  }
  ValueId divided(ValueId value, unsigned power) {
    return power == 1 ? value : editor_.emit_with(Op::lshr, value, std::countr_zero(power));
  }

  // Computes a value afresh, as it is in a trip of the page. With no trip, it is the present one.
  ValueId at_trip(ValueId value, ValueId trip, Copies& copies) {
    if (!plan_.derived.contains(value)) return value;
    if (const auto known = copies.find(value); known != copies.end()) return known->second;
    Inst inst = source_[value];
    if (inst.op != Op::parameter) {
      for (ValueId& operand : inst.operands) operand = at_trip(operand, trip, copies);
      return copies[value] = editor_.emit(std::move(inst));
    }
    if (fn_.known(trip ? trip : indexes_.at(widest())) == 0) return starts_.at(value);
    const int step = plan_.steps.at(value);
    if (!trip) trip = divided(indexes_.at(widest()), widest());
    const ValueId distance = scaled(editor_.resize(trip, Type::integer(inst.type.width)),
                                    inst.type.is_pointer ? step & 0xFFFF : std::abs(step));
    const Op op = inst.type.is_pointer ? Op::ptr_add : step < 0 ? Op::sub : Op::add;
    return copies[value] = editor_.emit(op, inst.type, {starts_.at(value), distance});
  }

  // The number of the page's last trip. The loop's test passes in all before it.
  ValueId last_trip() {
    const unsigned most = kPageSize / widest() - 1;
    if (!plan_.bound) return byte(most);
    const auto [op, left, right, step] = *plan_.bound;
    Copies copies;
    const auto first = [&](ValueId value) {
      value = at_trip(value, byte(0), copies);
      return fn_[value].type.is_pointer ? editor_.emit(Op::to_int, kI16, {value}) : value;
    };
    const ValueId low = first(left), high = first(right);
    const Type type = fn_[low].type;
    const ValueId trips = divided(editor_.emit(Op::sub, type, {high, low}), step);
    ValueId last = editor_.resize(trips, kI8);
    if (type != kI8 || most != 0xFF) {
      last = editor_.emit(Op::select, kI8,
                          {editor_.emit_with(Op::ult, trips, most + 1), last, byte(most)});
    }
    if (op == Op::ne) return last;
    return editor_.emit(Op::select, kI8, {editor_.emit(op, kI1, {low, high}), last, byte(0)});
  }

  void fill_outer_header() {
    editor_.move_to_end(outer_);
    Edge edge{loop_.header};
    for (const ValueId parameter : source_[loop_.header].parameters) {
      edge.arguments.push_back(starts_.at(parameter));
    }
    for (const unsigned stride : plan_.strides) {
      indexes_[stride] = fn_.add_parameter(loop_.header, kI8);
      edge.arguments.push_back(byte(0));
    }
    last_ = last_trip();
    limit_ = scaled(editor_.emit_with(Op::add, last_, 1), widest());
    Copies copies;
    for (const auto& [id, walk] : plan_.walks) {
      ValueId base = at_trip(walk.address.root, byte(0), copies);
      const uint64_t ahead = (walk.address.constant - walk.field) & 0xFFFF;
      if (ahead != 0) base = editor_.emit_with(Op::ptr_add, base, ahead);
      for (const auto& [value, scale] : walk.address.terms) {
        base =
            editor_.emit(Op::ptr_add, kPtr, {base, scaled(at_trip(value, byte(0), copies), scale)});
      }
      Inst& access = fn_[id];
      access.operands.back() = base;
      access.operands.push_back(indexes_.at(walk.stride));
      access.imm = walk.field;
    }
    fn_[outer_].terminator = {.kind = Terminator::Kind::jump, .edges = {std::move(edge)}};
  }

  // Past the loop's own test, the trip is known to be the last.
  ValueId trip_in(BlockId block) const {
    const std::vector<Edge>& edges = source_[loop_.latches[0]].terminator.edges;
    const bool is_after = plan_.bound && std::ranges::any_of(edges, [&](const Edge& edge) {
                            return edge.target != loop_.header &&
                                   editor_.cfg().predecessors(edge.target).size() == 1 &&
                                   editor_.cfg().dominates(edge.target, block);
                          });
    return is_after ? last_ : ValueId{};
  }

  // Each use gets a copy of its own, so that a trip computes only what it needs.
  void rewrite_users(const Uses& uses) {
    std::set<BlockId> blocks;
    for (const ValueId value : plan_.derived) {
      for (const Use& use : uses.of(value)) blocks.insert(use.block);
    }
    for (const BlockId block : blocks) {
      Copies copies;
      const ValueId trip = trip_in(block);
      editor_.rewrite(block, [&](ValueId id) {
        for (size_t i = 0; i < fn_[id].operands.size() && !plan_.derived.contains(id); ++i) {
          const ValueId copy = at_trip(fn_[id].operands[i], trip, copies);
          fn_[id].operands[i] = copy;
        }
        return ValueId{};
      });
      if (block != loop_.latches[0]) end_block(block, fn_[block].terminator, trip);
    }
  }

  // What only one edge of a fork needs is computed on that edge.
  void end_block(BlockId block, Terminator end, ValueId trip) {
    editor_.move_to_end(block);
    Copies copies;
    const auto is_derived = [&](ValueId value) { return plan_.derived.contains(value); };
    if (end.edges.size() > 1) {
      for (Edge& edge : end.edges) {
        if (std::ranges::none_of(edge.arguments, is_derived)) continue;
        const Terminator jump{.kind = Terminator::Kind::jump, .edges = {edge}, .line = end.line};
        edge = {fn_.blocks.add({})};
        end_block(edge.target, jump, trip);
      }
      editor_.move_to_end(block);
    }
    for_each_operand(end, [&](ValueId& value) { value = at_trip(value, trip, copies); });
    fn_[block].terminator = std::move(end);
  }

  // Whether the loop's test is sure to fail in the first page.
  bool has_one_page() const {
    return plan_.bound && plan_.bound->op == Op::ne && plan_.bound->step == 1 &&
           source_[plan_.bound->left].type == kI8 && widest() == 1;
  }

  void rewrite_latch() {
    const BlockId latch = loop_.latches[0], page_end = fn_.blocks.add({});
    Terminator end = fn_[latch].terminator;
    Edge& back = *std::ranges::find(end.edges, loop_.header, &Edge::target);
    Edge next_trip = back;
    back.target = outer_;

    BlockId counting = latch;
    if (!plan_.bound) {
      counting = fn_.blocks.add({});
      const Edge next_page = std::exchange(back, {counting});
      end_block(latch, end, {});
      end = {.kind = Terminator::Kind::jump, .edges = {next_page}, .line = end.line};
    }
    if (has_one_page()) take_edge(end, end.edges[0].target == outer_ ? 1 : 0);
    end_block(page_end, end, last_);

    editor_.move_to_end(counting);
    Copies copies;
    for (ValueId& argument : next_trip.arguments) argument = at_trip(argument, {}, copies);
    for (const auto& [stride, index] : indexes_) {
      next_trip.arguments.push_back(editor_.emit_with(Op::add, index, stride));
    }
    const ValueId goes_on = editor_.emit(Op::ne, kI1, {next_trip.arguments.back(), limit_});
    fn_[counting].terminator = {.kind = Terminator::Kind::branch,
                                .value = goes_on,
                                .edges = {std::move(next_trip), {page_end}},
                                .line = end.line};
  }

  // The variables' images serve only the witness, and what is left of their old users.
  void describe_header() {
    const BlockId header = loop_.header;
    const std::vector<ValueId> body = std::exchange(fn_[header].insts, {});
    editor_.move_to_end(header);
    Copies copies;
    for (const auto& [variable, step] : plan_.steps)
      editor_.replace(variable, at_trip(variable, {}, copies));
    fn_[header].insts.insert(fn_[header].insts.end(), body.begin(), body.end());

    const ValueId widest_index = indexes_.at(widest());
    const auto ghost = [&](Op op, ValueId left, ValueId right) {
      return editor_.ghost(op, is_comparison(op) ? kI1 : kI8, {left, right});
    };
    const ValueId trip = ghost(Op::lshr, widest_index, byte(std::countr_zero(widest())));
    editor_.add_invariant(header, ghost(Op::ule, trip, last_));
    for (const auto& [stride, index] : indexes_) {
      editor_.add_invariant(
          header, ghost(Op::eq, index, ghost(Op::shl, trip, byte(std::countr_zero(stride)))));
    }
  }

  Editor& editor_;
  Function& fn_;
  const Function& source_;
  const Loop& loop_;
  Stepping plan_;
  BlockId outer_;
  Copies starts_;                        // of the header's parameters, in this page
  std::map<unsigned, ValueId> indexes_;  // for each stride, the bytes walked in this page
  ValueId last_, limit_;
};

}  // namespace

PassResult page_loops(const Function& fn, PassContext& context) {
  const Cfg cfg(fn);
  const Loops loops(fn, cfg);
  if (loops.empty()) return std::nullopt;
  const Uses uses(fn, cfg);
  const Frequencies frequencies(fn, cfg, loops);
  Editor editor(fn, context);
  std::vector<PageLoop> pages;
  // A loop inside one that is paged would need the other's new values, so inner ones go first and
  // the others wait for the next run.
  std::set<LoopId> holding;
  for (size_t i = loops.ids().count; i-- > 0;) {
    const LoopId id(i);
    std::optional<Stepping> stepping;
    if (!holding.contains(id)) stepping = find_stepping({fn, cfg, loops, uses, frequencies}, id);
    if (stepping || holding.contains(id)) holding.insert(loops[id].parent);
    if (stepping) pages.emplace_back(editor, loops[id], std::move(*stepping));
  }
  for (PageLoop& page : pages) page.add_outer_header();
  for (PageLoop& page : pages) page.rewrite(uses);
  return editor.finish();
}

}  // namespace xcc
