// Follows what A, X, Y and the flags hold, and deletes or shortens the instructions that set them
// to it again: loads, transfers, stores, CLC, SEC, repeated compares and those with zero.
//
//     sta @count          sta @count
//     ldx @count   =>     tax
//     cpx #0              bne more
//     bne more
//
// Sound because each change leaves the same value in every register, flag and byte that is live.
// The facts are those of the changed code, so one deletion never relies on another's instruction.
// Runs straight after selection, which reloads values at the borders of its templates and blocks.
#include <ranges>

#include "compiler/machine/knowledge.h"
#include "compiler/machine/passes.h"

namespace xcc::mir {
namespace {

using enum Register;

bool changes_nothing(const Inst& inst, const Knowledge& known, Registers live) {
  const auto operand = Value::operand_of(inst);
  const auto keeps_flags = [&](Register reg) {
    return (live & Registers{n, z}).empty() || known.flags_show(Value::of(reg));
  };
  if (is(inst, Op::clc) || is(inst, Op::sec)) return known.carry() == (inst.op == Op::sec);
  if (const auto stored = stored_by(inst)) return operand && known.holds(*stored, *operand);
  if (const auto compared = compared_by(inst); compared && operand) {
    const bool keeps_carry = !live.contains(c) || known.carry() == true;
    return known.flags_compare(*compared, *operand) ||
           (operand == Value::number(0) && keeps_flags(*compared) && keeps_carry);
  }
  const auto move = move_of(inst);
  if (!move || !move->from) return false;
  if (!live.contains(move->to) && known.flags_show(*move->from)) return true;
  return known.holds(move->to, *move->from) && keeps_flags(move->to);
}

// A one-byte instruction that does the work of a load.
std::optional<Op> shorter_load(const Inst& inst, const Knowledge& known) {
  const auto move = move_of(inst);
  if (!move || !move->from || move->from->kind == Value::Kind::reg) return std::nullopt;
  const auto [to, from] = std::pair(move->to, *move->from);
  if (to == a) {
    if (known.holds(x, from)) return Op::txa;
    return known.holds(y, from) ? std::optional(Op::tya) : std::nullopt;
  }
  if (known.holds(a, from)) return to == x ? Op::tax : Op::tay;
  const auto number = known.number_in(to);
  if (number && from == Value::number(*number + 1)) return to == x ? Op::inx : Op::iny;
  if (number && from == Value::number(*number - 1)) return to == x ? Op::dex : Op::dey;
  return std::nullopt;
}

class Tracker {
 public:
  Tracker(const Function& fn, const Program& program)
      : fn_(fn),
        program_(program),
        editor_(fn, program),
        entering_(editor_.graph().blocks.size()),
        is_pending_(entering_.size()) {}

  Rewritten run() {
    settle();
    for (const size_t block : editor_.graph().postorder) walk(block, true);
    return editor_.finish([&](size_t block, witness::Witness& proof, witness::Cut& cut) {
      at_start(block).state(proof, cut);
    });
  }

  std::map<LabelId, Knowledge> observe() {
    skips_idle_code_ = false;
    settle();
    std::map<LabelId, Knowledge> known;
    for (const size_t block : editor_.graph().postorder) {
      const Inst& first = fn_.code[editor_.graph().blocks[block].begin];
      if (first.kind == Inst::Kind::label) known[first.operand.label] = at_start(block);
    }
    return known;
  }

 private:
  void settle() {
    enter(0, {});
    while (std::exchange(has_pending_, false)) {
      for (const size_t block : std::views::reverse(editor_.graph().postorder)) {
        if (is_pending_[block]) propagate(block);
      }
    }
  }

  Knowledge at_start(size_t block) const {
    const size_t begin = editor_.graph().blocks[block].begin;
    if (fn_.code[begin].kind != Inst::Kind::label) return *entering_[block];
    return entering_[block]->at_label(fn_.code[std::min(begin + 1, fn_.code.size() - 1)]);
  }

  Knowledge walk(size_t block, bool edits) {
    Knowledge known = at_start(block);
    for (size_t i = editor_.graph().blocks[block].begin; i < editor_.graph().blocks[block].end;
         ++i) {
      const Inst& inst = fn_.code[i];
      if (skips_idle_code_ && changes_nothing(inst, known, editor_.live_after(i))) {
        if (edits) editor_.erase(i);
        continue;
      }
      if (const auto shorter = shorter_load(inst, known); shorter && edits)
        editor_.replace(i, {{.op = *shorter}});
      known.step(inst, program_);
    }
    return known;
  }

  void propagate(size_t block) {
    is_pending_[block] = false;
    Knowledge known = walk(block, false);
    const auto& [begin, end, successors, is_reached] = editor_.graph().blocks[block];
    const Inst& last = fn_.code[end - 1];
    for (size_t k = 0; k < successors.size(); ++k) {
      if (last.mode == Mode::relative)
        known.assume(condition_of(k == 0 ? last.op : opposite_branch(last.op)));
      enter(successors[k], known);
    }
  }

  void enter(size_t block, const Knowledge& known) {
    if (!entering_[block]) {
      entering_[block] = known;
    } else if (!entering_[block]->meet(known)) {
      return;
    }
    is_pending_[block] = has_pending_ = true;
  }

  const Function& fn_;
  const Program& program_;
  Editor editor_;
  std::vector<std::optional<Knowledge>> entering_;
  std::vector<bool> is_pending_;
  bool has_pending_ = false, skips_idle_code_ = true;
};

}  // namespace

std::map<LabelId, Knowledge> knowledge_at_labels(const Function& fn, const Program& program) {
  return Tracker(fn, program).observe();
}

Rewritten track_registers(const Function& fn, const Program& program, const Options& /*options*/) {
  return Tracker(fn, program).run();
}

}  // namespace xcc::mir
