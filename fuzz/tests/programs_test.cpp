// Runs each self-checking program of fixtures/programs in the IR interpreter, and then, validated,
// at every level on the simulator.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "compiler/frontend/frontend.h"
#include "compiler/pipeline/build.h"
#include "fuzz/oracles/machine_run.h"
#include "semantics/support/files.h"

namespace xcc::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxCycles = 20'000'000;

std::set<fs::path> programs() {
  std::set<fs::path> paths;
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator("fixtures/programs", ignored)) {
    if (path.extension() == ".c" || path.extension() == ".xc") paths.insert(path);
  }
  return paths;
}

class Programs : public testing::TestWithParam<fs::path> {};

TEST_P(Programs, PassTheirOwnChecksAtEveryLevel) {
  const fs::path expected = fs::path(GetParam()).replace_extension(".expected");
  const std::string output = exists(expected) ? read_text_file(expected) : "";
  const ir::Module module = link_modules({compile_c(GetParam(), {.warning_flags = {"error"}})});

  const bool is_interpretable = module.asm_blocks.empty();
  const ir::Execution meaning = ir::interpret(module);
  if (is_interpretable) {
    ASSERT_EQ(meaning.end, ir::Execution::End::exited) << meaning.reason;
    ASSERT_EQ(meaning.status, 0) << "that is the line of the check that failed";
    ASSERT_EQ(meaning.output, output);
    ASSERT_FALSE(meaning.used_uninitialised);
  }
  for (const Level level : kLevels) {
    SCOPED_TRACE(name_of(level));
    const Build built =
        build(module, builtin_target("atari"), {.level = level, .validation = Validation::on});
    ASSERT_EQ(built.report.verdict, Verdict::proved) << describe(built.report, "xcc");
    EXPECT_TRUE(built.report.rolled_back.empty()) << describe(built.report, "xcc");
    const MachineRun run = run_on_machine(built.image, kMaxCycles);
    EXPECT_EQ(run.outcome.end, sim::Outcome::End::exited) << run.outcome.reason;
    EXPECT_EQ(run.outcome.status, 0);
    EXPECT_EQ(run.outcome.output, output);
    if (is_interpretable) {
      EXPECT_EQ(find_difference(meaning, module.symbols, run, built.image).value_or(""), "");
    }
  }
}

TEST_P(Programs, GiveTheSameAtTheExtremesOfTheCaps) {
  const fs::path expected = fs::path(GetParam()).replace_extension(".expected");
  const ir::Module module = link_modules({compile_c(GetParam())});
  for (const auto& [level, cap] :
       {std::pair{Level::O3, 0U}, {Level::O2, 1000U}, {Level::O1, 64U}}) {
    SCOPED_TRACE(std::string(name_of(level)) + " with both caps at " + std::to_string(cap));
    const Build built = build(module, builtin_target("atari"),
                              {.level = level, .leaf_inline_cap = cap, .unroll_cap = cap});
    const sim::Outcome outcome = run_on_machine(built.image, kMaxCycles).outcome;
    EXPECT_EQ(outcome.end, sim::Outcome::End::exited) << outcome.reason;
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.output, exists(expected) ? read_text_file(expected) : "");
  }
}

INSTANTIATE_TEST_SUITE_P(, Programs, testing::ValuesIn(programs()),
                         [](const auto& program) { return program.param.stem().string(); });

}  // namespace
}  // namespace xcc::fuzz
