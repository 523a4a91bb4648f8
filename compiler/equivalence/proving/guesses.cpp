// One variable after another is written in terms of those that are left, so that the checker can
// substitute it. Ranges then say why the two loops' tests agree.
#include "compiler/equivalence/proving/guesses.h"

#include <algorithm>
#include <numeric>

#include "compiler/equivalence/proving/linear.h"
#include "semantics/ir/meaning.h"

namespace xcc::equivalence {

using ir::Op;
using witness::ExprId;
using witness::Witness;

Guesses::Guesses(const Rivals& rivals, const Layout& layout, const Both<Samples>& samples,
                 Both<ir::BlockId> blocks, bool wants_ranges)
    : rivals_(&rivals),
      layout_(&layout),
      blocks_(blocks),
      needs_orders_(wants_ranges),
      variables_(samples[kBefore].blocks[blocks[kBefore]].variables) {
  const std::vector<Variable>& after = samples[kAfter].blocks[blocks[kAfter]].variables;
  for (size_t i = 0; i < after.size(); ++i) {
    const bool is_on_both_sides = after[i].is_shared && !after[i].field;
    if (is_on_both_sides && after[i].samples == variables_[i].samples) {
      variables_[i].is_tested |= after[i].is_tested;
      continue;
    }
    if (is_on_both_sides) {
      variables_[i].is_shared = false;
      differing_.push_back(variables_.size());
    }
    variables_.push_back(after[i]);
  }
  for (const Variable& variable : variables_) rows_ = variable.samples.size();
  find_sums();
}

bool Guesses::is_assignable(size_t variable) const {
  return variables_[variable].side == kBefore || !variables_[variable].value;
}

// Those of the other side come first, and among them a namesake. Fields come last.
std::vector<size_t> Guesses::by_likeness(size_t variable, std::vector<size_t> others) const {
  const auto name_of = [&](const Variable& v) {
    return std::tuple(v.value, v.value ? "" : short_name(rivals_->symbol(v.slot.object)),
                      v.slot.offset);
  };
  const Variable& own = variables_[variable];
  std::ranges::sort(others, {}, [&](size_t i) {
    return std::tuple(variables_[i].field.has_value(), variables_[i].side == own.side,
                      name_of(variables_[i]) != name_of(own), i);
  });
  return others;
}

uint64_t Guesses::sample(size_t variable, size_t row, unsigned width) const {
  const Variable& v = variables_[variable];
  const uint64_t bits = v.samples[row].value & low_mask(v.type.width);
  return (v.is_signed ? as_signed(bits, v.type.width) : bits) & low_mask(width);
}

// Fills in the constant and the factors.
std::optional<Guesses::Sum> Guesses::fit(Sum sum, const std::vector<size_t>& terms) const {
  const unsigned width = variables_[sum.variable].type.width;
  std::vector<Column> columns(terms.size() + 1);
  Column wanted;
  for (size_t row = 0; row < rows_; ++row) {
    const uint64_t start = sum.object            ? layout_->base(sum.object)
                           : sum.anchor != kNone ? sample(sum.anchor, row, width)
                                                 : 0;
    wanted.push_back((sample(sum.variable, row, width) - start) & low_mask(width));
    columns[0].push_back(1);
    for (size_t i = 0; i < terms.size(); ++i)
      columns[i + 1].push_back(sample(terms[i], row, width));
  }
  const auto factors = solve_linear(std::move(columns), std::move(wanted), width);
  if (!factors) return std::nullopt;
  sum.constant = (*factors)[0];
  for (size_t i = 0; i < terms.size(); ++i) {
    if ((*factors)[i + 1] != 0) sum.factors[terms[i]] = (*factors)[i + 1];
  }
  // Any sum of many terms fits a few rows.
  constexpr size_t kMostTerms = 4;
  if (sum.factors.size() > kMostTerms || wrong_sums_.contains(sum)) return std::nullopt;
  return sum;
}

std::optional<Guesses::Sum> Guesses::explain_integer(size_t variable,
                                                     const std::vector<size_t>& others) const {
  const unsigned width = variables_[variable].type.width;
  std::vector<size_t> integers;
  for (const size_t other : others) {
    if (variables_[other].type.is_pointer) continue;
    integers.push_back(other);
    Sum copy{.variable = variable, .factors = {{other, 1}}};
    size_t row = 0;
    while (row < rows_ && sample(variable, row, width) == sample(other, row, width)) ++row;
    if (row == rows_ && !wrong_sums_.contains(copy)) return copy;
  }
  return fit({variable}, integers);
}

std::optional<Guesses::Sum> Guesses::explain_pointer(size_t variable,
                                                     const std::vector<size_t>& others) const {
  std::vector<size_t> integers, pointers;
  for (const size_t other : others)
    (variables_[other].type.is_pointer ? pointers : integers).push_back(other);
  // Only an equation can say which object a pointer belongs to, and none can set a parameter of the
  // second version. So one that walks has to be the anchor of the others.
  const auto& walkers = rivals_->versions[kAfter][blocks_[kAfter]].parameters;
  std::vector<std::pair<Sum, const std::vector<size_t>*>> tries;
  const std::vector<size_t> none;
  for (const size_t other : pointers) {
    if (!is_assignable(other) && std::ranges::count(walkers, variables_[other].value) != 0)
      tries.push_back({{variable, other}, &integers});
  }
  for (const size_t other : pointers) tries.push_back({{variable, other}, &none});
  const auto& samples = variables_[variable].samples;
  if (rows_ != 0 && samples[0].value >> ir::kAddressBits != 0)
    tries.push_back(
        {{variable, kNone, Layout::object_of(samples[0].value >> ir::kAddressBits)}, &integers});
  for (const size_t other : pointers) tries.push_back({{variable, other}, &integers});
  for (const auto& [start, terms] : tries) {
    const auto has_its_tag = [&, &start = start](size_t row) {
      return samples[row].value >> ir::kAddressBits ==
             (start.object ? Layout::tag_of(start.object)
                           : variables_[start.anchor].samples[row].value >> ir::kAddressBits);
    };
    size_t row = 0;
    while (row < rows_ && has_its_tag(row)) ++row;
    if (auto sum = row == rows_ ? fit(start, *terms) : std::nullopt) return sum;
  }
  return std::nullopt;
}

void Guesses::find_sums() {
  std::vector<size_t> left(variables_.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<size_t> order = left;
  // A wide variable can be had from a narrow one, and a pointer from an index, but not the reverse.
  std::ranges::sort(order, {}, [&](size_t i) {
    return std::tuple(!variables_[i].type.is_pointer, -variables_[i].type.width, i);
  });
  sums_.clear();
  for (const size_t variable : order) {
    if (variables_[variable].is_shared) continue;
    std::vector<size_t> others = by_likeness(variable, left);
    std::erase(others, variable);
    const auto sum = variables_[variable].type.is_pointer ? explain_pointer(variable, others)
                                                          : explain_integer(variable, others);
    if (!sum) continue;
    sums_.insert(is_assignable(variable) ? sums_.begin() : sums_.end(), *sum);
    std::erase(left, variable);
  }
}

size_t Guesses::count_unexplained() const {
  // A sum explains all of its variables if it spans both sides, or reads one that is explained.
  std::vector<bool> is_explained;
  is_explained.reserve(variables_.size());
  for (const Variable& variable : variables_) is_explained.push_back(variable.is_shared);
  for (unsigned round = 0; round < 2; ++round) {
    for (const Sum& sum : sums_) {
      std::vector<size_t> read;
      if (sum.anchor != kNone) read.push_back(sum.anchor);
      for (const auto& term : sum.factors) read.push_back(term.first);
      const auto ties = [&](size_t i) {
        return is_explained[i] || variables_[i].side != variables_[sum.variable].side;
      };
      if (!read.empty() && std::ranges::none_of(read, ties)) continue;
      is_explained[sum.variable] = true;
      for (const size_t i : read) is_explained[i] = true;
    }
  }
  return std::ranges::count(is_explained, false);
}

bool Guesses::offer(const Order& order) {
  if (wrong_orders_.contains(order)) return false;
  const ir::Type type = variables_[order.variable].type;
  Integers integers;
  const ir::Meaning meaning(integers);
  const ir::Inst comparison{.op = order.op, .type = ir::kI1};
  for (size_t row = 0; row < rows_; ++row) {
    std::array<Bits, 2> in{
        {{sample(order.variable, row, type.width) & order.mask, type.width},
         {order.other == kNone ? order.constant : sample(order.other, row, type.width),
          type.width}}};
    if (order.is_reversed) std::swap(in[0], in[1]);
    if (meaning.evaluate(comparison, in, [](SymbolId) { return Bits{}; }).value == 0) return false;
  }
  orders_.push_back(order);
  return true;
}

// The tightest bound in each direction, among the constants that the code compares with.
void Guesses::find_bounds(size_t variable) {
  const unsigned width = variables_[variable].type.width;
  std::set<uint64_t> near{0, 1};
  for (const ir::Function& fn : rivals_->versions) {
    for (const ir::Inst& inst : fn.values) {
      for (const ir::ValueId operand : inst.operands) {
        const auto bits = ir::is_comparison(inst.op) ? fn.known(operand) : std::nullopt;
        if (!bits) continue;
        for (const int step : {-1, 0, 1}) near.insert((*bits + step) & low_mask(width));
      }
    }
  }
  for (const Op op : {Op::ule, Op::sle}) {
    const uint64_t lowest = op == Op::sle ? uint64_t{1} << (width - 1) : 0;
    std::vector<uint64_t> bounds(near.begin(), near.end());
    std::ranges::sort(bounds, {}, [&](uint64_t bound) { return bound ^ lowest; });
    for (const bool is_lower : {false, true}) {
      for (const uint64_t bound : bounds) {
        const bool says_nothing = (bound ^ lowest) == (is_lower ? 0 : low_mask(width));
        if (says_nothing || offer({variable, kNone, bound, op, is_lower})) break;
      }
      std::ranges::reverse(bounds);
    }
  }
}

// A counter that steps by two or four keeps its low bits, and so cannot skip its limit.
void Guesses::find_stride(size_t variable) {
  const unsigned width = variables_[variable].type.width;
  uint64_t varying = 0;
  for (size_t row = 0; row < rows_; ++row)
    varying |= sample(variable, row, width) ^ sample(variable, 0, width);
  const uint64_t mask = (varying & -varying) - 1;
  if (varying != 0 && mask != 0)
    offer({variable, kNone, sample(variable, 0, width) & mask, Op::eq, false, mask});
}

void Guesses::find_orders() {
  orders_.clear();
  for (size_t a = 0; a < variables_.size(); ++a) {
    const Variable& first = variables_[a];
    if (!first.is_tested || first.type == ir::kI1) continue;
    if (first.type.is_integer()) {
      find_bounds(a);
      find_stride(a);
    }
    for (size_t b = 0; b < variables_.size(); ++b) {
      const Variable& second = variables_[b];
      const bool is_near = second.side == first.side || second.is_shared || first.is_shared;
      if (a == b || !second.is_tested || !is_near ||
          second.type.is_pointer != first.type.is_pointer || second.type.width > first.type.width)
        continue;
      for (const bool is_reversed : {false, true}) {
        if (is_reversed && second.type == first.type) continue;
        if (!offer({a, b, 0, Op::ult, is_reversed})) offer({a, b, 0, Op::ule, is_reversed});
        if (first.type.is_integer() && !offer({a, b, 0, Op::slt, is_reversed}))
          offer({a, b, 0, Op::sle, is_reversed});
      }
    }
  }
}

// The pointer may be set by a later equation than the one that reads the field.
ExprId Guesses::express_field(Witness& witness, const Variable& field) const {
  const size_t pointer =
      std::ranges::find_if(variables_, [&](const Variable& v) { return v.leads_to(field); }) -
      variables_.begin();
  const auto sum = std::ranges::find(sums_, pointer, &Sum::variable);
  const bool is_copy =
      sum != sums_.end() && sum->factors.empty() && (sum->object || !variables_[sum->anchor].field);
  const ExprId start = is_copy ? express(witness, *sum) : express(witness, pointer, ir::kPtr);
  const ExprId offset = witness.constant(ir::kI16, *field.field);
  return witness.memory(witness::Side::source, field.type,
                        witness.apply(Op::ptr_add, ir::kPtr, {start, offset}));
}

ExprId Guesses::express(Witness& witness, size_t variable, ir::Type type) const {
  const Variable& v = variables_[variable];
  const auto side = static_cast<witness::Side>(v.side);
  const ExprId own =
      v.field   ? express_field(witness, v)
      : v.value ? witness.value(side, v.value)
                : witness.memory(side, v.type, witness.address(v.slot.object, v.slot.offset));
  if (type.width == v.type.width) return own;
  const Op extension = v.is_signed ? Op::sext : Op::zext;
  return witness.apply(type.width < v.type.width ? Op::extract : extension, type, {own});
}

ExprId Guesses::express(Witness& witness, const Sum& sum) const {
  const ir::Type own = variables_[sum.variable].type, type = ir::Type::integer(own.width);
  ExprId total = witness.constant(type, 0);
  for (const auto& [term, factor] : sum.factors) {
    const bool is_negative = own.width > 1 && as_signed(factor, own.width) < 0;
    const ExprId size =
        witness.constant(type, (is_negative ? -factor : factor) & low_mask(own.width));
    const ExprId product = witness.apply(Op::mul, type, {express(witness, term, type), size});
    total = witness.apply(is_negative ? Op::sub : Op::add, type, {total, product});
  }
  total = witness.apply(Op::add, type, {total, witness.constant(type, sum.constant)});
  if (!own.is_pointer) return total;
  const ExprId start = sum.object ? witness.address(sum.object) : express(witness, sum.anchor, own);
  return witness.apply(Op::ptr_add, own, {start, total});
}

ExprId Guesses::express(Witness& witness, const Order& order) const {
  const ir::Type type = variables_[order.variable].type;
  std::vector operands{express(witness, order.variable, type),
                       order.other == kNone ? witness.constant(type, order.constant)
                                            : express(witness, order.other, type)};
  if (order.op == Op::eq)
    operands[0] = witness.apply(Op::and_, type, {operands[0], witness.constant(type, order.mask)});
  if (order.is_reversed) std::ranges::reverse(operands);
  return witness.apply(order.op, ir::kI1, std::move(operands));
}

void Guesses::add_cut_to(Witness& witness) {
  if (std::exchange(needs_orders_, false)) find_orders();
  witness::Cut cut{blocks_[kBefore].index, blocks_[kAfter].index};
  for (const size_t variable : differing_)
    cut.differing.push_back(express(witness, variable, variables_[variable].type));
  for (const Sum& sum : sums_) {
    const ExprId place = express(witness, sum.variable, variables_[sum.variable].type);
    const ExprId value = express(witness, sum);
    if (is_assignable(sum.variable)) {
      cut.equations.push_back({place, value});
    } else {
      cut.conditions.push_back(witness.apply(Op::eq, ir::kI1, {place, value}));
    }
  }
  for (const Order& order : orders_) cut.conditions.push_back(express(witness, order));
  witness.cuts.push_back(std::move(cut));
}

void Guesses::withdraw(size_t goal) {
  if (goal >= sums_.size()) {
    wrong_orders_.insert(orders_[goal - sums_.size()]);
    needs_orders_ = true;
    return;
  }
  wrong_sums_.insert(sums_[goal]);
  find_sums();
}

}  // namespace xcc::equivalence
