// The questions that the checker asks, for other solvers to answer.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace xcc {

struct Obligation {
  std::string_view pass, function;
  std::string_view status;  // as SMT-LIB has it; a proof rests only on those that are "unsat"
  std::string key;          // the same for the same question
  std::function<std::string()> script;
};

using OnObligation = std::function<void(const Obligation&)>;

}  // namespace xcc
