// How a proof gives up.
#pragma once

#include <optional>
#include <string>

namespace xcc::verifier {

// One equation of a witness's cut or, counting on from those, one of its conditions.
struct CutGoal {
  size_t cut = 0, index = 0;
};

// Thrown at the first goal that cannot be shown, and caught where the verdict is made.
struct Failure {
  std::string reason;
  std::optional<CutGoal> goal;
};

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw Failure{otherwise};
}

}  // namespace xcc::verifier
