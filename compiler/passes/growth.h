// What the passes that copy code know about the whole program.
#pragma once

#include <algorithm>

#include "compiler/analysis/calls.h"
#include "compiler/analysis/cost.h"
#include "compiler/passes/editor.h"

namespace xcc {

// Code is hot if it is expected to run this many times.
inline constexpr double kHotRuns = 4;

class Growth {
 public:
  // It takes the context's cache, so the counts are those from before the pass.
  static Growth& of(PassContext& context) {
    return cached<Growth>(context, [&] { return Growth(context.module); });
  }

  const CallCounts& calls(SymbolId function) const { return calls_[function]; }

  // Whether the program has room for this many more instructions; if so, they are booked.
  bool take_room(unsigned instructions, bool is_hot) {
    if (size_ + instructions > (is_hot ? hot_limit_ : kRoomForColdCode)) return false;
    size_ += instructions;
    return true;
  }

 private:
  // An estimated instruction comes to about three bytes, and a 6502 has little memory.
  static constexpr size_t kRoomForHotCode = 5000, kRoomForColdCode = 2500;

  explicit Growth(const ir::Module& module) : calls_(count_calls(module)) {
    for (const auto& [symbol, fn] : module.functions) size_ += estimated_size(fn);
    hot_limit_ = std::max(kRoomForHotCode, size_ + size_ / 16);
  }

  IdVector<SymbolId, CallCounts> calls_;
  size_t size_ = 0, hot_limit_ = 0;
};

}  // namespace xcc
