// Index scaling: gives a multiple of a loop's counter, or an address made from one, a counter of
// its own. If the old counter then only ends the loop, a new one takes over that test too; and a
// counter that does nothing else is moved so that it ends at zero.
//
//     for (i = 0; i < 16; i++) a[6 * i] = 0;    =>    for (j = 0; j != 96; j += 6) a[j] = 0;
//
// Sound because the new counter's relation to the old one is an invariant. Runs after invariant
// motion, which gathers the unchanging terms, and before multiplications become shifts.
#include <algorithm>
#include <bit>
#include <set>

#include "compiler/analysis/counters.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/editing/emit_sum.h"
#include "compiler/passes/editing/loop_editing.h"
#include "compiler/passes/invariants.h"
#include "compiler/passes/loops/passes.h"
#include "semantics/domain/bits.h"
#include "semantics/ir/check.h"

namespace xcc {

using namespace ir;

namespace {

// Values that are root + rest + scale * counter + a constant of their own.
struct Family {
  Type type;  // of the sum; an address is an i16
  ValueId root;
  std::vector<Term> rest;
  uint64_t scale = 1;
  std::vector<std::pair<ValueId, uint64_t>> members;
  uint64_t constant = 0;  // that of the new counter
  ValueId now, next;      // the new counter
};

class CounterReducer {
 public:
  CounterReducer(Editor& editor, const Loops& loops)
      : editor_(editor),
        fn_(editor.source()),
        cfg_(editor.cfg()),
        loops_(loops),
        uses_(fn_, cfg_),
        ranges_(fn_, cfg_),
        objects_(pointer_objects(fn_, cfg_)) {}

  void run() {
    for (const LoopId loop : loops_.ids()) {
      for (const Counter& counter : find_counters(fn_, loops_[loop])) {
        loop_ = loop;
        counter_ = counter;
        if (fn_[counter.now].type.width <= 16) reduce();
      }
    }
    add_range_invariants(editor_, ranges_, std::move(relied_on_));
  }

 private:
  BlockId header() const { return loops_[loop_].header; }
  bool is_inside(ValueId value) const { return loops_.contains(loop_, cfg_.block_of(value)); }
  bool is_widened_counter(ValueId value) const {
    const Interval bounds = ranges_.of(counter_.now).as_unsigned;
    return fn_[value].op == Op::zext && fn_[value].operands[0] == counter_.now &&
           bounds.is_within(-counter_.step,
                            low_mask(fn_[counter_.now].type.width) - Wide{counter_.step});
  }

  std::optional<Family> family_of(ValueId id) const {
    if (!is_inside(id) || fn_[id].op == Op::parameter || fn_[id].type.width > 16)
      return std::nullopt;
    Sum sum = sum_of(fn_, id, [&](ValueId part) { return is_inside(part); });
    const auto own = std::ranges::find_if(sum.terms, [&](const Term& term) {
      return term.value == counter_.now || is_widened_counter(term.value);
    });
    if (own == sum.terms.end() || (sum.root && is_inside(sum.root))) return std::nullopt;
    Family family{Type::integer(fn_[id].type.width),
                  sum.root,
                  {},
                  own->scale,
                  {{id, sum.constant}},
                  sum.constant};
    sum.terms.erase(own);
    if (std::ranges::any_of(sum.terms, [&](const Term& term) { return is_inside(term.value); }))
      return std::nullopt;
    family.rest = std::move(sum.terms);
    return family;
  }

  // Follows the uses of the counter as far as they are linear in it.
  std::vector<Family> find_families(ValueId test) {
    std::vector<Family> families;
    std::set<ValueId> seen{counter_.now};
    for (std::vector<ValueId> work{counter_.now}; !work.empty();) {
      const ValueId id = work.back();
      work.pop_back();
      bool is_member = false;
      for (const auto& [block, user] : uses_.of(id)) {
        if (user && (user == test || user == counter_.now)) continue;
        const bool is_linear = user && fn_[user].type != kVoid && family_of(user);
        is_member |= !is_linear;
        if (is_linear && seen.insert(user).second) work.push_back(user);
      }
      if (is_member) add_member(families, id);
    }
    return families;
  }

