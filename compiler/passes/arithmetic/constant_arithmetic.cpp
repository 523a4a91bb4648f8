#include "compiler/passes/arithmetic/constant_arithmetic.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

namespace {

ValueId apply(Editor& editor, Op op, ValueId a, ValueId b) {
  return editor.emit(op, editor.fn()[a].type, {a, b});
}

ValueId shifted(Editor& editor, Op op, ValueId value, unsigned count) {
  return count == 0 ? value : editor.emit_with(op, value, count);
}

// A multiplier as the difference of two numbers with few bits set. Whole bytes move for nothing, so
// the same bit of every byte is taken in one round, and seven shifts serve all.
struct Digits {
  uint64_t plus = 0, minus = 0;

  // The bits of each byte that have a digit in any.
  uint8_t rounds() const {
    uint8_t any = 0;
    for (uint64_t rest = plus | minus; rest != 0; rest >>= 8) any |= rest;
    return any;
  }

  unsigned size(unsigned bytes) const {
    unsigned size = bytes * (std::bit_width(rounds()) - 1);
    for (unsigned byte = 0; byte < bytes; ++byte)
      size += 2 * (bytes - byte) * std::popcount((plus | minus) >> 8 * byte & 0xFF);
    return size;
  }
};

Digits digits_of(uint64_t factor, Type type) {
  const uint64_t half = factor >> 1, triple = factor + half, changes = half ^ triple;
  const uint64_t mask = low_mask(type.width);
  const Digits plain{factor}, sparse{triple & changes & mask, half & changes & mask};
  return sparse.size(type.bytes()) < plain.size(type.bytes()) ? sparse : plain;
}

struct Magic {
  uint64_t multiplier;
  unsigned shift;
};

// Exact for every byte (Granlund and Montgomery, "Division by Invariant Integers using
// Multiplication").
Magic magic_for(uint64_t divisor) {
  for (unsigned shift = 0;; ++shift) {
    const uint64_t power = uint64_t{1} << shift, multiplier = (power + divisor - 1) / divisor;
    if ((multiplier * divisor - power) * UINT8_MAX < power) return {multiplier, shift};
  }
}

// Long division in base 256. Each index is plainly inside its table, so the proof need not look
// far.
class TableDivider {
 public:
  TableDivider(Editor& editor, PassContext& context, ValueId x, unsigned divisor)
      : editor_(editor),
        context_(context),
        d_(divisor),
        x_(x),
        low_(editor.emit(Op::extract, kI8, {x})),
        high_(editor.emit(Op::extract, kI8, {x}, 8)) {}

  // The high byte gives the quotient, or one less.
  Division by_word() {
    const ValueId guess = read(high_, 256, [&](unsigned n) { return 256 * n / d_; });
    const unsigned guesses = 0xFF00 / d_ + 1;
    const ValueId low = read(guess, guesses, [&](unsigned n) { return n * d_; });
    const ValueId high = read(guess, guesses, [&](unsigned n) { return n * d_ >> 8; });
    const ValueId rest = apply(editor_, Op::sub, x_, editor_.emit(Op::concat, kI16, {low, high}));
    const ValueId is_right = editor_.emit_with(Op::ult, rest, d_);
    return {word(choose(is_right, guess, editor_.emit_with(Op::add, guess, 1))),
            choose(is_right, rest, editor_.emit_with(Op::sub, rest, d_))};
  }

  ValueId remainder_by_byte() {
    const auto remainder = [&](ValueId byte) {
      return read(byte, 256, [&](unsigned n) { return n % d_; });
    };
    return word(remainder(wrapped(rest_of(remainder(high_), d_))));
  }

  Division by_byte() {
    const ValueId high_quotient = small_quotient(word(high_));
    const unsigned most = std::bit_ceil(d_);
    const ValueId carried =
        editor_.emit_with(Op::and_, small_remainder(high_, high_quotient), most - 1);
    const ValueId rest = rest_of(carried, most);
    const ValueId last = d_ % 2 == 0 ? small_quotient(rest) : small_quotient(word(wrapped(rest)));
    const ValueId first = read(carried, most, [&](unsigned n) { return 256 * n / d_; });
    ValueId low_quotient = apply(editor_, Op::add, first, last);
    if (d_ % 2 != 0)
      low_quotient =
          apply(editor_, Op::add, low_quotient, editor_.emit(Op::extract, kI8, {rest}, 8));
    return {editor_.emit(Op::concat, kI16, {low_quotient, high_quotient}),
            word(small_remainder(d_ % 2 == 0 ? byte(rest) : wrapped(rest), last))};
  }

 private:
  ValueId word(ValueId value) { return editor_.resize(value, kI16); }
  ValueId byte(ValueId value) { return editor_.resize(value, kI8); }
  ValueId choose(ValueId condition, ValueId yes, ValueId no) {
    return editor_.emit(Op::select, editor_.fn()[yes].type, {condition, yes, no});
  }

  // Below 256 + d, and with the remainder of the whole dividend.
  ValueId rest_of(ValueId high_remainder, unsigned count) {
    const ValueId part = read(high_remainder, count, [&](unsigned n) { return 256 * n % d_; });
    return apply(editor_, Op::add, word(part), word(low_));
  }

