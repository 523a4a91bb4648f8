#include "compiler/tests/runtime/invariants.h"

#include <algorithm>
#include <sstream>

#include "semantics/mir/text.h"
#include "semantics/support/error.h"

namespace xcc::invariants {
namespace {

using verifier::Claim;
using verifier::multiply_add;
using verifier::Operations;
using verifier::quotient;
using verifier::remainder;
using verifier::Words;
using z3::expr;

unsigned size(const expr& value) { return value.get_sort().bv_size(); }
expr number(const expr& model, uint64_t value) { return model.ctx().bv_val(value, size(model)); }

expr resized(const expr& value, unsigned width) {
  return width <= size(value) ? value.extract(width - 1, 0) : z3::zext(value, width - size(value));
}

expr low_bits(const expr& value, const expr& count) {
  return value & ~z3::shl(~number(value, 0), resized(count, size(value)));
}
expr low_bits(const expr& value, unsigned count) {
  return resized(resized(value, count), size(value));
}
expr high_bits(const expr& value, unsigned lowest) {
  return z3::zext(value.extract(size(value) - 1, lowest), lowest);
}

// The lemmas.

expr times_zero(const Operations& op, const Words& in) {
  const expr &sum = in[0], &a = in[1], &b = in[2];
  return z3::implies(b == 0, op.multiply_add(sum, a, b) == sum);
}

expr commutes(const Operations& op, const Words& in) {
  const expr zero = number(in[0], 0);
  return op.multiply_add(zero, in[0], in[1]) == op.multiply_add(zero, in[1], in[0]);
}

expr times_negated(const Operations& op, const Words& in) {
  const expr zero = number(in[0], 0);
  return op.multiply_add(zero, in[0], -in[1]) == -op.multiply_add(zero, in[0], in[1]);
}

expr times_256_less(const Operations& op, const Words& in) {
  const expr &a = in[0], &b = in[1], &less = in[2], zero = number(a, 0);
  return z3::implies(less == b - 256,
                     op.multiply_add(zero, a, less) == op.multiply_add(zero, a, b) - 256 * a);
}

expr adds_low_bit_first(const Operations& op, const Words& in) {
  const expr &sum = in[0], &a = in[1], &b = in[2], &high = in[3], &low = in[4];
  return z3::implies(b == 2 * high + low,
                     op.multiply_add(sum, a, b) == op.multiply_add(sum + low * a, 2 * a, high));
}

expr adds_low_bit_last(const Operations& op, const Words& in) {
  const expr &a = in[0], &b = in[1], &high = in[2], &low = in[3], zero = number(a, 0);
  return z3::implies(b == 2 * high + low,
                     op.multiply_add(zero, a, b) == 2 * op.multiply_add(zero, a, high) + low * a);
}

expr adds_high_part_first(const Operations& op, const Words& in) {
  const expr &sum = in[0], &a = in[1], &b = in[2], &high = in[3], &low = in[4], &scale = in[5];
  return z3::implies(
      b == scale * high + low,
      op.multiply_add(sum, a, b) == op.multiply_add(op.multiply_add(sum, scale * a, high), a, low));
}

expr below_the_divisor(const Operations& op, const Words& in) {
  const expr &p = in[0], &d = in[1];
  return z3::implies(z3::ult(p, d), op.divides(p, d, number(p, 0), p));
}

expr results_are_bounded(const Operations& op, const Words& in) {
  const expr &p = in[0], &d = in[1], &q = in[2], &r = in[3];
  return z3::implies(op.divides(p, d, q, r), z3::ule(q, p) && z3::ule(r, p) && z3::ult(r, d));
}

// Brings down so many further bits, when they add 0 or 1 to the quotient.
template <unsigned Bits>
expr brings_down(const Operations& op, const Words& in) {
  const expr &p = in[0], &d = in[1], &q = in[2], &r = in[3], scale = number(p, 1U << Bits);
  const expr rest = scale * r + low_bits(p, Bits);
  return z3::implies(op.divides(high_bits(p, Bits), d, q, r),
                     z3::implies(z3::ult(rest, d), op.divides(p, d, scale * q, rest)) &&
                         z3::implies(z3::ule(d, rest) && z3::ult(rest - d, d),
                                     op.divides(p, d, scale * q + 1, rest - d)));
}

// sum + term * bits
struct Product {
  expr sum, term, bits;

  expr value() const { return multiply_add(sum, term, bits); }
  void use_times_zero(const View& view) const { view.use(times_zero, {sum, term, bits}); }

