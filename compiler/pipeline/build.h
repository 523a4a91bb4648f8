// From a linked module to an image.
#pragma once

#include "compiler/link/target.h"
#include "compiler/pipeline/options.h"
#include "compiler/pipeline/report/report.h"
#include "compiler/pipeline/running/obligations.h"
#include "semantics/image/image.h"

namespace xcc {

struct Build {
  Report report;  // empty without validation; unless its verdict is "proved", there is no code
  mir::Program program;
  Image image;
  std::string file;           // the image in the target's format
  bool is_optimised = false;  // whether a pass changed the user's code
  std::set<std::string> passes_taken;
  bool has_backed_off = false;  // whether speed was given up, so that it fits
  Options options;              // that it was built with in the end
  uint32_t stack_bytes = 0;     // less than the target's if recursion had to be cut to fit RAM
};

// From -O2 up, a program that does not fit is built again with less traded for speed, and at last
// at -Os. Throws DoesNotFit.
Build build(const ir::Module& module, const Target& target, const Options& options,
            const OnObligation& on_obligation = {});

// The program at -O0, for the summary line.
struct Unoptimised {
  size_t instruction_count = 0;
  std::string file;  // empty if it does not fit
};

Unoptimised build_unoptimised(ir::Module module, const Target& target);

}  // namespace xcc
