// The inputs of a refutation, as JSON.
#pragma once

#include "compiler/equivalence/running/inputs.h"

namespace xcc::equivalence {

struct Replay {
  std::string function;
  Inputs inputs;
};

std::string write_replay(const Replay& replay);
// Throws InputError.
Replay read_replay(std::string_view text, const std::string& path);

}  // namespace xcc::equivalence