  // The same value, with one bit fewer to go.
  Product after_one_bit(const View& view) const {
    const expr high = high_bits(bits, 1), low = low_bits(bits, 1);
    view.use(adds_low_bit_first, {sum, term, bits, high, low});
    return {sum + low * term, 2 * term, high};
  }
};

// The results of dividing the dividend's bits from `lowest` upwards.
struct Partial {
  expr quotient, remainder;
};

template <int NextBits>
Partial divide_top(const View& view, const expr& lowest) {
  const expr top = z3::lshr(view.left(), lowest), divisor = view.right();
  const expr q = quotient(top, divisor), r = remainder(top, divisor);
  view.use(below_the_divisor, {top, divisor});
  view.use(results_are_bounded, {top, divisor, q, r});
  view.use(brings_down<NextBits>, {z3::lshr(view.left(), lowest - NextBits), divisor, q, r});
  return {q, r};
}

expr is_between(const expr& value, int least, int most) {
  return z3::uge(value, least) && z3::ule(value, most);
}

}  // namespace

View::View(const verifier::Scene& scene, const mir::Program& program, const mir::Function& routine)
    : scene_(scene), program_(program), routine_(routine) {
  const bool has_two_results = program.symbols[routine.symbol].name.find("divrem") != Places::npos;
  width_ = routine.contract.outputs.size() * (has_two_results ? 4 : 8);
}

expr View::word(const expr& value) const { return resized(value, width_); }
expr View::left() const { return word(inputs()); }
expr View::right() const { return word(high_bits(inputs(), width_)); }

static expr join(const verifier::Snapshot& state, const std::vector<mir::Location>& cells) {
  z3::expr_vector parts(state(cells.at(0)).ctx());
  std::for_each(cells.rbegin(), cells.rend(), [&](auto cell) { parts.push_back(state(cell)); });
  return z3::concat(parts);
}

expr View::inputs() const { return join(scene_.entry, routine_.contract.inputs); }

expr View::read(const verifier::Snapshot& state, Places places) const {
  std::vector<mir::Location> cells;
  std::istringstream words{std::string(places)};
  for (std::string place; words >> place;) {
    if (const auto* reg = std::ranges::find(mir::kRegisterNames, place);
        reg != mir::kRegisterNames.end()) {
      cells.push_back({static_cast<mir::Register>(reg - mir::kRegisterNames.begin())});
      continue;
    }
    const auto number_after = [&](char mark, int otherwise) {
      const size_t at = place.find(mark);
      return at == std::string::npos ? otherwise : std::stoi(place.substr(at + 1));
    };
    const std::string suffix = "." + place.substr(0, place.find_first_of("+:"));
    const auto symbol = std::ranges::find_if(
        program_.symbols, [&](const Symbol& s) { return s.name.ends_with(suffix); });
    if (symbol == program_.symbols.end()) throw InternalError("a hint names no local: " + place);
    for (int i = 0; i < number_after(':', 1); ++i) {
      cells.push_back({.symbol = SymbolId(symbol - program_.symbols.begin()),
                       .offset = number_after('+', 0) + i});
    }
  }
  return join(state, cells);
}

static expr at_top(const View& view, const expr& part) {
  return z3::shl(view.word(part), static_cast<int>(view.width() - size(part)));
}

Invariant shift_and_add(Places sum, Places term, Places bits) {
  return [=](const View& view) -> Claim {
    const Product first{at_top(view, view.before(sum)), at_top(view, view.before(term)),
                        view.word(view.before(bits))};
    const Product now{at_top(view, view.now(sum)), at_top(view, view.now(term)),
                      view.word(view.now(bits))};
    now.after_one_bit(view);
    now.use_times_zero(view);
    return {now.value() == first.value(), view.now(bits)};
  };
}

Invariant shift_and_add_high_byte(Places sum, Places term, Places bits) {
  return [=](const View& view) {
    const unsigned lowest = view.width() - size(view.now(term));
    const expr unread = low_bits(view.right(), lowest + 8);
    view.use(adds_high_part_first,
             {at_top(view, view.before(sum)), view.left(), unread, high_bits(unread, lowest),
              low_bits(unread, lowest), view.word(uint64_t{1} << lowest)});
    return shift_and_add(sum, term, bits)(view);
  };
}

Invariant rotate_and_add(const RotatingProduct& loop) {
  return [=](const View& view) -> Claim {
    const std::string whole = std::string(loop.byte) + " " + std::string(loop.top);
    const std::string unread = "c " + std::string(loop.byte);
    const expr first_bits = view.word(view.before(unread));
    const expr waiting = loop.waiting.empty() ? view.word(0) : view.word(view.before(loop.waiting));
    const auto product = [&](const expr& rotating, const expr& done) {
      return Product{z3::lshr(view.word(rotating), 8 - done),
                     z3::shl(view.word(view.before(loop.term)), done),
                     z3::lshr(first_bits | z3::shl(waiting, 8), done)};
    };
    const expr to_go = view.word(view.now("x")) * loop.bits_per_trip, done = 8 - to_go;
    std::vector<Product> steps{product(view.now(whole), done)};
    for (int i = 0; i < loop.bits_per_trip; ++i) steps.push_back(steps.back().after_one_bit(view));
    steps.back().use_times_zero(view);
    return {is_between(view.now("x"), 1, 8 / loop.bits_per_trip) &&
                low_bits(view.word(view.now(unread)), to_go + 1) == z3::lshr(first_bits, done) &&
                steps.front().value() == product(view.before(whole), view.word(0)).value(),
            view.now("x")};
  };
}

static Product product_above(const View& view, const expr& lowest) {
  return {view.word(0), view.left(), z3::lshr(view.right(), lowest)};
}

Invariant product_of_top_bytes(Places product) {
  return [=](const View& view) -> Claim {
    const expr index = view.now("x");
    const Product top = product_above(view, 8 * view.word(index) + 8);
    top.use_times_zero(view);
    return {z3::ult(index, view.width() / 8) && view.now(product) == top.value(), index};
  };
}

Invariant product_of_top_bits(Places product, Places bits, Places index) {
  return [=](const View& view) -> Claim {
    std::vector<expr> marker{view.word(8)};
    for (unsigned bit = 8; bit-- > 0;)
      marker.push_back(
          z3::ite(view.now(bits).extract(bit, bit) == 1, view.word(bit), marker.back()));
    const expr done = marker.back(), lowest = 8 * view.word(view.before(index)) + 8 - done;
    const Product top = product_above(view, lowest), next = product_above(view, lowest - 1);
    view.use(adds_low_bit_last, {next.term, next.bits, top.bits, low_bits(next.bits, 1)});
    const std::string unread = std::string(bits) + " c";
    return {view.now(bits) != 0 &&
                view.now(unread) == z3::shl(view.before(unread), resized(done, 9)) &&
                view.now(product) == top.value(),
            8 - done};
  };
}

Invariant long_division(const LongDivision& loop) {
  return [=](const View& view) -> Claim {
    const expr counter = view.now(loop.counter), shifter = view.now(loop.shifter);
    const expr lowest = loop.lowest_byte.empty() ? view.word(loop.lowest_bit)
                                                 : 8 * view.word(view.before(loop.lowest_byte));
    const expr done = view.word(loop.trips) - view.word(counter);
    const Partial top = divide_top<1>(view, lowest + view.word(counter));
    const expr first_top = z3::lshr(view.left(), lowest + loop.trips);
    view.use(below_the_divisor, {first_top, view.right()});
    return {is_between(counter, 1, loop.trips) &&
                view.word(view.now(loop.remainder)) == top.remainder &&
                z3::lshr(top.quotient, done) == quotient(first_top, view.right()) &&
                shifter == (z3::shl(view.before(loop.shifter), resized(done, size(shifter))) |
                            resized(low_bits(top.quotient, done), size(shifter))),
            counter};
  };
}

Invariant quotient_of_top_bytes(Places dividend, Places remainder, Places divisor) {
  return [=](const View& view) -> Claim {
    const expr index = view.now("x"), lowest = 8 * view.word(index) + 8;
    const Partial top = divide_top<8>(view, lowest);
    return {
        z3::ult(index, view.width() / 8) && view.now(divisor) == view.entry(divisor) &&
            view.now(remainder) == top.remainder &&
            view.now(dividend) == (z3::shl(top.quotient, lowest) | low_bits(view.left(), lowest)),
        index};
  };
}

Invariant leading_zeros(Places number) {
  return [=](const View& view) -> Claim {
    const expr index = view.now("x");
    return {
        z3::ule(index, view.width() / 8) && z3::lshr(view.now(number), 8 * view.word(index)) == 0,
        index};
  };
}

Invariant equal_top_bytes(Places left, Places right) {
  return [=](const View& view) -> Claim {
    const expr index = view.now("x"), lowest = 8 * view.word(index) + 8;
    return {
        z3::ult(index, view.width() / 8) && z3::lshr(view.now(left) ^ view.now(right), lowest) == 0,
        index};
  };
}

void zero_multiplier(const View& view) {
  Product{view.word(0), view.left(), view.right()}.use_times_zero(view);
}

void small_dividend(const View& view) { view.use(below_the_divisor, {view.left(), view.right()}); }

static expr with_sign(const View& view, Places places) {
  const expr operand = view.entry(places);
  return z3::sext(operand, view.width() - size(operand));
}

Lemmas product_of_magnitudes(Places left, Places right) {
  return [=](const View& view) {
    const expr a = with_sign(view, left), b = with_sign(view, right);
    view.use(times_negated, {a, b});
    view.use(times_negated, {b, a});
    view.use(times_negated, {-a, b});
    view.use(commutes, {-a, b});
  };
}

Lemmas signed_product_from_unsigned(Places left, Places right) {
  return [=](const View& view) {
    const expr a = view.word(view.entry(left)), b = view.word(view.entry(right));
    view.use(times_256_less, {a, b, with_sign(view, right)});
    view.use(commutes, {a, with_sign(view, right)});
    view.use(times_256_less, {with_sign(view, right), a, with_sign(view, left)});
  };
}

}  // namespace xcc::invariants
