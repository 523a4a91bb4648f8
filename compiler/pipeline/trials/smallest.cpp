#include "compiler/pipeline/trials/smallest.h"

#include "compiler/link/linker.h"
#include "compiler/passes/passes.h"

namespace xcc {
namespace {

// Each can save bytes, but what it does to the registers shows only after selection.
constexpr Pass kDoubtful[] = {kInlineLeaves, kReduceCounters, kHoistInvariants, kForwardLoads};

size_t bytes_of(const Build& built) {
  size_t bytes = 0;
  for (const Segment& segment : built.image.segments) bytes += segment.bytes.size();
  return bytes;
}

class Contest {
 public:
  explicit Contest(const std::function<Build(const Options&)>& build_with)
      : build_with_(build_with) {}

  // Whether they are the best so far.
  bool enter(const Options& options) {
    try {
      Build built = build_with_(options);
      if (best && bytes_of(built) >= bytes_of(*best)) return false;
      best = std::move(built);
      return true;
    } catch (const DoesNotFit&) {
      return false;
    }
  }

  bool may_have_used(const Pass& pass) const {
    return !best || best->passes_taken.contains(std::string(pass.name));
  }

  std::optional<Build> best;

 private:
  const std::function<Build(const Options&)>& build_with_;
};

}  // namespace

Build find_smallest(const Options& options,
                    const std::function<Build(const Options&)>& build_with) {
  // The passes are chosen under the default caps, so that a lower cap only leaves fewer choices.
  Options chosen = options;
  chosen.leaf_inline_cap.reset();
  chosen.unroll_cap.reset();
  Contest contest(build_with);
  contest.enter(chosen);
  for (const Pass& pass : kDoubtful) {
    Options without = chosen;
    without.disabled_passes.emplace(pass.name);
    if (contest.may_have_used(pass) && contest.enter(without)) chosen = without;
  }

  chosen.leaf_inline_cap = options.leaf_inline_cap;
  chosen.unroll_cap = options.unroll_cap;
  if (options.leaf_inline_cap || options.unroll_cap) {
    contest.best.reset();
    contest.enter(chosen);
  }
  const bool has_unrolled = contest.may_have_used(kUnrollLoops);
  Options no_inlining = chosen, no_unrolling = chosen;
  no_inlining.leaf_inline_cap = no_unrolling.unroll_cap = 0;
  if (contest.may_have_used(kInlineLeaves) || contest.may_have_used(kInlineSingleCalls))
    contest.enter(no_inlining);
  if (has_unrolled) {
    contest.enter(no_unrolling);
    no_inlining.unroll_cap = 0;
    contest.enter(no_inlining);
  }
  return contest.best ? std::move(*contest.best) : build_with(options);
}

}  // namespace xcc
