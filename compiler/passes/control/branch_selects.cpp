// Turns a select into a branch, so that what only one of its operands needs is computed only for
// it. The 6502 has no conditional move, so the select would have been a branch anyway.
//
//     %n = sub 0, %x                          branch %c, negate, join(%x)
//     %m = select %c, %n, %x      =>        negate:
//                                             jump join(sub 0, %x)
//
// It runs twice. The first run ends a block at each such select, which gives the second run's proof
// a cut where the ways meet.
//
// Sound because the operations that move are pure, and have no other use. Runs after the passes
// that make selects, and after the last narrowing, which sees through those more easily.
#include <algorithm>
#include <array>
#include <set>

#include "compiler/analysis/cost.h"
#include "compiler/analysis/operations.h"
#include "compiler/analysis/uses.h"
#include "compiler/passes/control/passes.h"
#include "compiler/passes/editor.h"

namespace xcc {

using namespace ir;

namespace {

constexpr size_t kLongestArm = 32;

class Brancher {
 public:
  explicit Brancher(Editor& editor)
      : editor_(editor), source_(editor.source()), uses_(source_, editor.cfg()) {}

  void visit(BlockId block) {
    const std::vector<ValueId>& insts = source_[block].insts;
    std::vector<std::pair<ValueId, Arms>> selects;
    std::vector<ValueId> followers;  // of those that lie in no arm
    std::set<ValueId> in_arms;
    // Backwards, so that a select goes before those in its operands.
    for (size_t i = insts.size(); i-- > 0;) {
      const Arms arms = arms_of(insts[i], block);
      if (is_free(arms[0]) && is_free(arms[1])) continue;
      selects.emplace_back(insts[i], arms);
      for (const std::set<ValueId>& arm : arms) in_arms.insert(arm.begin(), arm.end());
      const bool is_last = i + 1 == insts.size();
      const bool ends_block = is_last && source_[block].terminator.kind == Terminator::Kind::jump;
      if (!ends_block && !in_arms.contains(insts[i]))
        followers.push_back(is_last ? ValueId{} : insts[i + 1]);
    }
    for (const ValueId follower : followers) end_block_before(block, follower);
    if (!followers.empty()) return;
    for (const auto& [id, arms] : selects)
      branch(id, moved_to_.contains(id) ? moved_to_[id] : block, arms);
  }

 private:
  using Arms = std::array<std::set<ValueId>, 2>;

  void end_block_before(BlockId block, ValueId inst) {
    const BlockId rest = editor_.split_before(block, inst);
    editor_.fn()[block].terminator = {.kind = Terminator::Kind::jump, .edges = {{rest}}};
    editor_.mark_changed();
  }

  Arms arms_of(ValueId id, BlockId block) const {
    Arms arms;
    if (source_[id].op != Op::select || source_[id].type == kI1 || uses_.count(id) == 0)
      return arms;
    for (const size_t arm : {0, 1}) gather(source_[id].operands[arm + 1], block, arms[arm]);
    return arms;
  }

  // A value joins the arm with the last of its users.
  void gather(ValueId value, BlockId block, std::set<ValueId>& arm, ValueId user = {}) const {
    const auto is_in_arm = [&](const Use& use) { return arm.contains(use.user); };
    if (editor_.cfg().block_of(value) != block || !is_pure(source_[value].op) ||
        !(user ? std::ranges::all_of(uses_.of(value), is_in_arm) : uses_.count(value) == 1) ||
        arm.size() == kLongestArm || !arm.insert(value).second)
      return;
    for (const ValueId operand : source_[value].operands) gather(operand, block, arm, value);
  }

  bool is_free(const std::set<ValueId>& arm) const {
    return std::ranges::all_of(
        arm, [&](ValueId id) { return estimated_size(source_, source_[id]) == 0; });
  }

  void branch(ValueId id, BlockId block, const Arms& arms) {
    Function& fn = editor_.fn();
    const Inst& select = source_[id];
    const BlockId join = editor_.split_before(block, id);
    editor_.replace(id, fn.add_parameter(join, select.type));
    Terminator fork{
        .kind = Terminator::Kind::branch, .value = select.operands[0], .line = select.line};
    for (const size_t arm : {0, 1}) {
      const Edge onward{join, {select.operands[arm + 1]}};
      fork.edges.push_back(arms[arm].empty() ? onward : Edge{move_out(block, arms[arm], onward)});
    }
    // A flag is quicker to compute again than to keep.
    if (is_comparison(source_[fork.value].op)) fork.value = editor_.emit(source_[fork.value]);
    fn[block].terminator = std::move(fork);
  }

  BlockId move_out(BlockId block, const std::set<ValueId>& values, const Edge& onward) {
    Function& fn = editor_.fn();
    const BlockId arm = fn.blocks.add({});
    fn[arm].terminator = {.kind = Terminator::Kind::jump, .edges = {onward}};
    const auto moves = [&](ValueId id) { return values.contains(id); };
    std::ranges::copy_if(fn[block].insts, std::back_inserter(fn[arm].insts), moves);
    std::erase_if(fn[block].insts, moves);
    for (const ValueId id : fn[arm].insts) moved_to_[id] = arm;
    return arm;
  }

  Editor& editor_;
  const Function& source_;
  Uses uses_;
  std::map<ValueId, BlockId> moved_to_;
};

}  // namespace

PassResult branch_selects(const Function& fn, PassContext& context) {
  if (!has_operation(fn, Op::select)) return std::nullopt;
  Editor editor(fn, context);
  Brancher brancher(editor);
  for (const BlockId block : editor.cfg().order()) brancher.visit(block);
  return editor.finish();
}

}  // namespace xcc