  void add_member(std::vector<Family>& families, ValueId id) const {
    const Family own =
        id == counter_.now ? Family{fn_[id].type, {}, {}, 1, {{id, 0}}} : *family_of(id);
    const auto known = std::ranges::find_if(families, [&](const Family& other) {
      return std::tie(own.type, own.root, own.rest, own.scale) ==
             std::tie(other.type, other.root, other.rest, other.scale);
    });
    if (known == families.end()) return families.push_back(own);
    known->members.push_back(own.members[0]);
  }

  static bool is_plain(const Family& family) {
    return family.scale == 1 && family.rest.empty() && !family.root;
  }

  // Whether stepping is cheaper than computing, though the old counter has to be kept too.
  bool pays_alone(const Family& family) const {
    const bool runs_every_trip = std::ranges::any_of(family.members, [&](const auto& member) {
      return cfg_.dominates(cfg_.block_of(member.first), loops_[loop_].latches[0]);
    });
    if (is_plain(family) || !runs_every_trip) return false;
    if (family.type == kI8)
      return !std::has_single_bit(family.scale) || family.scale > 4 || !family.rest.empty();
    return family.scale != 1 || counter_.step == 1;
  }

  // How far the tested value can be from the bound, if the test can be one for equality.
  std::optional<Wide> reach_of(const ExitTest& test) {
    const Range tested = ranges_.of(test.tested), bound = ranges_.of(test.bound);
    if (tested.is_empty() || bound.is_empty()) return std::nullopt;
    relied_on_.insert(relied_on_.end(), {test.tested, test.bound});
    const Range stops = restrict(tested, Relation{test.op, test.is_left}.negated(), bound);
    const bool is_strict = is_strict_order(test.op);
    const bool stops_at_bound = is_strict && bound.is_single() && stops == bound;
    if (test.op != Op::ne && !stops_at_bound && !(is_strict && climbs_to_bound(test)))
      return std::nullopt;
    return std::max(bound.as_unsigned.high - tested.as_unsigned.low,
                    tested.as_unsigned.high - bound.as_unsigned.low);
  }

  // The counter starts below the bound and goes up by one, so it cannot pass it.
  bool climbs_to_bound(const ExitTest& test) {
    if (counter_.step != 1 || !test.is_left || test.tested != counter_.next) return false;
    for (const Incoming& start : starts_of(fn_, loops_[loop_], counter_.position)) {
      const Range bound = ranges_.on_edge({start.from, start.edge, test.bound});
      if (!restrict(ranges_.on_edge(start), Relation{test.op, true}.negated(), bound).is_empty())
        return false;
    }
    relied_on_.push_back(counter_.now);
    editor_.add_invariant(header(), editor_.ghost(test.op, kI1, {counter_.now, test.bound}));
    return true;
  }

  // Whether the family's value tells apart counters that are this close.
  bool tells_apart(const Family& family, Wide reach) const {
    return family.type == fn_[counter_.now].type &&
           reach < Wide{1} << (family.type.width - std::countr_zero(family.scale));
  }

  void reduce() {
    const auto test = find_exit_test(fn_, cfg_, uses_, loops_, loop_, counter_);
    const auto reach = test ? reach_of(*test) : std::nullopt;
    std::vector<Family> families = find_families(reach ? test->comparison : ValueId{});
    if (reach && families.empty()) return count_to_zero(*test);
    const auto heir = std::ranges::find_if(
        families, [&](const Family& family) { return reach && tells_apart(family, *reach); });
    const auto dear =
        std::ranges::count_if(families, [&](const Family& family) { return pays_alone(family); });
    const bool retires = heir != families.end() && std::ssize(families) - dear <= 1 &&
                         std::ranges::none_of(families, is_plain);
    for (Family& family : families) {
      if (retires || pays_alone(family)) add_counter(family);
    }
    if (retires) hand_over(*test, *heir);
  }

