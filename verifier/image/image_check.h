// Proves that a linked file, run from its start address, does what the machine program does.
// proofs-notes/image.md has the argument.
#pragma once

#include <string_view>
#include <vector>

#include "semantics/image/image.h"
#include "semantics/image/interrupts.h"
#include "semantics/mir/mir.h"
#include "verifier/verifier.h"

namespace xcc::verifier {

struct ImageStep {
  std::string_view name;
  Result result;
};

// The steps are "placement", "encoding", "bus", "overlay", "startup", "handlers" and "stack". Each
// builds on those before it, so the list ends with the first that is not proved. Of the witness,
// only the addresses in `placements` and `code_addresses` are read, and they are not trusted.
// `kept_apart` comes from every verifier that proved a step of the build.
std::vector<ImageStep> check_image(const mir::Program& program, std::string_view file,
                                   const Image& witness, const MemoryMap& map,
                                   const VectorNames& vectors = {}, const Extents& kept_apart = {});

}  // namespace xcc::verifier
