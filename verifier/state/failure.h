#pragma once

#include <string>

namespace xcc::verifier {

// Thrown at the first goal that cannot be shown, and caught where the verdict is made.
struct Failure {
  std::string reason;
};

}  // namespace xcc::verifier
