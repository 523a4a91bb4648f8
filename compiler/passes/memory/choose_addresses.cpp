// Splits each address into the parts that the 6502 adds for free: a base, and an index of one byte.
//
//     %p = ptr_add ptr @table, %i            %low = extract i8 %i
//     %v = load i8 %p offset 3         =>    %v = load i8 @table+3, %low
//
// A part of the sum can be the index if its range fits a byte. In an object of up to 256 bytes the
// whole offset can, whatever its range: sound because an access outside the object is undefined.
// Runs before narrowing, which then sees that only a byte of the offset is used.
#include <algorithm>
#include <bit>
#include <set>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/arithmetic/passes.h"
#include "compiler/passes/editing/emit_sum.h"
#include "compiler/passes/editing/heat.h"
#include "compiler/passes/invariants.h"
#include "compiler/passes/loops/passes.h"
#include "compiler/passes/memory/passes.h"
#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

namespace {

using Terms = std::vector<Term>;

// root + base_terms + start + zext(index_terms + bias)
struct Plan {
  Terms base_terms, index_terms;
  int bias = 0;
};

class Chooser {
 public:
  Chooser(Editor& editor, const SymbolTable& symbols)
      : editor_(editor),
        fn_(editor.source()),
        cfg_(editor.cfg()),
        symbols_(symbols),
        loops_(fn_, cfg_),
        uses_(fn_, cfg_),
        ranges_(fn_, cfg_) {}

  void run(PassContext& context) {
    const Level level = context.options.level;
    const Heat heat(fn_, cfg_, context);
    for (const LoopId loop : loops_.ids()) {
      for (const Counter& counter : find_counters(fn_, loops_[loop])) {
        if (level >= kReduceCounters.level && !is_kept(counter.now) &&
            !is_kept(counter.next, counter.now))
          counters_.insert(counter.now);
      }
    }
    for (const Inst& inst : fn_.values) {
      if (!is_access(inst.op)) continue;
      const Sum address = address_of(inst);
      if (address.terms.empty() || fn_[address.root].op != Op::address) continue;
      int& furthest = furthest_starts_[{fn_[address.root].symbol, address.terms[0].value}];
      furthest = std::max(furthest, start_of(address));
    }
    for (const BlockId block : cfg_.order()) {
      bounds_.clear();
      expects_tables_ =
          level >= kTabulate.level && context.options.may_grow() && heat.runs(block) > 1;
      editor_.rewrite(block, [&](ValueId id) {
        if (is_access(fn_[id].op) && !fn_[id].index()) choose(id);
        return ValueId{};
      });
    }
    add_range_invariants(editor_, ranges_, std::move(relied_on_));
  }

 private:
  // The terms come in the order of their definitions, so that sums of early ones can be hoisted.
  Sum address_of(const Inst& access) const {
    Sum address = sum_of(fn_, access.pointer(), [&](ValueId id) { return !is_compared_sum(id); });
    address.constant += access.imm;
    std::ranges::sort(address.terms, {}, [&](const Term& term) { return origin(term.value); });
    return address;
  }

  // A sum of two variables that is checked has been computed, and has a better range than they do.
  bool is_compared_sum(ValueId value) const {
    const Inst& sum = fn_[value];
    return (sum.op == Op::add || sum.op == Op::sub) && !fn_.known(sum.operands[1]) &&
           std::ranges::any_of(uses_.of(value), [&](const Use& use) {
             return use.user && is_comparison(fn_[use.user].op);
           });
  }

  // Extensions cost nothing, wherever they stand.
  ValueId origin(ValueId value) const {
    return fn_[value].op == Op::zext ? fn_[value].operands[0] : value;
  }

  bool is_small(ValueId root) const {
    return fn_[root].op == Op::address && symbols_[fn_[root].symbol].is_defined &&
           symbols_[fn_[root].symbol].size <= kByteValues;
  }

  int start_of(const Sum& address) const {
    const uint64_t offset = is_constant(fn_[address.root].op) ? fn_[address.root].imm : 0;
    return as_signed(address.constant + offset, 16);
  }

  // Whether the value is returned or handed to a parameter, and so is computed anyway.
  bool is_kept(ValueId value, ValueId apart_from = {}) const {
    return std::ranges::any_of(uses_.of(value), [&](const Use& use) {
      return !use.user || (fn_[use.user].op == Op::parameter && use.user != apart_from);
    });
  }

