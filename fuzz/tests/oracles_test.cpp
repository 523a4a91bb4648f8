// The checks of one program, and the generators.
#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/frontend/frontend.h"
#include "compiler/pipeline/build.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/csmith/csmith.h"
#include "fuzz/generators/generators.h"
#include "fuzz/generators/grammar.h"
#include "fuzz/oracles/machine_run.h"

namespace xcc::fuzz {
namespace {

using Kind = Finding::Kind;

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
  EXPECT_EQ(difference("putchar('a');", "putchar(0xC3); putchar(0x90);"),
            R"(the output should be "a", but is "\xc3\x90")");
  EXPECT_EQ(difference("return 1;", "return 2;"), "the status should be 1, but is 2");
  EXPECT_TRUE(difference("", "for (;;);").starts_with("still running"));
}

TEST(Oracle, HoldsTheStackToItsBound) {
  const ir::Module module = link_modules(
      {compile_c_text("int f(void) { return 1; } int main(void) { return f() + 1; }", "test.c")});
  Image image = build(module, builtin_target("atari"), {.level = Level::O0}).image;
  const MachineRun run = run_on_machine(image, 100'000);
  EXPECT_EQ(run.deepest_stack, image.stack_bytes);
  --*image.stack_bytes;
  EXPECT_TRUE(find_difference(ir::interpret(module), module.symbols, run, image));
}

Judgement judge(const std::string& source, const Flags& flags = {}, const Cycles& baseline = {}) {
  return cross_check(parse_case("test.c", source, flags), {.steps = 100'000}, baseline);
}

TEST(CrossCheck, SkipsWhatItCannotJudge) {
  const auto reason = [](const std::string& source) { return judge(source).skipped_because; };
  EXPECT_EQ(reason("int main(void) { return 3; }"), "");
  EXPECT_EQ(reason("int main(void) { for (;;); }"), "does not finish");
  EXPECT_EQ(reason("int zero; int main(void) { return 1 / zero; }"), "has undefined behaviour");
  EXPECT_EQ(reason("int main(void) { int unset; return unset; }"), "uses uninitialised memory");
  EXPECT_EQ(reason("volatile char big[41000]; int main(void) { return big[0]; }"), "does not fit");
  EXPECT_EQ(reason("int main(void) { __asm { again: jmp again } }"), "does not finish");
  EXPECT_EQ(reason("int zero; int main(void) { __asm { nop } return 1 / zero; }"),
            "has undefined behaviour");
}

TEST(CrossCheck, ARefusedProgramIsAFinding) {
  const std::vector<Finding> findings = judge("int main(void) { return }").findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_TRUE(cause_of(findings[0]).starts_with("crash in front-end: error: "));
  EXPECT_TRUE(is_refusal(findings[0]));
}

TEST(CrossCheck, TheAvrIsAnIndependentOracle) {
  EXPECT_EQ(judge("int main(void) { return sizeof(long); }", {"--avr"}).findings.size(), 0);
  const auto findings = judge("int main(void) { return sizeof(double); }", {"--avr"}).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(cause_of(findings[0]), "wrong code in front-end");
}

TEST(CrossCheck, ABuildThatIsClearlySlowerThanItsBaselineIsAFinding) {
  const std::string source = "volatile int i; int main(void) { while (i < 2000) i++; }";
  Cycles baseline = judge(source).cycles;
  EXPECT_EQ(judge(source, {}, baseline).findings.size(), 0);
  for (const char* level : {"-O2", "-Os"}) baseline.at(level) /= 2;
  const std::vector<Finding> findings = judge(source, {}, baseline).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].kind, Kind::slower);
  EXPECT_EQ(findings[0].build, Flags{"-O2"});
}

TEST(CrossCheck, CrashesThatDifferInNamesAndNumbersHaveOneCause) {
  const auto cause = [](const char* stage, const char* message) {
    return cause_of({.kind = Kind::crash, .stage = stage, .detail = message});
  };
  EXPECT_EQ(cause("sink", "no block 12 in 'f'"), cause("sink", "no block 7 in 'main'\nmore"));
  EXPECT_NE(cause("sink", "no block 12 in 'f'"), cause("sink", "no value 12 in 'f'"));
  EXPECT_NE(cause("sink", "no block 12 in 'f'"), cause("link", "no block 12 in 'f'"));
}

TEST(Csmith, NarrowShiftsAreGuardedForASixteenBitInt) {
  const std::string narrow = "safe_rshift_func_uint8_t_u_u";
  std::string source;
  for (uint64_t seed = 1; source.find(narrow) == std::string::npos; ++seed)
    source = *generate_with_csmith(seed);
  source.replace(source.find("int main"), std::string::npos,
                 "int main(void) { return " + narrow + "(7, 16); }");
  const ir::Execution run = ir::interpret(link_modules({compile_c_text(source, "test.c")}));
  EXPECT_EQ(run.status, 7) << run.reason;
}

TEST(Grammar, RulesGrowWithinTheirScope) {
  const char* grammar = R"(
start:
  1 @{add n a}@{scope @{without n}@{let A B=b@{fresh} c}@{add n @A}@{use n}@B} @{use n} @nested

nested: nests 2
  999999 (@nested)
  1 x
  999999 @absent
)";
  EXPECT_EQ(expand_grammar(grammar, "start", 1), "b1c a (x)\n");
}

TEST(Generators, ASeedDecidesTheCase) {
  for (const std::string& generator : generator_names()) {
    const std::string text = write_case(*generate_case(generator, 7));
    EXPECT_EQ(write_case(*generate_case(generator, 7)), text) << generator;
    EXPECT_NE(write_case(*generate_case(generator, 8)), text) << generator;
    EXPECT_EQ(write_case(parse_case(generate_case(generator, 7)->name, text)), text) << generator;
  }
}

TEST(Generators, TheirProgramsAreDefinedAndAgreeEverywhere) {
  const Plan plan{.avr_every = 2};
  unsigned skipped = 0;
  for (uint32_t seed = 1; seed <= 40; ++seed) {
    const Judgement judgement = judge_seed(plan, seed);
    for (const Finding& finding : judgement.findings)
      EXPECT_EQ(finding.kind, Kind::slower) << finding.file_name << ": " << describe(finding);
    if (judgement.skipped_because.empty()) continue;
    ++skipped;
    EXPECT_TRUE(judgement.skipped_because.starts_with("does not f"))
        << seed << ": " << judgement.skip_detail;
  }
  EXPECT_LE(skipped, 4);
}

}  // namespace
}  // namespace xcc::fuzz
