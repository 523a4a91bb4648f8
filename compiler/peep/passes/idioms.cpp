// Replaces the runs of instructions that rules.cpp lists, most of which are cc65's idioms.
//
//     jsr booleq   =>     bne else      (if A, X, N and Z are dead)
//     beq else
//
// Sound because each rule's two sides leave the same state, but for what the rule needs dead. The
// checker sees the profile's model in the place of a runtime routine.
// Runs first, while the idioms are as cc65 wrote them, and again as deletions lay more of them
// bare.
#include <algorithm>

#include "compiler/machine/knowledge.h"
#include "compiler/peep/cc65/rules.h"

namespace xcc::peep {
namespace {

using namespace mir;

class Matcher {
 public:
  Matcher(const Function& fn, const Program& program)
      : fn_(fn), program_(program), editor_(fn, program), mentions_(fn.label_count) {
    Knowledge known;
    for (const Inst& inst : fn.code) {
      for (const LabelId label : targets_of(inst, fn)) ++mentions_[label];
      if (inst.kind == Inst::Kind::label) known = {};
      numbers_in_y_.push_back(known.number_in(Register::y));
      known.step(inst, program);
    }
  }

  Rewritten run(const std::function<bool(const Idiom&, uint32_t)>& accept) {
    for (size_t i = 0; i < fn_.code.size(); ++i) {
      const auto rule =
          std::ranges::find_if(rules(), [&](const Rule& each) { return matches(each, i); });
      if (rule == rules().end()) continue;
      if (accept(rule->idiom, fn_.code[i].line.line)) {
        rewrite(*rule, i);
        i = end_ - 1;
      }
    }
    return editor_.finish();
  }

 private:
  bool matches(const Rule& rule, size_t position) {
    if (!is(fn_.code[position], rule.from[0].inst.op) ||
        (rule.y && rule.y != numbers_in_y_[position]))
      return false;
    bound_.clear();
    gap_.reset();
    end_ = position;
    for (const Item& item : rule.from) {
      if (item.is_gap) {
        skip_gap();
      } else if (end_ < fn_.code.size() && matches(item, fn_.code[end_])) {
        ++end_;
      } else {
        return false;
      }
    }
    const auto can_make = [&](const Item& item) {
      return item.inst.mode != Mode::immediate || !item.has_variable() ||
             item.inst.operand.offset == 0 || !bound_.at(item.name).symbol;
    };
    return std::ranges::all_of(rule.to, can_make) &&
           std::ranges::none_of(rule.dead, [&](const Location& each) { return is_live(each); });
  }

  void skip_gap() {
    constexpr size_t kLongestGap = 6;
    const auto is_idle = [&](const Inst& inst) {
      const Effects effects = effects_of(inst);
      const bool writes_global = effects.writes_memory && !inst.is_volatile && !is_temporary(inst);
      return inst.kind == Inst::Kind::instruction && !writes_global &&
             (!effects.has_other || effects.pushed != 0) &&
             ((effects.reads | effects.writes) & Registers{Register::x, Register::y}).empty();
    };
    const size_t start = end_;
    while (end_ < std::min(fn_.code.size(), start + kLongestGap) && is_idle(fn_.code[end_])) ++end_;
    gap_.emplace(start, end_);
  }

  bool is_temporary(const Inst& inst) const {
    return inst.operand.symbol && program_.symbols[inst.operand.symbol].kind == Symbol::Kind::local;
  }

  bool matches(const Item& item, const Inst& inst) {
    if (inst.kind != item.inst.kind || inst.op != item.inst.op || inst.mode != item.inst.mode ||
        inst.is_volatile)
      return false;
    if (inst.op == Op::jsr) {
      bound_[item.name] = inst.operand;
      return program_.symbols[inst.operand.symbol].name == item.name;
    }
    if (!item.has_variable()) return inst.operand == item.inst.operand;
    if (inst.kind == Inst::Kind::label && mentions_[inst.operand.label] != 1) return false;
    if (inst.mode == Mode::absolute && !is_temporary(inst)) return false;
    Operand value = inst.operand;
    value.offset -= item.inst.operand.offset;
    return bound_.try_emplace(item.name, value).first->second == value;
  }

  bool is_live(const Location& location) {
    if (live_after_.empty()) {
      live_after_.resize(fn_.code.size());
      editor_.liveness().for_each_inst(
          [&](size_t i, const Liveness::State& after) { live_after_[i] = after; });
    }
    const std::optional<Liveness::State>& live = live_after_[end_ - 1];
    if (!live) return true;
    if (!location.symbol) return live->registers.contains(location.reg);
    const auto slot = editor_.liveness().slot_of(location.symbol, location.offset);
    return !slot || live->slots.contains(*slot);
  }

  Inst instantiate(const Item& item) {
    Inst inst = item.inst;
    if (item.has_label() && !bound_.contains(item.name))
      bound_[item.name].label = editor_.new_label();
    if (const auto value = bound_.find(item.name); value != bound_.end()) {
      inst.operand = value->second;
      inst.operand.offset += item.inst.operand.offset;
      if (inst.mode == Mode::immediate) inst.operand.offset &= 0xFF;
    }
    return inst;
  }

  void rewrite(const Rule& rule, size_t position) {
    for (size_t i = position; i < end_; ++i) {
      if (!gap_ || i < gap_->first || i >= gap_->second) editor_.erase(i);
    }
    // Only the line of a long branch can take a long branch.
    if (fn_.code[end_ - 1].mode == Mode::relative) position = end_ - 1;
    std::vector<Inst> code;
    for (const Item& item : rule.to) {
      if (item.is_gap) {
        editor_.replace(std::exchange(position, gap_->second), std::exchange(code, {}));
      } else {
        code.push_back(instantiate(item));
      }
    }
    editor_.replace(position, std::move(code));
    for (const Location& byte : rule.dead) {
      if (byte.symbol) editor_.let_differ(*editor_.liveness().slot_of(byte.symbol, byte.offset));
    }
  }

  const Function& fn_;
  const Program& program_;
  Editor editor_;
  IdVector<LabelId, size_t> mentions_;
  std::vector<std::optional<int32_t>> numbers_in_y_;  // as far as the last label shows
  std::vector<std::optional<Liveness::State>> live_after_;

  // Of the last match.
  std::map<std::string, Operand> bound_;
  std::optional<std::pair<size_t, size_t>> gap_;
  size_t end_ = 0;
};

}  // namespace

Rewritten apply_idioms(const Function& fn, const Program& program,
                       const std::function<bool(const Idiom&, uint32_t)>& accept) {
  return Matcher(fn, program).run(accept);
}

}  // namespace xcc::peep