  bool varies(ValueId value) const {
    const LoopId loop = loops_.loop_of(editor_.block());
    return !loop || loops_.contains(loop, cfg_.block_of(origin(value)));
  }

  Range range_of(ValueId value) const {
    const Range range = ranges_.at(value, editor_.block());
    const auto bound = bounds_.find(origin(value));
    return bound == bounds_.end() ? range
                                  : meet(range, Range::between(range.width, 0, bound->second));
  }

  // An access stays inside its object, which bounds the bytes that its offset is made of.
  void learn_bounds(const Sum& address, unsigned bytes) {
    if (fn_[address.root].op != Op::address) return;
    const Symbol& object = symbols_[fn_[address.root].symbol];
    const Wide room = Wide{object.size} - bytes - start_of(address);
    Wide greatest = 0;
    for (const auto& [value, scale] : address.terms) {
      if (fn_[origin(value)].type != kI8) return;
      greatest += Wide{255} * scale;
    }
    if (!object.is_defined || room < 0 ||
        greatest + std::abs(start_of(address)) + object.size > 0xFFFF)
      return;
    for (const auto& [value, scale] : address.terms) {
      Wide& bound = bounds_.emplace(origin(value), 255).first->second;
      bound = std::min(bound, room / scale);
    }
  }

  // Takes the constant out of a byte's sum that cannot wrap, so that neighbours share the rest.
  void open_byte_sums(Sum& address) {
    for (auto& [value, scale] : address.terms) {
      const Inst& sum = fn_[origin(value)];
      const bool is_index = scale == 1 && !is_constant(fn_[address.root].op);
      if (is_index || sum.type != kI8 || sum.op != Op::add || !fn_.known(sum.operands[1])) continue;
      const int step = as_signed(fn_[sum.operands[1]].imm, 8);
      const Range range = range_of(sum.operands[0]);
      if (range.is_empty() || !range.as_unsigned.is_within(-step, 255 - step)) continue;
      address.constant += scale * step;
      relied_on_.push_back(value = sum.operands[0]);
    }
  }

  Range range_of(const Terms& terms, int constant = 0) const {
    Range total = Range::exactly(16, constant & 0xFFFF);
    for (const auto& [value, scale] : terms) {
      const Range own = range_of(value);
      const Range factors[] = {
          own.width == 16 ? own : evaluate({.op = Op::zext, .type = kI16}, {&own, 1}),
          Range::exactly(16, scale)};
      const Range addends[] = {total, evaluate({.op = Op::mul, .type = kI16}, factors)};
      total = evaluate({.op = Op::add, .type = kI16}, addends);
    }
    return total;
  }

  void rely_on(const Terms& terms) {
    for (const Term& term : terms) relied_on_.push_back(term.value);
  }

  // What to add to the terms so that they lie between 0 and 255 whenever the access is defined.
  std::optional<int> bias_in_small_object(const Sum& address, unsigned bytes) {
    if (!is_small(address.root)) return std::nullopt;
    const int start = start_of(address), last = symbols_[fn_[address.root].symbol].size - bytes;
    if (start <= 0 && last - start <= 255) return 0;
    const Range range = range_of(address.terms);
    if (start > 0 && (range.is_never_negative() || start >> range.trailing_zeros() == 0)) {
      rely_on(address.terms);
      return 0;
    }
    // The fields of one element can share an index if it is that of the furthest. A constant that
    // came out of a byte's sum may put this access further still.
    const int shared =
        std::max(start, furthest_starts_[{fn_[address.root].symbol, address.terms[0].value}]);
    return last + shared - start <= 255 ? shared : start;
  }

  // The given terms as the index, if they fit. A pointer that has to be computed on each trip is
  // shared by more accesses if the index takes the constant.
  std::optional<Plan> with_index(const Sum& address, const Terms& index) {
    Plan plan{address.terms, index};
    std::erase_if(plan.base_terms,
                  [&](const Term& term) { return std::ranges::count(index, term); });
    const bool base_varies =
        (!is_constant(fn_[address.root].op) && varies(address.root)) ||
        std::ranges::any_of(plan.base_terms, [&](const Term& term) { return varies(term.value); });
    const int constant = as_signed(address.constant, 16);
    const bool is_absolute = is_constant(fn_[address.root].op);
    for (const int bias : {base_varies && !is_absolute ? constant : 0, 0, constant}) {
      if (index.empty() || !range_of(index, bias).fits_unsigned(8)) continue;
      plan.bias = bias;
      rely_on(index);
      return plan;
    }
    return std::nullopt;
  }