  // Less d, if it does not fit in a byte.
  ValueId wrapped(ValueId rest) {
    return choose(editor_.emit(Op::extract, kI1, {rest}, 8),
                  editor_.emit_with(Op::sub, byte(rest), d_), byte(rest));
  }

  // Of a byte, or for an even divisor of anything below 256 + d.
  ValueId small_quotient(ValueId number) {
    const unsigned shift = std::min(std::countr_zero(d_), 2);
    return read(byte(shifted(editor_, Op::lshr, number, shift)), (greatest_rest() >> shift) + 1,
                [&](unsigned n) { return (n << shift) / d_; });
  }
  ValueId small_remainder(ValueId number, ValueId quotient) {
    return apply(editor_, Op::sub, number,
                 read(quotient, greatest_rest() / d_ + 1, [&](unsigned n) { return n * d_; }));
  }
  unsigned greatest_rest() const { return d_ % 2 == 0 ? 254 + d_ : 255; }

  template <class Entry>
  ValueId read(ValueId index, unsigned count, Entry entry) {
    std::vector<uint8_t> data(count);
    for (unsigned n = 0; n < count; ++n) data[n] = entry(n);
    const SymbolId table = table_of(std::move(data));
    editor_.open_table(table);
    return editor_.emit(Op::load, kI8, {editor_.fn().address(table), index});
  }

  SymbolId table_of(std::vector<uint8_t> data) {
    constexpr std::string_view kPrefix = "division.";
    const SymbolTable& symbols = context_.module.symbols;
    const auto same = std::ranges::find_if(symbols, [&](const Symbol& symbol) {
      return symbol.is_constant && symbol.name.starts_with(kPrefix) && symbol.data == data;
    });
    if (same != symbols.end()) return SymbolId(same - symbols.begin());
    return context_.add_table({.name = fmt::format("{}{}", kPrefix, symbols.size()),
                               .size = static_cast<uint32_t>(data.size()),
                               .data = std::move(data)});
  }

  Editor& editor_;
  PassContext& context_;
  unsigned d_;
  ValueId x_, low_, high_;
};

}  // namespace

unsigned size_of_product(uint64_t factor, Type type) {
  return digits_of(factor, type).size(type.bytes());
}

bool is_short_product(uint64_t factor, Type type) {
  constexpr unsigned kLongest = 32;
  return std::has_single_bit(factor) || size_of_product(factor, type) <= kLongest;
}

ValueId emit_product(Editor& editor, ValueId x, uint64_t factor) {
  const Type type = editor.fn()[x].type;
  if (std::has_single_bit(factor)) return shifted(editor, Op::shl, x, std::countr_zero(factor));
  const Digits digits = digits_of(factor, type);
  ValueId total;
  unsigned position = 0;
  const auto take = [&](Op op, uint64_t bits) {
    for (unsigned bit = position; bit < type.width; bit += 8) {
      if ((bits >> bit & 1) == 0) continue;
      const ValueId term = shifted(editor, Op::shl, x, bit - position);
      total = !total && op == Op::add
                  ? term
                  : apply(editor, op, total ? total : editor.fn().constant(type, 0), term);
    }
  };
  for (unsigned round = 8; round-- > 0;) {
    if ((digits.rounds() >> round & 1) == 0) continue;
    if (total) total = shifted(editor, Op::shl, total, position - round);
    position = round;
    take(Op::add, digits.plus);
    take(Op::sub, digits.minus);
  }
  return shifted(editor, Op::shl, total, position);
}

ValueId emit_division_by_power(Editor& editor, Op op, ValueId x, uint64_t power) {
  return op == Op::urem ? editor.emit_with(Op::and_, x, power - 1)
                        : shifted(editor, Op::lshr, x, std::countr_zero(power));
}

// The product is summed from its lowest bit, moving right as it goes, so it never has more than
// nine bits. That loses nothing, since floor((floor(a / 2) + b) / 2) = floor((a / 2 + b) / 2).
Division emit_byte_division(Editor& editor, ValueId x, uint64_t divisor) {
  const auto [multiplier, shift] = magic_for(divisor);
  const auto shifted_down = [&](ValueId sum, unsigned count) {
    if (count > 8) return editor.fn().constant(kI8, 0);
    return shifted(editor, Op::lshr, editor.resize(shifted(editor, Op::lshr, sum, 1), kI8),
                   count - 1);
  };
  const ValueId addend = editor.resize(x, kI16);
  unsigned position = std::countr_zero(multiplier);
  ValueId sum = addend;
  for (unsigned bit = position + 1; multiplier >> bit != 0; ++bit) {
    if ((multiplier >> bit & 1) == 0) continue;
    const ValueId carried = shifted_down(sum, bit - position);
    position = bit;
    sum = apply(editor, Op::add, editor.resize(carried, kI16), addend);
  }
  const ValueId quotient = shifted_down(sum, shift - position);
  return {quotient, apply(editor, Op::sub, x, emit_product(editor, quotient, divisor))};
}

Division emit_table_division(Editor& editor, PassContext& context, ValueId x, unsigned divisor,
                             bool needs_quotient) {
  TableDivider divider(editor, context, x, divisor);
  if (divisor > UINT8_MAX) return divider.by_word();
  return needs_quotient ? divider.by_byte() : Division{{}, divider.remainder_by_byte()};
}

}  // namespace xcc
