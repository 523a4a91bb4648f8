// Asks the checker about lifted code. It sees the profile's models in the place of their routines.
#pragma once

#include "verifier/verifier.h"

namespace xcc::peep {

verifier::Result prove(verifier::Verifier& checker, mir::Program& program,
                       const mir::Function& before, const mir::Function& after,
                       const witness::Witness& witness);

using LabelPairs = std::vector<std::pair<mir::LabelId, mir::LabelId>>;

// For code that comes with no witness. It tries those that relate labels of the same name.
class ProofSearch {
 public:
  verifier::Result run(mir::Program& program, const mir::Function& before,
                       const mir::Function& after, const LabelPairs& namesakes);

 private:
  static constexpr unsigned kMostPaths = 5000;

  // They serve many searches, since a solver takes longer to start than most proofs do.
  verifier::Verifier quick_{{.seeks_counterexample = false, .most_paths = kMostPaths}};
  verifier::Verifier thorough_{{.most_paths = kMostPaths}};
};

}  // namespace xcc::peep