  Plan plan_for(const Sum& address, const Inst& access) {
    // The dummy read of an indexed access must not reach a device.
    if (address.terms.empty() || (access.is_volatile && fn_[address.root].op != Op::address))
      return {address.terms};
    Terms varying = address.terms;
    std::erase_if(varying, [&](const Term& term) { return !varies(term.value); });
    // reduce-counters will give a counter and an unchanging part a counter of their own,
    // which pays if that can then replace the old one.
    const bool will_be_stepped = is_small(address.root) && varying.size() == 1 &&
                                 counters_.contains(origin(varying[0].value));
    if (const auto plan = will_be_stepped ? std::nullopt : with_index(address, varying))
      return *plan;
    if (const auto plan = with_index(address, address.terms)) return *plan;
    if (const auto bias = bias_in_small_object(address, fn_.access_type(access).bytes()))
      return {{}, address.terms, *bias};
    for (auto term = address.terms.rbegin(); term != address.terms.rend(); ++term) {
      if (const auto plan = with_index(address, {*term})) return *plan;
    }
    return {address.terms};
  }

  // The odd part of a scale is applied to the byte, where the access shows that it fits,
  // unless a table of rows will take its place.
  ValueId emit_offset(Terms terms) {
    for (auto& [value, scale] : terms) {
      const uint64_t odd = scale >> std::countr_zero(scale);
      if (odd == 1 || expects_tables_ || !bounds_.contains(origin(value)) ||
          bounds_.at(origin(value)) * odd > 255)
        continue;
      value = editor_.emit_with(Op::mul, origin(value), odd);
      scale /= odd;
    }
    return emit_sum(editor_, terms, 0, kI16);
  }

  void choose(ValueId id) {
    const Inst& access = fn_[id];
    if (fn_[access.pointer()].op != Op::ptr_add) return;
    Sum address = address_of(access);
    open_byte_sums(address);
    learn_bounds(address, fn_.access_type(access).bytes());
    const Plan plan = plan_for(address, access);
    const bool is_indexed = !plan.index_terms.empty();
    uint64_t constant = (address.constant - plan.bias) & 0xFFFF;
    if (!is_indexed &&
        (constant == access.imm || (!address.terms.empty() && is_kept(access.pointer()))))
      return;

    // Through a pointer, a small constant is the index, unless there is another.
    ValueId pointer = editor_.resolve(address.root);
    const bool is_direct = is_constant(fn_[address.root].op) && plan.base_terms.empty();
    const bool fits_offset = !is_indexed && !is_direct && constant + kI64.bytes() <= kByteValues;
    if (!fits_offset && constant != 0)
      pointer = editor_.emit_with(Op::ptr_add, pointer, std::exchange(constant, 0));
    if (!plan.base_terms.empty())
      pointer = editor_.emit(Op::ptr_add, kPtr, {pointer, emit_offset(plan.base_terms)});
    const ValueId index =
        is_indexed ? emit_sum(editor_, plan.index_terms, plan.bias, kI8) : ValueId{};

    Inst& rewritten = editor_.fn()[id];
    rewritten.operands.back() = pointer;
    rewritten.imm = constant;
    if (index) rewritten.operands.push_back(index);
    editor_.mark_changed();
  }

  Editor& editor_;
  const Function& fn_;
  const Cfg& cfg_;
  const SymbolTable& symbols_;
  Loops loops_;
  Uses uses_;
  Ranges ranges_;
  std::map<std::pair<SymbolId, ValueId>, int> furthest_starts_;
  std::map<ValueId, Wide> bounds_;  // from the accesses of the block so far
  std::set<ValueId> counters_;
  bool expects_tables_ = false;
  std::vector<ValueId> relied_on_;
};

}  // namespace

PassResult choose_addresses(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  Chooser(editor, context.module.symbols).run(context);
  return editor.finish();
}

}  // namespace xcc
