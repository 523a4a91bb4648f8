// Groups functions and objects into the units that are placed as one.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/link/code/expand.h"
#include "compiler/link/placement/arena.h"

namespace xcc::linker {

struct Unit {
  // How it comes by its first contents.
  enum class Start : uint8_t {
    loaded,   // from the file
    copied,   // by the startup code, from what the file loads elsewhere
    cleared,  // by the startup code
    unset,
  };

  const Region* region = nullptr;  // none for a name of what is not the program's memory
  Start start = Start::loaded;
  std::optional<uint16_t> address;  // if the linker has no choice
  Piece piece;
  std::vector<std::pair<SymbolId, uint64_t>> members;  // with their offsets

  void include(SymbolId id, const Piece& part, uint64_t offset);
};

// `runs` is how often the function is thought to be called.
Piece piece_of(const Code& code, double runs);

// Everything that is reached, but for the NES's pattern tables, in the order to place it in. Throws
// InputError if the source asks for a place that cannot be had.
std::vector<Unit> gather_units(const mir::Program& program, const Survey& survey,
                               const Storage& storage, const std::map<SymbolId, Code>& code,
                               const Target& target, bool is_tight);

}  // namespace xcc::linker
