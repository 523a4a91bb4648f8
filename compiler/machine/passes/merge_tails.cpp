// Where two ways into a label, or out of the function, end with the same instructions, sends one
// to the other's copy of them.
//
//     sta @count          jmp shared
//     jmp done            ...
//     ...          =>   shared:
//     sta @count          sta @count
//   done:               done:
//
// Sound because every run does the same instructions as before. Runs after register tracking, which
// would know less at the new labels, and before jumps are threaded and shortened.
#include <algorithm>
#include <tuple>

#include "compiler/machine/distances.h"
#include "compiler/machine/passes.h"

namespace xcc::mir {
namespace {

constexpr size_t kMostCompared = 32;  // other tails for each, to keep the time linear

bool do_the_same(const Inst& left, const Inst& right) {
  const auto meaning = [](const Inst& inst) {
    return std::tie(inst.kind, inst.op, inst.mode, inst.operand, inst.object, inst.is_volatile);
  };
  return left.kind == Inst::Kind::instruction && meaning(left) == meaning(right);
}

class Merger {
 public:
  Merger(const Function& fn, const Program& program)
      : fn_(fn), editor_(fn, program), distances_(fn, program, editor_.graph()) {}

  Rewritten run() {
    // By where they lead. A tail is known by the position just after it: a jump, RTS or label.
    std::map<Operand, std::vector<size_t>> groups;
    for (size_t i = 1; i < fn_.code.size(); ++i) {
      const Inst& inst = fn_.code[i];
      const bool is_end = inst.kind == Inst::Kind::label || is(inst, Op::rts) ||
                          (is(inst, Op::jmp) && inst.mode == Mode::absolute);
      if (is_end && falls_through(fn_.code[i - 1])) groups[inst.operand].push_back(i);
    }
    for (const auto& [destination, ends] : groups) merge(ends);
    return editor_.finish();
  }

 private:
  // In instructions. No tail holds a label or a jump, so tails never overlap.
  size_t common_length(size_t gone, size_t kept) const {
    size_t length = 0;
    for (; length < std::min(gone, kept); ++length) {
      const size_t mine = gone - length - 1, theirs = kept - length - 1;
      if (!do_the_same(fn_.code[mine], fn_.code[theirs]) || !falls_through(fn_.code[mine])) break;
    }
    return length;
  }

  // Whether branches can go straight to the shared code, so that no jump stays in place of a tail.
  bool is_whole_block(size_t first, size_t gone) const {
    if (first < 2) return false;
    const Inst& before = fn_.code[first - 1];
    if (before.kind == Inst::Kind::label) return !falls_through(fn_.code[first - 2]);
    return before.mode == Mode::relative &&
           distances_.position_of(before.operand.label) == gone + 1;
  }

  int64_t gain(size_t gone, size_t length) const {
    if (length == 0) return 0;
    return distances_.between(gone - length, gone + 1) -
           (is_whole_block(gone - length, gone) ? 0 : kJumpSize);
  }

  void merge(const std::vector<size_t>& ends) {
    std::set<size_t> gone_ends, kept_ends;
    for (size_t i = 0; i < ends.size(); ++i) {
      const size_t gone = ends[i];
      if (fn_.code[gone].kind == Inst::Kind::label || kept_ends.contains(gone)) continue;
      size_t best_length = 0, best_end = 0;
      for (size_t k = 1; k < std::min(ends.size(), kMostCompared); ++k) {
        const size_t kept = ends[(i + k) % ends.size()];
        const size_t length = gone_ends.contains(kept) ? 0 : common_length(gone, kept);
        if (length > best_length) std::tie(best_length, best_end) = std::pair(length, kept);
      }
      if (gain(gone, best_length) <= 0) continue;
      gone_ends.insert(gone);
      kept_ends.insert(best_end);
      const Operand shared{.label = label_at(best_end - best_length)};
      for (size_t position = gone - best_length; position < gone; ++position)
        editor_.erase(position);
      editor_.replace(gone, {{.op = Op::jmp, .mode = Mode::absolute, .operand = shared}});
    }
  }

  LabelId label_at(size_t position) {
    LabelId& label = labels_[position];
    if (!label) {
      label = editor_.new_label();
      editor_.replace(position, {{.kind = Inst::Kind::label, .operand = {.label = label}}});
      editor_.append(position, fn_.code[position]);
    }
    return label;
  }

  const Function& fn_;
  Editor editor_;
  Distances distances_;
  std::map<size_t, LabelId> labels_;
};

}  // namespace

Rewritten merge_tails(const Function& fn, const Program& program, const Options& /*options*/) {
  return Merger(fn, program).run();
}

}  // namespace xcc::mir
