#include "compiler/tests/runtime/invariants.h"

#include <algorithm>
#include <sstream>

#include "compiler/tests/runtime/lemmas.h"
#include "semantics/mir/text.h"
#include "semantics/support/error.h"

namespace xcc::invariants {
namespace {

using verifier::Claim;
using verifier::multiply_add;
using verifier::quotient;
using verifier::remainder;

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

expr View::read(const verifier::Snapshot& state, const Places& places) const {
  std::vector<mir::Location> cells;
  std::istringstream words{places};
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

Invariant shift_and_add(const Places& sum, const Places& term, const Places& bits) {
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

Invariant shift_and_add_high_byte(const Places& sum, const Places& term, const Places& bits) {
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
    const std::string whole = loop.byte + " " + loop.top;
    const std::string unread = "c " + loop.byte;
    const int bits = static_cast<int>(size(view.now(loop.byte)));
    const expr first_bits = view.word(view.before(unread));
    const expr waiting = loop.waiting.empty() ? view.word(0) : view.word(view.before(loop.waiting));
    const auto product = [&](const expr& rotating, const expr& done) {
      return Product{z3::lshr(view.word(rotating), bits - done),
                     z3::shl(view.word(view.before(loop.term)), done),
                     z3::lshr(first_bits | z3::shl(waiting, bits), done)};
    };
    const expr to_go = view.word(view.now("x")) * loop.bits_per_trip, done = bits - to_go;
    std::vector<Product> steps{product(view.now(whole), done)};
    for (int i = 0; i < loop.bits_per_trip; ++i) steps.push_back(steps.back().after_one_bit(view));
    steps.back().use_times_zero(view);
    return {is_between(view.now("x"), 1, bits / loop.bits_per_trip) &&
                low_bits(view.word(view.now(unread)), to_go + 1) == z3::lshr(first_bits, done) &&
                steps.front().value() == product(view.before(whole), view.word(0)).value(),
            view.now("x")};
  };
}

static Product product_above(const View& view, const expr& lowest) {
  return {view.word(0), view.left(), z3::lshr(view.right(), lowest)};
}

Invariant product_of_top_bytes(const Places& product) {
  return [=](const View& view) -> Claim {
    const expr index = view.now("x");
    const Product top = product_above(view, 8 * view.word(index) + 8);
    top.use_times_zero(view);
    return {z3::ult(index, view.width() / 8) && view.now(product) == top.value(), index};
  };
}

Invariant product_of_top_bits(const Places& product, const Places& bits, const Places& index) {
  return [=](const View& view) -> Claim {
    std::vector<expr> marker{view.word(8)};
    for (unsigned bit = 8; bit-- > 0;)
      marker.push_back(
          z3::ite(view.now(bits).extract(bit, bit) == 1, view.word(bit), marker.back()));
    const expr done = marker.back(), lowest = 8 * view.word(view.before(index)) + 8 - done;
    const Product top = product_above(view, lowest), next = product_above(view, lowest - 1);
    view.use(adds_low_bit_last, {next.term, next.bits, top.bits, low_bits(next.bits, 1)});
    const std::string unread = bits + " c";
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

Invariant quotient_of_top_bytes(const Places& dividend, const Places& remainder,
                                const Places& divisor) {
  return [=](const View& view) -> Claim {
    const expr index = view.now("x"), lowest = 8 * view.word(index) + 8;
    const Partial top = divide_top<8>(view, lowest);
    return {
        z3::ult(index, view.width() / 8) && view.now(divisor) == view.before(divisor) &&
            view.word(view.now(remainder)) == top.remainder &&
            view.now(dividend) == (z3::shl(top.quotient, lowest) | low_bits(view.left(), lowest)),
        index};
  };
}

Invariant leading_zeros(const Places& number) {
  return [=](const View& view) -> Claim {
    const expr index = view.now("x");
    return {
        z3::ule(index, view.width() / 8) && z3::lshr(view.now(number), 8 * view.word(index)) == 0,
        index};
  };
}

Invariant equal_top_bytes(const Places& left, const Places& right) {
  return [=](const View& view) -> Claim {
    const expr index = view.now("x"), lowest = 8 * view.word(index) + 8;
    return {
        z3::ult(index, view.width() / 8) && z3::lshr(view.now(left) ^ view.now(right), lowest) == 0,
        index};
  };
}

Invariant repeated_subtraction(const Places& rest, const Places& counter) {
  return [=](const View& view) -> Claim {
    const expr first = view.word(view.before(rest)), now = view.word(view.now(rest));
    const expr divisor = view.right(), count = view.now(counter) + 1;
    view.use(below_the_divisor, {now, divisor});
    view.use(subtracts_once,
             {now, divisor, quotient(now - divisor, divisor), remainder(now - divisor, divisor)});
    const expr least_taken =
        z3::shl(resized(count, 32), static_cast<int>(size(view.now(rest))) - 8);
    return {view.now("c") == 1 && z3::ule(least_taken + resized(now, 32), resized(first, 32)) &&
                quotient(first, divisor) == view.word(count) + quotient(now, divisor) &&
                remainder(first, divisor) == remainder(now, divisor),
            now};
  };
}

static Claim unranked(const expr& claim) { return {claim, claim.ctx().bv_val(0, 1)}; }

Invariant division_step(const Places& shifter, const Places& remainder, const Places& byte,
                        unsigned bit) {
  return [=](const View& view) {
    const expr lowest =
        8 * (byte == "x" ? view.word(view.before(byte)) : view.word(std::stoi(byte)));
    const expr top = z3::lshr(view.left(), lowest + view.word(bit)), divisor = view.right();
    const expr above = z3::lshr(view.left(), lowest + 8), found = quotient(top, divisor);
    divide_top<1>(view, lowest + view.word(bit + 1));
    if (bit == 7) view.use(below_the_divisor, {above, divisor});
    const int done = 8 - static_cast<int>(bit);
    const expr unread = z3::shl(resized(z3::lshr(view.left(), lowest), 9), done + 1);
    return unranked(view.word(view.now(remainder)) == verifier::remainder(top, divisor) &&
                    z3::lshr(found, done) == quotient(above, divisor) &&
                    view.now(shifter + " c") == (unread | resized(low_bits(found, done), 9)));
  };
}

// Products of parts are taken at 32 bits, which is how the tables are read.
static expr whole_product(const expr& a, const expr& b) {
  return multiply_add(a.ctx().bv_val(0, 32), resized(a, 32), resized(b, 32));
}

static void use_quarter_squares(const View& view, const expr& left, const expr& right) {
  const expr a = resized(left, 32), b = resized(right, 32);
  view.use(by_quarter_squares, {a, b, a + b, a - b});
  view.use(by_quarter_squares, {b, a, a + b, b - a});
  view.use(commutes, {a, b});
}

static void use_extremes(const View& view, const expr& factor, const expr& other) {
  const expr a = resized(factor, 32), end = number(a, uint64_t{1} << size(factor));
  for (const unsigned bit : {0, 1})
    view.use(times_extreme, {a, resized(other, 32), end, number(a, bit)});
}

// Gives the halves of both operands, lowest first.
static Words use_digits(const View& view, const expr& left, const expr& right, unsigned bits) {
  const Words digits{resized(left, bits), resized(left, 2 * bits).extract(2 * bits - 1, bits),
                     resized(right, bits), resized(right, 2 * bits).extract(2 * bits - 1, bits)};
  const auto wide = [](const expr& value) { return resized(value, 32); };
  view.use(by_digits, {wide(left), wide(digits[0]), wide(digits[1]), wide(right), wide(digits[2]),
                       wide(digits[3]), number(wide(left), 1U << bits)});
  return digits;
}

Invariant product(const Places& right, const Places& low) {
  return [=](const View& view) {
    const expr a = view.before("x"), b = view.before(right);
    use_quarter_squares(view, a, b);
    const expr sum = resized(a, 9) + resized(b, 9), distance = z3::ite(z3::ult(a, b), b - a, a - b);
    for (const Words& factors : {Words{a, b}, Words{sum, sum}, Words{distance, distance}})
      view.use(is_bounded, factors);
    return unranked(resized(view.now(low + " a"), 32) == whole_product(a, b) &&
                    z3::ule(view.now(low + " a"), 255 * 255) && view.now("c") == 1);
  };
}

static void use_row(const View& view, const expr& word, const expr& byte) {
  const expr a = resized(word, 32), a0 = low_bits(a, 8), a1 = high_bits(a, 8),
             b = resized(byte, 32);
  view.use(by_rows, {b, b, number(b, 0), a, a0, a1});
  view.use(times_zero, {number(b, 0), a1, number(b, 0)});
  view.use(commutes, {number(b, 0), a1});
  view.use(commutes, {a, b});
  view.use(commutes, {a0, b});
}

Invariant add_row(const Places& word, const Places& byte) {
  return [=](const View& view) {
    const expr a = view.entry(word), b = view.before(byte), row = view.now("product:2 x");
    use_row(view, a, b);
    view.use(is_bounded_with_sign, {a.extract(15, 8), b});
    const expr excess = z3::ite(a < 0, z3::concat(b, number(a, 0)), number(row, 0));
    const expr is_negative = z3::ult(row, excess);
    return unranked(resized(row, 32) == whole_product(a, b) && is_negative == (row - excess < 0));
  };
}

Claim add_top_row(const View& view) {
  const expr a = view.word(view.before("left:2")), b = view.word(view.before("right:2"));
  view.use(by_rows, {a, low_bits(a, 8), high_bits(a, 8), b, low_bits(b, 8), high_bits(b, 8)});
  use_extremes(view, view.before("left+1"), view.before("right+1"));
  return unranked(view.now("product:2 a x") == whole_product(a, b));
}

Invariant add_low_product(const Places& high, const Places& byte) {
  return [=](const View& view) {
    const expr a = view.before(high), b = view.before(byte);
    use_quarter_squares(view, a, b);
    use_extremes(view, a, b);
    return unranked(view.now("a") == view.before("a") + resized(whole_product(a, b), 8));
  };
}

Invariant add_upper_product(const Places& high, const Places& word) {
  return [=](const View& view) {
    const expr a = view.before(high + ":2"), b = view.before(word + ":2");
    use_digits(view, a, b, 8);
    use_extremes(view, a, b);
    return unranked(view.now("upper:2") ==
                    view.before("upper:2") + resized(whole_product(a, b), 16));
  };
}

void zero_multiplier(const View& view) {
  Product{view.word(0), view.left(), view.right()}.use_times_zero(view);
}

void small_dividend(const View& view) { view.use(below_the_divisor, {view.left(), view.right()}); }

void small_high_byte(const View& view) {
  view.use(below_the_divisor, {high_bits(view.left(), 8), view.right()});
}

static expr with_sign(const View& view, const Places& places) {
  const expr operand = view.entry(places);
  return z3::sext(operand, view.width() - size(operand));
}

Lemmas product_of_magnitudes(const Places& left, const Places& right) {
  return [=](const View& view) {
    const expr a = with_sign(view, left), b = with_sign(view, right);
    view.use(times_negated, {a, b});
    view.use(times_negated, {b, a});
    view.use(times_negated, {-a, b});
    view.use(commutes, {-a, b});
  };
}

// Gives the operands, extended with their signs.
static Words use_signs(const View& view, const expr& left, const expr& right, unsigned width) {
  const expr a = resized(left, width), b = resized(right, width);
  const expr step = number(a, uint64_t{1} << size(left));
  const Words extended{z3::sext(left, width - size(left)), z3::sext(right, width - size(right))};
  view.use(times_less, {a, b, extended[1], step});
  view.use(commutes, {a, extended[1]});
  view.use(times_less, {extended[1], a, extended[0], step});
  view.use(commutes, extended);
  return extended;
}

Lemmas signed_product_from_unsigned(const Places& left, const Places& right) {
  return
      [=](const View& view) { use_signs(view, view.entry(left), view.entry(right), view.width()); };
}

Lemmas product_from_bytes(const Places& left, const Places& right, bool is_signed) {
  return [=](const View& view) {
    const expr a = view.entry(left), b = view.entry(right);
    if (size(a) == 16) use_digits(view, a, b, 8);
    if (size(a) > size(b)) use_extremes(view, number(b, 0), resized(a, 8));
    if (view.width() == 8) use_quarter_squares(view, a, b);
    const Words operands =
        is_signed ? use_signs(view, a, b, 32) : Words{resized(a, 32), resized(b, 32)};
    if (view.width() < 32) view.use(view.width() == 8 ? cuts<8> : cuts<16>, operands);
  };
}

void signed_product_from_rows(const View& view) {
  const Words operands{view.entry("x left+1"), view.entry("right:2")};
  const Words extended = use_signs(view, operands[0], operands[1], 32);
  for (const size_t narrow : {0, 1}) {
    const expr byte = low_bits(extended[narrow], 8);
    const expr& wide = extended[1 - narrow];
    const expr word = view.word(operands[1 - narrow]);
    view.use(times_less, {wide, byte, extended[narrow], view.word(256)});
    view.use(commutes, {wide, byte});
    view.use(times_less, {byte, word, wide, view.word(65536)});
    view.use(commutes, {word, byte});
    if (narrow == 0) view.use(times_less, {byte, low_bits(word, 8), wide, view.word(256)});
  }
}

Lemmas product_from_halves(const Places& left, const Places& right) {
  return [=](const View& view) { use_digits(view, view.entry(left), view.entry(right), 16); };
}

}  // namespace xcc::invariants
