// What the passes that copy code know about the whole program.
#pragma once

#include <algorithm>

#include "compiler/analysis/calls.h"
#include "compiler/analysis/cost.h"
#include "compiler/passes/editor.h"

namespace xcc {

// Code is hot if it is expected to run this many times.
inline constexpr double kHotRuns = 2;

inline constexpr unsigned kBytesPerInstruction = 3;  // roughly, for one that is estimated
// No more than these can fit in memory.
inline constexpr size_t kMostInstructions = 25000;

class Growth {
 public:
  Growth(const ir::Module& module, const Options& options)
      : calls_(count_calls(module)), percent_(options.may_grow() ? options.growth_percent : 0) {
    for (const auto& [symbol, fn] : module.functions) size_ += estimated_size(fn);
  }

  // It takes the context's cache, so the counts are those from before the pass.
  static Growth& of(PassContext& context) {
    return context.cached<Growth>([&] { return Growth(context.module, context.options); });
  }

  const CallCounts& calls(SymbolId function) const { return calls_[function]; }

  // Whether the program has room for this many more instructions; if so, they are booked.
  bool take_room(size_t instructions, bool is_hot) {
    return take(instructions,
                is_hot ? std::max(kRoomForHotCode, size_ + size_ / 16) : kRoomForColdCode);
  }
  // The same for what a cap that the user gave asks for, which only memory limits.
  bool take_all_room(size_t instructions) { return take(instructions, kMostInstructions); }

 private:
  static constexpr size_t kRoomForHotCode = 5000, kRoomForColdCode = 2500;

  bool take(size_t instructions, size_t limit) {
    const size_t room = (std::max(limit, size_) - size_) * percent_ / 100;
    if (added_ + instructions > room) return false;
    added_ += instructions;
    return true;
  }

  IdVector<SymbolId, CallCounts> calls_;
  unsigned percent_;
  size_t size_ = 0, added_ = 0;
};

}  // namespace xcc
