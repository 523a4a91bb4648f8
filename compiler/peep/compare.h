// xcc-opt --check on two assembly files. docs/peep.md says what is compared.
#pragma once

#include "compiler/equivalence/compare.h"
#include "compiler/peep/reading/listing.h"

namespace xcc::peep {

// Throws InputError if the files do not export the same names.
equivalence::Comparison compare(const ca65::File& before, const ca65::File& after, Dialect dialect);

}  // namespace xcc::peep
