// Gives every symbol that the entry reaches an address, adds the startup code, and encodes it all.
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

// The linked program as ca65 source. ca65 and ld65 make of it the file that `write_image` gives.
std::string write_assembly(const mir::Program& program, const Target& target,
                           const Options& options = {});

// The text of a source file, or nothing if it cannot be read.
using SourceReader = std::function<std::string(const std::string& path)>;

// Each address with its bytes, instruction and cycles, under the line of source that it comes from.
std::string write_listing(const mir::Program& program, const Target& target, const Options& options,
                          const SourceReader& read_source);

// What lies where, for people and for scripts.
std::string write_text_map(const Image& image, const std::vector<std::string>& recursive = {});
std::string write_json_map(const Image& image, const std::vector<std::string>& recursive = {});

}  // namespace xcc
