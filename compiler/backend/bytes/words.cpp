#include "compiler/backend/bytes/words.h"

#include <algorithm>

namespace xcc::backend {

using namespace ir;

Word WordBuilder::constant(uint64_t bits, size_t size) {
  Word word;
  for (size_t i = 0; i < size; ++i) word.push_back(byte(bits >> 8 * i));
  return word;
}

Word WordBuilder::resized(Word word, size_t size, bool is_signed) {
  word.resize(size, is_signed && size > word.size() ? sign_fill(word.back()) : byte(0));
  return word;
}

Word WordBuilder::bitwise(Op op, Word left, const Word& right) {
  for (size_t i = 0; i < left.size(); ++i) left[i] = make(op, {left[i], right[i]});
  return left;
}

Word WordBuilder::chain(Op op, Op carry_op, Word left, const Word& right, ValueId carry) {
  for (size_t i = 0; i < left.size(); ++i) {
    const std::vector operands{left[i], right[i], carry};
    left[i] = make(op, operands);
    if (i + 1 < left.size()) carry = make(carry_op, operands);
  }
  return left;
}

Word WordBuilder::add(const Word& left, const Word& right) {
  return chain(Op::adc, Op::adc_carry, left, right, flag(false));
}

Word WordBuilder::subtract(const Word& left, const Word& right) {
  return chain(Op::sbc, Op::sbc_carry, left, right, flag(true));
}

ValueId WordBuilder::equal(const Word& left, const Word& right, bool is_for_size) {
  if (left.size() > (is_for_size ? 1 : 2) && right == constant(0, left.size())) {
    ValueId any = byte(0);
    for (const ValueId part : left) any = make(Op::or_, {any, part});
    return make(Op::eq, {any, byte(0)});
  }
  ValueId all = flag(true);
  for (size_t i = left.size(); i-- > 0;)
    all = make(Op::and_, {make(Op::eq, {left[i], right[i]}), all});
  return all;
}

ValueId WordBuilder::less(const Word& left, const Word& right, bool is_signed) {
  ValueId carry = flag(true);
  for (size_t i = 0; i + 1 < left.size(); ++i)
    carry = make(Op::sbc_carry, {left[i], right[i], carry});
  const std::vector top{left.back(), right.back(), carry};
  return is_signed ? make(Op::sbc_less, top) : invert(make(Op::sbc_carry, top));
}

void WordBuilder::step_left(Word& word, ValueId carry) {
  for (ValueId& part : word) {
    const ValueId old = std::exchange(part, make(Op::rol, {part, carry}));
    if (&part != &word.back()) carry = bit_of(old, 7);
  }
}

void WordBuilder::step_right(Word& word, ValueId carry) {
  for (size_t i = word.size(); i-- > 0;) {
    const ValueId old = std::exchange(word[i], make(Op::ror, {word[i], carry}));
    if (i != 0) carry = bit_of(old, 0);
  }
}

size_t WordBuilder::busy_bytes(const Word& word) {
  return word.size() - static_cast<size_t>(std::ranges::count(word, byte(0)));
}

// Whole bytes move for nothing, so a shift by nearly a byte goes too far and comes back. That takes
// one more byte, and leaves A: it pays from six bits, and for a lone byte from seven.
static bool overshoots(unsigned bits, size_t busy_bytes) {
  return bits >= (busy_bytes > 2 ? 5U : busy_bytes > 1 ? 6U : 7U);
}

Word WordBuilder::shift_left(Word word, unsigned count) {
  const size_t size = word.size();
  const unsigned bits = count % 8;
  word.insert(word.begin(), count / 8, byte(0));
  word.resize(size);
  // A lone byte that ends up astride two is quicker shifted twice, each time in A.
  const size_t lone = count / 8;
  if (bits >= 3 && bits <= 5 && busy_bytes(word) == 1 && lone + 1 < size && word[lone] != byte(0)) {
    word[lone + 1] = shift_right({word[lone]}, 8 - bits, false)[0];
    word[lone] = shift_left({word[lone]}, bits)[0];
    return word;
  }
  // A byte that spills into the next costs as much as two.
  if (!overshoots(bits, busy_bytes(word) + (word.back() == byte(0) ? 2 : 0))) {
    for (unsigned i = 0; i < bits; ++i) step_left(word, flag(false));
    return word;
  }
  word.insert(word.begin(), byte(0));
  for (unsigned i = bits; i < 8; ++i) step_right(word, flag(false));
  return resized(std::move(word), size);
}

Word WordBuilder::shift_right(Word word, unsigned count, bool is_signed) {
  const size_t size = word.size();
  const unsigned bits = count % 8;
  const ValueId fill = is_signed ? sign_fill(word.back()) : byte(0);
  word.erase(word.begin(), word.begin() + std::min<ptrdiff_t>(count / 8, std::ssize(word)));
  // Bytes that only repeat the sign stay as they are.
  while (word.size() > 1 && word.back() == fill &&
         (!is_signed || sign_fill(word[word.size() - 2]) == fill)) {
    word.pop_back();
  }
  if (!word.empty() && overshoots(bits, busy_bytes(word))) {
    word.push_back(fill);
    for (unsigned i = bits; i < 8; ++i) step_left(word, flag(false));
    word.erase(word.begin());
  } else if (!word.empty()) {
    for (unsigned i = 0; i < bits; ++i) {
      step_right(word, is_signed ? bit_of(word.back(), 7) : flag(false));
    }
  }
  word.resize(size, fill);
  return word;
}

Word WordBuilder::rotate_left(Word word, unsigned count) {
  const unsigned bits = count % 8;
  const bool goes_back = bits > 4;
  const size_t bytes = (count / 8 + (goes_back ? 1 : 0)) % word.size();
  std::rotate(word.begin(), word.end() - static_cast<ptrdiff_t>(bytes), word.end());
  for (unsigned i = 0; i < (goes_back ? 8 - bits : bits); ++i) {
    if (goes_back) {
      step_right(word, bit_of(word.front(), 0));
    } else {
      step_left(word, bit_of(word.back(), 7));
    }
  }
  return word;
}

}  // namespace xcc::backend
