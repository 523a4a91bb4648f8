// A quick sample of the checker's mutation test.
#include "fuzz/mutation/mutation.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "compiler/frontend/frontend.h"
#include "semantics/support/error.h"

namespace xcc::fuzz {
namespace {

MutationReport mutate(const MutationPlan& plan, const std::vector<std::string>& names) {
  std::vector<Subject> subjects;
  subjects.reserve(names.size());
  for (const std::string& name : names)
    subjects.push_back({name, link_modules({compile_c("fixtures/programs/" + name + ".c")})});
  std::ostringstream log;
  return run_mutants(subjects, plan, log);
}

TEST(Mutation, NoMutantThatIsProvedBehavesDifferently) {
  const MutationReport report =
      mutate({.count = 600}, {"asm_blocks", "control", "functions", "pointers", "volatile_port"});
  for (const Hole& hole : report.holes) ADD_FAILURE() << hole.description;
  const Tally total = report.total();
  EXPECT_GE(total.made, 600U);
  EXPECT_GT(total.proved, 0U);
  EXPECT_GE(total.runs, 4 * total.proved);
  EXPECT_EQ(total.different + total.unrun, 0U);
}

TEST(Mutation, ACheckerThatAcceptsEverythingIsCaughtAtEveryKindOfStage) {
  for (const char* stage : {"simplify", "remove-unreachable", "split-bytes", "selection (search)",
                            "selection (templates)", "track-registers", "placement", "encoding"}) {
    const MutationReport report =
        mutate({.count = 30, .only_stage = stage, .accepts_everything = true},
               {"volatile_port", "asm_blocks"});
    EXPECT_GT(report.total().different, 0U) << stage;
  }
}

TEST(Mutation, TheSeedDecidesTheMutants) {
  const auto table = [](uint64_t seed) {
    return describe(mutate({.count = 100, .seed = seed}, {"volatile_port"}));
  };
  EXPECT_EQ(table(1), table(1));
  EXPECT_NE(table(1), table(2));
}

TEST(Mutation, AnUnknownStageIsAnError) {
  EXPECT_THROW(mutate({.only_stage = "absent"}, {"volatile_port"}), UsageError);
}

}  // namespace
}  // namespace xcc::fuzz
