// Arithmetic on words that are lists of bytes, lowest first.
#pragma once

#include "compiler/backend/bytes/builder.h"

namespace xcc::backend {

using Word = std::vector<ir::ValueId>;

class WordBuilder : public ByteBuilder {
 public:
  using ByteBuilder::ByteBuilder;

  Word constant(uint64_t bits, size_t size);
  Word resized(Word word, size_t size, bool is_signed = false);
  // `op` is and, or or xor.
  Word bitwise(ir::Op op, Word left, const Word& right);
  Word add(const Word& left, const Word& right);
  Word subtract(const Word& left, const Word& right);
  ValueId equal(const Word& left, const Word& right, bool is_for_size);
  ValueId less(const Word& left, const Word& right, bool is_signed);
  Word shift_left(Word word, unsigned count);
  Word shift_right(Word word, unsigned count, bool is_signed);
  Word rotate_left(Word word, unsigned count);

 private:
  Word chain(ir::Op op, ir::Op carry_op, Word left, const Word& right, ValueId carry);
  void step_left(Word& word, ValueId carry);
  void step_right(Word& word, ValueId carry);
  size_t busy_bytes(const Word& word);
};

}  // namespace xcc::backend
