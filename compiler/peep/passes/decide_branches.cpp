// Settles branches on flags that are known, which is how a boolean that is made only to be
// branched on goes away.
//
//     lda #1              lda #1        (now dead)
//     jmp test     =>     jmp yes
//     ...                 ...
//   test:               test:
//     bne yes             bne yes
//
// Sound because each way leads where it would have gone, and the branches skipped change no state.
// Runs after register tracking, which drops the compares between a constant and its branch.
#include "compiler/machine/distances.h"
#include "compiler/machine/flow.h"
#include "compiler/machine/knowledge.h"
#include "compiler/peep/passes/passes.h"

namespace xcc::peep {
namespace {

using namespace mir;
using enum Register;

std::optional<bool> is_taken(const Inst& branch, const Knowledge& known) {
  if (branch.mode != Mode::relative) return std::nullopt;
  const auto [flag, value] = condition_of(branch.op);
  if (flag == c) return known.carry() ? std::optional(known.carry() == value) : std::nullopt;
  for (const Register reg : {a, x, y}) {
    const auto number = known.number_in(reg);
    if (number && flag != v && known.flags_show(Value::of(reg)))
      return (flag == z ? *number == 0 : *number >= 0x80) == value;
  }
  return std::nullopt;
}

class Decider {
 public:
  Decider(const Function& fn, const Program& program)
      : fn_(fn),
        program_(program),
        editor_(fn, program),
        distances_(fn, program, editor_.graph()) {}

  // What is known starts anew at each label, so the witness needs no facts.
  Rewritten run() {
    Knowledge known;
    for (size_t i = 0; i < fn_.code.size(); ++i) {
      const Inst& inst = fn_.code[i];
      const std::optional<bool> taken = is_taken(inst, known);
      if (taken == false) changed_[i] = {};
      if ((taken == true || is_local_jump(inst)) && !pass_through(i, known)) drop_load(i);
      known.step(inst, program_);
      if (inst.mode == Mode::relative) known.assume(condition_of(opposite_branch(inst.op)));
      if (inst.kind == Inst::Kind::label || taken == true || !falls_through(inst)) known = {};
    }
    for (const auto& [position, label] : labels_after_) {
      changed_.try_emplace(position, std::vector{fn_.code[position]})
          .first->second.push_back({.kind = Inst::Kind::label, .operand = {.label = label}});
    }
    for (const auto& [position, code] : changed_) editor_.replace(position, code);
    return editor_.finish();
  }

 private:
  // Sends a way that is always taken through the branch that it leads to.
  bool pass_through(size_t position, const Knowledge& known) {
    Inst way = fn_.code[position];
    const size_t second = skip_labels(fn_, distances_.position_of(way.operand.label));
    const std::optional<bool> taken = is_taken(fn_.code[second], known);
    if (!taken || second == position) return false;
    const LabelId goal = *taken ? fn_.code[second].operand.label : way.operand.label;
    if (way.mode == Mode::relative && distances_.slack(position, goal) < kBranchSize) return false;
    way.operand.label = *taken ? goal : label_after(second);
    if (way == fn_.code[position]) return false;
    changed_[position] = {way};
    return true;
  }

  LabelId label_after(size_t position) {
    const Inst& next = fn_.code[position + 1];
    if (next.kind == Inst::Kind::label) return next.operand.label;
    const auto [entry, is_new] = labels_after_.try_emplace(position);
    if (is_new) entry->second = editor_.new_label();
    return entry->second;
  }

  // A jump is shorter than a branch with a load that serves only to make it taken.
  void drop_load(size_t position) {
    const Inst& branch = fn_.code[position];
    if (branch.mode != Mode::relative || fn_.code[position - 1].mode != Mode::immediate) return;
    const Inst& load = fn_.code[position - 1];
    const Registers live =
        editor_.liveness().before(editor_.graph().block_of[branch.operand.label]).registers;
    if (!move_of(load) || !(live & effects_of(load).writes).empty()) return;
    changed_[position - 1] = {};
    changed_[position] = {{.op = Op::jmp, .mode = Mode::absolute, .operand = branch.operand}};
  }

  const Function& fn_;
  const Program& program_;
  Editor editor_;
  Distances distances_;
  std::map<size_t, std::vector<Inst>> changed_;
  std::map<size_t, LabelId> labels_after_;
};

}  // namespace

Rewritten decide_branches(const Function& fn, const Program& program, const Options& /*options*/) {
  return Decider(fn, program).run();
}

}  // namespace xcc::peep
