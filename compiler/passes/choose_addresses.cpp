// Splits each address into the parts that the 6502 adds for free: a base, and an index of one byte.
//
//     %p = ptr_add ptr @table, %i            %low = extract i8 %i
//     %v = load i8 %p offset 3         =>    %v = load i8 @table+3, %low
//
// A part of the sum can be the index if its range fits a byte. In an object of up to 256 bytes the
// whole offset can, whatever its range: sound because an access outside the object is undefined.
// Runs before narrowing, which then sees that only a byte of the offset is used.
#include <algorithm>

#include "compiler/analysis/loops.h"
#include "compiler/passes/emit_sum.h"
#include "compiler/passes/invariants.h"
#include "compiler/passes/passes.h"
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
        ranges_(fn_, cfg_) {}

  void run() {
    for (const Inst& inst : fn_.values) {
      if (!is_access(inst.op)) continue;
      const Sum address = address_of(inst);
      if (address.terms.empty() || fn_[address.root].op != Op::address) continue;
      int& furthest = furthest_starts_[{fn_[address.root].symbol, address.terms[0].value}];
      furthest = std::max(furthest, start_of(address));
    }
    editor_.rewrite_all([&](ValueId id) {
      if (is_access(fn_[id].op) && !fn_[id].index()) choose(id);
      return ValueId{};
    });
    add_range_invariants(editor_, ranges_, std::move(relied_on_));
  }

 private:
  // The terms come in the order of their definitions, so that sums of early ones can be hoisted.
  Sum address_of(const Inst& access) const {
    Sum address = sum_of(fn_, access.pointer());
    address.constant += access.imm;
    std::ranges::sort(address.terms, {}, [&](const Term& term) { return origin(term.value); });
    return address;
  }

  // Extensions cost nothing, wherever they stand.
  ValueId origin(ValueId value) const {
    return fn_[value].op == Op::zext ? fn_[value].operands[0] : value;
  }

  int start_of(const Sum& address) const {
    const uint64_t offset = is_constant(fn_[address.root].op) ? fn_[address.root].imm : 0;
    return as_signed(address.constant + offset, 16);
  }

  bool varies(ValueId value) const {
    const LoopId loop = loops_.loop_of(editor_.block());
    return !loop || loops_.contains(loop, cfg_.block_of(origin(value)));
  }

  Range range_of(const Terms& terms, int constant = 0) const {
    Range total = Range::exactly(16, constant & 0xFFFF);
    for (const auto& [value, scale] : terms) {
      const Range factors[] = {ranges_.at(value, editor_.block()), Range::exactly(16, scale)};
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
    if (fn_[address.root].op != Op::address) return std::nullopt;
    const Symbol& object = symbols_[fn_[address.root].symbol];
    if (!object.is_defined || object.size < bytes || object.size - bytes > 255) return std::nullopt;
    const int start = start_of(address), last = object.size - bytes;
    if (start <= 0 && last - start <= 255) return 0;
    const Range range = range_of(address.terms);
    if (start > 0 && (range.is_never_negative() || start >> range.trailing_zeros() == 0)) {
      rely_on(address.terms);
      return 0;
    }
    // The fields of one element can share an index if it is that of the furthest.
    const int shared = furthest_starts_.at({fn_[address.root].symbol, address.terms[0].value});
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
    if (const auto plan = with_index(address, varying)) return *plan;
    if (const auto plan = with_index(address, address.terms)) return *plan;
    if (const auto bias = bias_in_small_object(address, fn_.access_type(access).bytes()))
      return {{}, address.terms, *bias};
    for (auto term = address.terms.rbegin(); term != address.terms.rend(); ++term) {
      if (const auto plan = with_index(address, {*term})) return *plan;
    }
    return {address.terms};
  }

  void choose(ValueId id) {
    const Inst& access = fn_[id];
    if (fn_[access.pointer()].op != Op::ptr_add) return;
    const Sum address = address_of(access);
    const Plan plan = plan_for(address, access);
    const bool is_indexed = !plan.index_terms.empty();
    uint64_t constant = (address.constant - plan.bias) & 0xFFFF;
    if (!is_indexed && constant == access.imm) return;

    // Through a pointer, a small constant is the index, unless there is another.
    ValueId pointer = editor_.resolve(address.root);
    const bool is_direct = is_constant(fn_[address.root].op) && plan.base_terms.empty();
    const bool fits_offset = !is_indexed && !is_direct && constant + 8 <= 256;
    if (!fits_offset && constant != 0)
      pointer = editor_.emit_with(Op::ptr_add, pointer, std::exchange(constant, 0));
    if (!plan.base_terms.empty())
      pointer =
          editor_.emit(Op::ptr_add, kPtr, {pointer, emit_sum(editor_, plan.base_terms, 0, kI16)});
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
  Ranges ranges_;
  std::map<std::pair<SymbolId, ValueId>, int> furthest_starts_;
  std::vector<ValueId> relied_on_;
};

}  // namespace

PassResult choose_addresses(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  Chooser(editor, context.module.symbols).run();
  return editor.finish();
}

}  // namespace xcc
