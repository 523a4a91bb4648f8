#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "compiler/frontend/frontend.h"
#include "compiler/pipeline/build.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/csmith/csmith.h"
#include "fuzz/oracles/machine_run.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {
namespace {

// How the build of one body of main differs from the meaning of another.
std::string difference(const std::string& meant, const std::string& built,
                       Level level = Level::O3) {
  const auto module_of = [](const std::string& body) {
    const std::string globals =
        "int putchar(int); volatile char a, b; volatile int w = 0x1234; char x[2], y[2]; char "
        "*volatile p;";
    return link_modules({compile_c_text(
        globals + "int main(void) { p = x; p = y; w = a; w = b; " + body + " return 0; }",
        "test.c")});
  };
  const ir::Module module = module_of(meant);
  const Image image = build(module_of(built), builtin_target("atari"), {.level = level}).image;
  return find_difference(ir::interpret(module), module.symbols, run_on_machine(image, 100'000),
                         image)
      .value_or("");
}

TEST(Oracle, AcceptsARightBuildWhereverItsObjectsLie) {
  const std::string body =
      "volatile char local = 1; a++; w += local; p = x + 1; *p = 3; p = (char*)&local; "
      "putchar(*p);";
  for (const Level level : {Level::O0, Level::O3}) EXPECT_EQ(difference(body, body, level), "");
}

TEST(Oracle, SeesEveryKindOfDifference) {
  EXPECT_EQ(difference("a; a;", "a;"),
            "volatile access 12 should be a read of $00 at a+0, but is absent");
  EXPECT_EQ(difference("a; b;", "b; a;"),
            "volatile access 11 should be a read of $00 at a+0, but is a read of $00 at b+0");
  EXPECT_NE(difference("", "a = 1;"), "");
  EXPECT_NE(difference("a = 1;", "a = 2;"), "");
  EXPECT_NE(difference("p = x;", "p = y;"), "");
  EXPECT_NE(difference("p = x;", "p = x + 1;"), "");
  EXPECT_NE(difference("volatile char local; local = 1;", "volatile char local; a = 1;"), "");
  EXPECT_EQ(difference("putchar('a');", "putchar('b');"),
            R"(the output should be "a", but is "b")");
  EXPECT_EQ(difference("return 1;", "return 2;"), "the status should be 1, but is 2");
  EXPECT_TRUE(difference("", "for (;;);").starts_with("still running"));
}

TEST(CrossCheck, SkipsWhatItCannotJudge) {
  const auto reason = [](const std::string& source) {
    return cross_check(source, {}).skipped_because;
  };
  EXPECT_EQ(reason("int main(void) { return 3; }"), "");
  EXPECT_EQ(reason("int main(void) { for (;;); }"), "does not finish");
  EXPECT_EQ(reason("int zero; int main(void) { return 1 / zero; }"), "has undefined behaviour");
  EXPECT_EQ(reason("int main(void) { int unset; return unset; }"), "uses uninitialised memory");
  EXPECT_EQ(reason("volatile char big[41000]; int main(void) { return big[0]; }"), "does not fit");
}

TEST(CrossCheck, ARefusedProgramIsAFinding) {
  const std::vector<Finding> findings = cross_check("int main(void) { return }", {}).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].kind, Finding::Kind::crash);
}

TEST(CrossCheck, TheAvrIsAnIndependentOracle) {
  std::string source = *generate_with_csmith(1);
  const std::string start = "crc32_context = 1;";
  source.replace(source.find(start), start.size(), "crc32_context = sizeof(double);");
  source.insert(0, "#ifndef __AVR__\n#define double long long\n#endif\n");
  const std::vector<Finding> findings = cross_check(source, {.against_avr = true}).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].where, "avr-gcc");
}

TEST(Csmith, NarrowShiftsAreGuardedForASixteenBitInt) {
  std::string source = *generate_with_csmith(1);
  source.replace(source.find("int main"), std::string::npos,
                 "int main(void) { return safe_rshift_func_uint8_t_u_u(7, 16) + "
                 "safe_rshift_func_uint32_t_u_u(0x30000, 16); }");
  const ir::Execution run = ir::interpret(link_modules({compile_c_text(source, "test.c")}));
  EXPECT_EQ(run.status, 7 + 3) << run.reason;
}

TEST(Campaign, CsmithProgramsAgreeEverywhere) {
  const Workspace workspace;
  std::ostringstream log;
  const Summary summary = run_campaign(
      {{1, 24},
       workspace.path_of("findings"),
       2,
       generate_with_csmith,
       [](const std::string& source) { return cross_check(source, {.against_avr = true}); }},
      log);
  EXPECT_EQ(log.str(), "");
  EXPECT_GE(summary.agreed, 18) << describe(summary);
}

TEST(Campaign, CountsEverySeedAndSavesFindings) {
  const Workspace workspace;
  const auto generate = [](uint64_t seed) {
    return seed == 5 ? std::nullopt : std::optional(std::to_string(seed));
  };
  const auto judge = [](const std::string& source) {
    return source == "7" ? Judgement{.findings = {{Finding::Kind::slower, "-O2", "by far"}}}
                         : Judgement{};
  };
  std::ostringstream log;
  const Summary summary =
      run_campaign({{1, 100}, workspace.path_of("a/b"), 3, generate, judge}, log);
  EXPECT_EQ(describe(summary),
            "100 seeds: 98 agree, 1 with findings, 1 skipped\n  1 skipped: cannot be generated\n");
  EXPECT_EQ(read_file(workspace.path_of("a/b/seed-7.c")), "7");
  EXPECT_EQ(read_file(workspace.path_of("a/b/seed-7.txt")), "slower (-O2): by far\n");
}

TEST(Campaign, WithoutARangeItRunsUntilStopped) {
  const Workspace workspace;
  unsigned judged = 0;
  std::ostringstream log;
  const Campaign campaign{.folder = workspace.path_of("findings"),
                          .generate = [](uint64_t) { return ""; },
                          .judge = [&](const std::string&) { return ++judged, Judgement{}; },
                          .is_stopped = [&] { return judged > 50; }};
  EXPECT_EQ(run_campaign(campaign, log).agreed, 50);
}

TEST(Campaign, SeedRangesAreChecked) {
  EXPECT_EQ(parse_seed_range("3..4294967295").last, UINT32_MAX);
  EXPECT_EQ(parse_seed_range("7").first, 7);
  EXPECT_EQ(parse_seed_range("7").last, 7);
  for (const char* bad : {"", "..", "1..", "5..4", "-1..2", "1...2", "1-5", "1..4294967296"}) {
    EXPECT_THROW(parse_seed_range(bad), UsageError) << bad;
  }
}

}  // namespace
}  // namespace xcc::fuzz
