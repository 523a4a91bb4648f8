// One invariant for each shape of loop that the runtime has, given where the loop keeps its values.
#pragma once

#include <functional>
#include <string>

#include "verifier/runtime/routine_proof.h"

namespace xcc::invariants {

// Registers, flags and bytes of locals that make one number, lowest first: "work+4:2 a c".
using Places = std::string;

// A scene in the terms of one routine. All words have the width of its result.
class View {
 public:
  View(const verifier::Scene& scene, const mir::Program& program, const mir::Function& routine);

  z3::expr now(const Places& places) const { return read(scene_.now, places); }
  z3::expr before(const Places& places) const { return read(scene_.before, places); }
  z3::expr entry(const Places& places) const { return read(scene_.entry, places); }

  // The operands, where the left one is as wide as the result.
  z3::expr left() const;
  z3::expr right() const;

  unsigned width() const { return width_; }
  z3::expr word(const z3::expr& value) const;  // cut, or extended with zeros
  z3::expr word(uint64_t value) const { return scene_.theory.context().bv_val(value, width_); }
  void use(verifier::Lemma lemma, const verifier::Words& arguments) const {
    scene_.theory.use(lemma, arguments);
  }

 private:
  z3::expr read(const verifier::Snapshot& state, const Places& places) const;
  z3::expr inputs() const;

  const verifier::Scene& scene_;
  const mir::Program& program_;
  const mir::Function& routine_;
  unsigned width_;
};

using Invariant = std::function<verifier::Claim(const View&)>;
using Lemmas = std::function<void(const View&)>;

// sum + term * bits stays the same while the term moves left and the bits right. A sum or a term
// that is narrower than the result is its top part.
Invariant shift_and_add(const Places& sum, const Places& term, const Places& bits);
// The same, in a routine that takes the bytes of its right operand from the top down.
Invariant shift_and_add_high_byte(const Places& sum, const Places& term, const Places& bits);

// The product moves right, into a byte of the multiplier, as X counts down. The carry is the next
// bit of the multiplier.
struct RotatingProduct {
  Places byte, top, term;
  Places waiting;  // the multiplier's bytes above `byte`
  int bits_per_trip = 1;
};
Invariant rotate_and_add(const RotatingProduct& loop);

// The product is that of the multiplier's bytes above byte X.
Invariant product_of_top_bytes(const Places& product);
// The same within the byte at `index`, whose unread bits are the carry and `bits` down to a marker.
Invariant product_of_top_bits(const Places& product, const Places& bits, const Places& index);

// The dividend's bits leave `shifter` at the top, and the quotient's enter it below.
struct LongDivision {
  Places shifter, remainder;
  Places counter = "x";
  int trips = 8;
  // Where in the dividend the loop's last bit is: a constant, or a variable that counts bytes.
  unsigned lowest_bit = 0;
  Places lowest_byte;
};
Invariant long_division(const LongDivision& loop);

// The dividend's bytes above byte X have become those of the quotient.
Invariant quotient_of_top_bytes(const Places& dividend, const Places& remainder,
                                const Places& divisor);

// The number's bytes from byte X upwards are zero.
Invariant leading_zeros(const Places& number);
// The two numbers agree above byte X.
Invariant equal_top_bytes(const Places& left, const Places& right);

// The divisor has gone from `rest` once more than `counter` says, and the carry is set.
Invariant repeated_subtraction(const Places& rest, const Places& counter);

// The claims of stretches, which are the macros of these names.
Invariant product(const Places& right, const Places& low);
Invariant add_row(const Places& word, const Places& byte);
verifier::Claim add_top_row(const View& view);
Invariant add_low_product(const Places& high, const Places& byte);
Invariant add_upper_product(const Places& high, const Places& word);
// `byte` is a digit, or the register that holds it.
Invariant division_step(const Places& shifter, const Places& remainder, const Places& byte,
                        unsigned bit);

// For paths outside loops.
void zero_multiplier(const View& view);
void small_dividend(const View& view);
void signed_product_from_rows(const View& view);
void small_high_byte(const View& view);
Lemmas product_of_magnitudes(const Places& left, const Places& right);
Lemmas signed_product_from_unsigned(const Places& left, const Places& right);
Lemmas product_from_bytes(const Places& left, const Places& right, bool is_signed = false);
Lemmas product_from_halves(const Places& left, const Places& right);

}  // namespace xcc::invariants
