// Gives every symbol that the entry reaches an address, adds the startup code, and encodes it all.
//
//     routines/    the assembly routines that selection adds to a program
//     storage/     what is reached, and what lies in page zero, in frames or on the stack
//     code/        the exact instructions, with the startup code and outlined subroutines
//     placement/   an address for each function and object
//     output/      the files beside the image: assembly, listing, map and debug information
#pragma once

#include <string>

#include "compiler/link/target.h"
#include "compiler/pipeline/options.h"
#include "semantics/image/formats.h"
#include "semantics/image/interrupts.h"
#include "semantics/mir/mir.h"
#include "semantics/support/error.h"

namespace xcc {

// The program is too large for a region of the target, or for its stack.
struct DoesNotFit : InputError {
  using InputError::InputError;
};

// With less room for recursion, the program might fit in its RAM.
struct RecursionDoesNotFit : DoesNotFit {
  using DoesNotFit::DoesNotFit;
};

// The exit status is the first output of the entry's contract, or 0 if it has none.
Image link(const mir::Program& program, const Target& target, const Options& options = {});

HandlerStacks measure_handlers(const mir::Program& program, const Target& target,
                               const Options& options);

// The functions of the image that can call themselves, and so leave its stack without a bound.
std::vector<std::string> find_recursion(const mir::Program& program, const Image& image);

}  // namespace xcc
