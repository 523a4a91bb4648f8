// Lets locals that are never alive together share an address.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "compiler/link/storage/survey.h"
#include "compiler/support/bit_set.h"

namespace xcc::linker {

struct Lifetime {
  size_t owner = 0;
  bool is_whole_run = true;        // it is alive for as long as its function runs
  std::vector<SymbolId> overlaps;  // else: locals of that function that it must not share with,
  std::set<size_t> outlives;       // and the functions that run while it is alive
};

// For each local that a function lists and that is used.
using Lifetimes = std::map<SymbolId, Lifetime>;
// With `keeps_variables`, those of the user's source last for the whole run of their function, so
// that a debugger can show them.
Lifetimes find_lifetimes(const mir::Program& program, const Survey& survey, bool keeps_variables);

// One area of overlaid frames. Besides its lifetime in its own function, an argument or a result
// is taken to be alive throughout each function that names it, but not during that one's calls.
class Overlay {
 public:
  Overlay(const mir::Program& program, const Survey& survey, const Lifetimes& lifetimes)
      : program_(program), survey_(survey), lifetimes_(lifetimes), frames_(survey.nodes.size()) {}

  // Gives the local the lowest offset that is free, unless it would then end beyond the limit.
  std::optional<uint32_t> place(SymbolId local, uint32_t limit);

  // Keeps every local off these offsets.
  void reserve(uint32_t offset, uint32_t size) { reserved_.add(offset, size); }

  uint32_t size() const { return size_; }

 private:
  // Sets of offsets.
  struct Frame {
    BitSet own;      // the function's locals
    BitSet passing;  // other functions' locals that it names
    BitSet inside;   // what can change while it runs
    BitSet outside;  // what must survive while it runs
  };

  BitSet taken_from(SymbolId local) const;
  void spread(size_t node, const BitSet& bytes, BitSet Frame::* set,
              std::vector<size_t> Node::* edges);

  const mir::Program& program_;
  const Survey& survey_;
  const Lifetimes& lifetimes_;
  std::vector<Frame> frames_;
  std::map<SymbolId, uint32_t> offsets_;
  std::map<std::set<size_t>, BitSet> by_threads_;  // only locals of the same threads may share
  BitSet reserved_;
  uint32_t size_ = 0;
};

}  // namespace xcc::linker
