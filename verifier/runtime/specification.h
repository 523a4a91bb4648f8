// What each arithmetic routine of the runtime means, read from its name, in the IR's operations.
//
//   __xcc_[u|s]mul_L_R_W    the product, at W bits, of operands of L and R bits
//   __xcc_[u|s]divrem_L_R   the quotient and then the remainder, each of L bits
//   __xcc_[shl|lshr|ashr]_W the shift of W bits by a byte below 64; from W on, no bit stays
//
// An operand that is narrower than the result is extended: with its sign if the name starts with s.
// A name with `_fast` or `_small` at its end means the same.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "verifier/terms/terms.h"

namespace xcc::verifier {

// Where `is_defined` holds, the routine returns with these outputs, with S and its preserved
// registers unchanged and D clear. It touches only runtime locals and the stack below S.
struct Effect {
  Term is_defined;
  std::vector<Term> output_bytes;
};

// The bytes are in the order of the contract's inputs and outputs. Gives nothing if the name is not
// that of an arithmetic routine with so many bytes of input.
std::optional<Effect> meaning_of_routine(Terms& terms, std::string_view name,
                                         std::span<const Term> input_bytes);

}  // namespace xcc::verifier
