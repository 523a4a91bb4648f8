#include "compiler/analysis/stepping.h"

#include <algorithm>
#include <bit>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/range.h"
#include "semantics/domain/bits.h"

namespace xcc {
namespace {

using namespace ir;

constexpr int kWidestStride = 16;
// Roughly, in cycles.
constexpr double kWordSum = 16, kWordStep = 8, kWordTest = 6, kByteCount = 6;

bool is_stride(int step) {
  return step > 0 && step <= kWidestStride && std::has_single_bit(static_cast<unsigned>(step));
}

class Finder {
 public:
  Finder(const FunctionFacts& facts, LoopId loop)
      : facts_(facts),
        fn_(facts.fn),
        id_(loop),
        loop_(facts.loops[loop]),
        end_(fn_[loop_.latches[0]].terminator) {}

  std::optional<Stepping> run() {
    find_variables();
    if (variables_.empty()) return std::nullopt;
    for (const BlockId block : loop_.blocks) {
      for (const ValueId id : fn_[block].insts) {
        if (is_access(fn_[id].op)) find_walk(id);
      }
    }
    if (found_.walks.empty()) return std::nullopt;
    find_bound();
    find_derived();
    // A search is often short, and then turning its index into an address and back is the main
    // cost. That is slight if the index starts at zero.
    const auto is_index = [&](const auto& item) {
      return !fn_[item.first].type.is_pointer && !starts_at_zero(item.first);
    };
    if (!found_.bound && std::ranges::any_of(found_.steps, is_index)) return std::nullopt;
    if (gain() <= kByteCount) return std::nullopt;
    return std::move(found_);
  }

 private:
  bool is_inside(BlockId block) const { return block && facts_.loops.contains(id_, block); }
  bool varies(ValueId value) const { return is_inside(facts_.cfg.block_of(value)); }
  double share_of(BlockId block) const {
    return facts_.frequencies.of(block) / facts_.frequencies.of(loop_.header);
  }

  static std::vector<Term> parts_of(const Sum& sum) {
    std::vector<Term> parts = sum.terms;
    if (sum.root) parts.push_back({sum.root});
    return parts;
  }

  bool starts_at_zero(ValueId variable) const {
    const std::vector<ValueId>& parameters = fn_[loop_.header].parameters;
    const auto position = std::ranges::find(parameters, variable) - parameters.begin();
    return std::ranges::all_of(starts_of(fn_, loop_, position),
                               [&](const Incoming& start) { return fn_.known(start.value) == 0; });
  }

  void find_variables() {
    const Edge& back = *std::ranges::find(end_.edges, loop_.header, &Edge::target);
    for (size_t i = 0; i < back.arguments.size(); ++i) {
      const ValueId parameter = fn_[loop_.header].parameters[i];
      const unsigned width = fn_[parameter].type.width;
      const Sum next = sum_of(fn_, back.arguments[i]);
      if ((width == 8 || width == 16) && parts_of(next) == std::vector<Term>{{parameter}}) {
        variables_[parameter] = static_cast<int>(as_signed(next.constant, width));
      }
    }
  }

  // How much a sum grows in each trip, if that is a constant.
  std::optional<int> step_of(const Sum& sum, unsigned width) const {
    uint64_t step = 0;
    for (const auto& [value, scale] : parts_of(sum)) {
      if (!varies(value)) continue;
      if (!variables_.contains(value)) return std::nullopt;
      step += scale * variables_.at(value);
    }
    return static_cast<int>(as_signed(step & low_mask(width), width));
  }

  void adopt(const Sum& sum) {
    for (const Term& part : parts_of(sum)) {
      if (varies(part.value)) found_.steps[part.value] = variables_.at(part.value);
    }
  }

  void find_walk(ValueId id) {
    const Inst& access = fn_[id];
    if (access.index() || access.is_volatile) return;
    Sum address = sum_of(fn_, access.pointer());
    address.constant += access.imm;
    const int stride = step_of(address, 16).value_or(0);
    const unsigned size = fn_.access_type(access).bytes();
    if (!is_stride(stride) || size > static_cast<unsigned>(stride)) return;
    unsigned field = address.constant % stride;
    if (field + size > static_cast<unsigned>(stride)) field = 0;
    adopt(address);
    found_.strides.insert(stride);
    found_.walks[id] = {std::move(address), static_cast<unsigned>(stride), field};
  }