  // Incrementing sets the flags for free, also across two bytes.
  void count_to_zero(const ExitTest& test) {
    const Type type = fn_[counter_.now].type;
    const bool is_turned = type != kI8 && counter_.step == -1;
    if (!is_turned && test.tested == counter_.next && fn_.known(test.bound) == 0) return;
    const uint64_t sign = is_turned ? -uint64_t{1} : 1;
    const int64_t lag = test.tested == counter_.now ? counter_.step : 0;
    Family family{type, {}, {{test.bound, -sign}}, sign, {}, -sign * lag};
    add_counter(family);
    replace_exit_test(editor_, loops_[loop_], family.next, editor_.fn().constant(type, 0));
  }

  // The family's value for a given counter, with this constant.
  ValueId emit_value(const Family& family, ValueId counter, uint64_t constant) {
    std::vector<Term> terms = family.rest;
    if (family.root) terms.insert(terms.begin(), {editor_.emit(Op::to_int, kI16, {family.root})});
    terms.push_back({counter, family.scale});
    return emit_sum(editor_, terms, constant, family.type);
  }

  // Puts an instruction where a source value is defined.
  ValueId put_beside(ValueId anchor, Op op, Type type, std::vector<ValueId> operands) {
    const ValueId added = editor_.ghost(op, type, std::move(operands));
    editor_.fn()[added].line = fn_[anchor].line;
    auto& insts = editor_.fn()[cfg_.block_of(anchor)].insts;
    insts.insert(std::ranges::find(insts, anchor), added);
    return added;
  }

  void add_counter(Family& family) {
    Function& target = editor_.fn();
    const uint64_t stride = family.scale * counter_.step;
    const ValueId step = target.constant(family.type, stride);
    // If the old counter is stepped before all its uses, so is the new one.
    const uint64_t lead = uses_.count(counter_.now) == 1 && !family.members.empty() ? stride : 0;
    family.constant -= lead;
    family.next = put_beside(counter_.next, Op::add, family.type, {step, step});
    family.now = editor_.add_parameter(header(), family.type, [&](const Edge& edge, BlockId from) {
      if (loops_.contains(loop_, from)) return family.next;
      return emit_value(family, edge.arguments[counter_.position], family.constant);
    });
    target[family.next].operands[0] = family.now;
    editor_.emit_ghosts();
    editor_.add_invariant(
        header(), editor_.ghost(Op::eq, kI1,
                                {family.now, emit_value(family, counter_.now, family.constant)}));
    if (family.type != fn_[counter_.now].type) relied_on_.push_back(counter_.now);
    for (const auto& [member, constant] : family.members) {
      ValueId image = lead != 0 ? family.next : family.now;
      if (constant != family.constant + lead)
        image =
            put_beside(member, Op::add, family.type,
                       {image, target.constant(family.type, constant - family.constant - lead)});
      if (family.root) {
        image = put_beside(member, Op::to_ptr, kPtr, {image});
        target[image].symbol = objects_[member];
      }
      editor_.replace(member, image);
    }
  }

  void hand_over(const ExitTest& test, const Family& heir) {
    const int64_t lag = test.tested == counter_.now ? counter_.step : 0;
    editor_.move_to_end(loops_[loop_].latches[0]);
    replace_exit_test(editor_, loops_[loop_], heir.next,
                      emit_value(heir, test.bound, heir.constant + heir.scale * lag));
  }

  Editor& editor_;
  const Function& fn_;
  const Cfg& cfg_;
  const Loops& loops_;
  Uses uses_;
  Ranges ranges_;
  IdVector<ValueId, SymbolId> objects_;
  std::vector<ValueId> relied_on_;
  LoopId loop_;
  Counter counter_;
};

}  // namespace

PassResult reduce_counters(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Loops loops(fn, editor.cfg());
  if (loops.empty()) return std::nullopt;
  CounterReducer(editor, loops).run();
  return editor.finish();
}

}  // namespace xcc
