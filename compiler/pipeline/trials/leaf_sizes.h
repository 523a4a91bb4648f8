// Holds leaf functions against the cap of -Fli, in true 6502 instructions. It counts them by
// compiling the leaf, with no inlining.
#pragma once

#include <map>

#include "compiler/pipeline/pass.h"

namespace xcc {

// The true count is seldom more than twice the estimate, or less than a third of it.
inline constexpr uint64_t kMostUnderestimate = 2, kMostOverestimate = 3;

bool is_leaf(const ir::Function& fn);

class LeafSizes {
 public:
  // A cap that the user gave is held against the leaf as it would be in the whole program. For the
  // default, which must cost little time, the leaf is compiled alone, and only if it is near the
  // cap.
  bool is_within_cap(const ir::Function& leaf, const PassContext& context);

 private:
  void measure(ir::Module module, const PassContext& context, bool is_whole);

  std::map<SymbolId, size_t> counts_;
  bool has_measured_program_ = false;
};

}  // namespace xcc