  void find_bound() {
    if (end_.kind != Terminator::Kind::branch || !is_comparison(fn_[end_.value].op)) return;
    const Inst& test = fn_[end_.value];
    Stepping::Bound bound{test.op, test.operands[0], test.operands[1], 0};
    if (end_.edges[0].target != loop_.header) {
      bound = {negated_comparison(test.op), bound.right, bound.left, 0};
    }
    const unsigned width = fn_[bound.left].type.width;
    if (bound.op == Op::eq || (width != 8 && width != 16)) return;
    const Sum left = sum_of(fn_, bound.left), right = sum_of(fn_, bound.right);
    const std::optional<int> rise = step_of(left, width), fall = step_of(right, width);
    if (!rise || !fall || (*rise != 0 && *fall != 0)) return;
    int step = *rise - *fall;
    if (bound.op == Op::ne && step < 0) {
      std::swap(bound.left, bound.right);
      step = -step;
    }
    if (!is_stride(step)) return;
    bound.step = step;
    adopt(left);
    adopt(right);
    found_.bound = bound;
  }

  bool serves_inner_loop(ValueId value) const {
    return std::ranges::any_of(facts_.uses.of(value), [&](const Use& use) {
      return is_inside(use.block) && facts_.loops.loop_of(use.block) != id_;
    });
  }

  // It takes in the sums of unchanging values as well, since they are needed ahead of the loop.
  void find_derived() {
    for (const auto& [variable, step] : found_.steps) found_.derived.insert(variable);
    for (const BlockId block : loop_.blocks) {
      for (const ValueId id : fn_[block].insts) {
        const Inst& inst = fn_[id];
        const bool is_sum =
            inst.op == Op::add || inst.op == Op::sub || inst.op == Op::ptr_add ||
            ((inst.op == Op::mul || inst.op == Op::shl) && fn_.known(inst.operands[1]));
        const auto is_known = [&](ValueId value) {
          return !varies(value) || found_.derived.contains(value);
        };
        if ((is_sum || (found_.bound && id == end_.value)) &&
            std::ranges::all_of(inst.operands, is_known) && !serves_inner_loop(id)) {
          found_.derived.insert(id);
        }
      }
    }
    // A term that cancels out does not show in a sum.
    if (found_.bound && !found_.derived.contains(end_.value)) found_.bound.reset();
  }

  double gain() const {
    double cycles = found_.bound ? kWordTest : 0;
    for (const auto& [variable, step] : found_.steps) {
      cycles += fn_[variable].type == kI8 ? 0 : kWordStep;
    }
    double needed = 0;  // the share of the trips that must compute a variable again
    for (const ValueId value : found_.derived) {
      double walked = 0;
      for (const Use& use : facts_.uses.of(value)) {
        const BlockId block = use.user ? facts_.cfg.block_of(use.user) : use.block;
        const bool is_test = !use.user && block == loop_.latches[0];
        if (!is_inside(block) || found_.derived.contains(use.user) || is_test) continue;
        double& share =
            found_.walks.contains(use.user) && fn_[use.user].pointer() == value ? walked : needed;
        share = std::max(share, std::min(share_of(use.block), 1.0));
      }
      const bool is_computed = fn_[value].op == Op::ptr_add && !fn_.known(fn_[value].operands[1]);
      if (is_computed) cycles += kWordSum * walked;
    }
    return cycles - kWordSum * needed;
  }

  const FunctionFacts& facts_;
  const Function& fn_;
  LoopId id_;
  const Loop& loop_;
  const Terminator& end_;
  std::map<ValueId, int> variables_;
  Stepping found_;
};

}  // namespace

std::optional<Stepping> find_stepping(const FunctionFacts& facts, LoopId loop) {
  const std::vector<BlockId>& latches = facts.loops[loop].latches;
  if (latches.size() != 1 || facts.loops.loop_of(latches[0]) != loop) return std::nullopt;
  return Finder(facts, loop).run();
}

}  // namespace xcc
