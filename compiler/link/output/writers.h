// The linked program as text, for people and for other tools.
#pragma once

#include <functional>
#include <string>

#include "compiler/link/linker.h"

namespace xcc {

// The text of a source file, or nothing if it cannot be read.
using SourceReader = std::function<std::string(const std::string& path)>;

// ca65 and ld65 make of it the file that `write_image` gives.
std::string write_assembly(const mir::Program& program, const Target& target,
                           const Options& options = {});

// Each address with its bytes, instruction and cycles, under the line of source that it comes from.
std::string write_listing(const mir::Program& program, const Target& target, const Options& options,
                          const SourceReader& read_source);

// What lies where, for people and for scripts.
std::string write_text_map(const mir::Program& program, const Target& target,
                           const Options& options = {});
std::string write_json_map(const mir::Program& program, const Target& target,
                           const Options& options = {});

}  // namespace xcc
