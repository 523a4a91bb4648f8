// Asks the checker about lifted code. It sees the profile's models in the place of their routines.
#pragma once

#include "verifier/verifier.h"

namespace xcc::peep {

verifier::Result prove(verifier::Verifier& checker, mir::Program& program,
                       const mir::Function& before, const mir::Function& after,
                       const witness::Witness& witness);

// For code that comes with no witness. It tries those that relate labels of the same name.
verifier::Result search_for_proof(
    mir::Program& program, const mir::Function& before, const mir::Function& after,
    const std::vector<std::pair<mir::LabelId, mir::LabelId>>& namesakes);

}  // namespace xcc::peep
