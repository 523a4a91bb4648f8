// What `-g` writes: information for xcc's own debugger, and labels for emulators.
#pragma once

#include "compiler/link/output/writers.h"
#include "semantics/debug/info.h"

namespace xcc {

// `source` is the module as it was before any pass. The checksum is left to the caller.
debug::Info debug_info_of(const ir::Module& source, const mir::Program& program, const Image& image,
                          bool is_optimised, const SourceReader& read_source);

struct Labels {
  std::string extension, text;
};

// For the emulator of the image's machine: atari800, Mesen, or else VICE.
Labels labels_of(const debug::Info& info, const Image& image);

}  // namespace xcc
