#include "compiler/pipeline/order/follow_ups.h"

#include "compiler/passes/passes.h"

namespace xcc {
namespace {

class FollowUp {
 public:
  FollowUp(ir::Module& module, Runner& runner) : module_(module), runner_(runner) {}

  // A step on the whole module leaves plain sums and copies for these to fold.
  void tidy(const Functions& functions) {
    if (functions.empty()) return;
    for (const Pass& pass :
         {kPropagateConstants, kSimplify, kNumberValues, kRemoveDeadCode, kCleanCfg})
      runner_.run(pass, module_, &functions);
  }

  // What a copy knows of its arguments, it can hand on to copies of its callees.
  void specialise() {
    constexpr unsigned kMostLevels = 3;
    for (unsigned level = 1;; ++level) {
      run(kRemoveUnreachable);
      tidy(run(kNarrowShared));
      if (level == kMostLevels || run(kCloneFunctions).empty()) return;
    }
  }

  void inline_with(std::initializer_list<Pass> inliners) {
    Functions callers;
    for (const Pass& inliner : inliners) {
      callers.merge(run(inliner));
      run(kRemoveUnreachable);
    }
    if (callers.empty()) return;
    tidy(callers);
    run(kMakePrivate);
    tidy(runner_.run(kPromoteLocals, module_, &callers));
    tidy(runner_.run(kForwardLoads, module_, &callers));
  }

  // Functions that were reached through pointers, or that have shrunk, get a second chance.
  void inline_again() {
    run(kMakePrivate);
    inline_with({kInlineLeaves, kInlineSingleCalls});
  }

  Functions run(const Pass& pass) { return runner_.run(pass, module_); }

 private:
  ir::Module& module_;
  Runner& runner_;
};

}  // namespace

void follow_up(const Pass& pass, const Functions& changed, ir::Module& module, Runner& runner) {
  if (changed.empty()) return;
  FollowUp next(module, runner);
  if (pass.name == kSplitGuards.name) {
    next.inline_with({kInlineAlways});
  } else if (pass.name == kLoopTailCalls.name) {
    next.tidy(changed);
    next.inline_with({kInlineSingleCalls});
  } else if (pass.name == kCloneFunctions.name) {
    next.specialise();
    next.run(kDirectCalls);
    next.inline_again();
  } else if (pass.name == kDirectCalls.name) {
    next.inline_again();
  } else if (pass.name == kGlobaliseLocals.name) {
    next.specialise();
  } else if (std::holds_alternative<ModulePass>(pass.run)) {
    next.tidy(changed);
  }
}

}  // namespace xcc
