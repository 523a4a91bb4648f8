// Gives up a proof, with a reason that has names and numbers in it.
#pragma once

#include <fmt/core.h>

#include "verifier/state/failure.h"

namespace xcc::verifier {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> reason, Arguments&&... arguments) {
  throw Failure{fmt::format(reason, std::forward<Arguments>(arguments)...)};
}

}  // namespace xcc::verifier
