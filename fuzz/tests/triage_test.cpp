// Triage and reduction through the tool, and the regressions that it has saved.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/support/flags.h"
#include "fuzz/oracles/cross_check.h"
#include "fuzz/support/words.h"
#include "fuzz/triage/statements.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"
#include "semantics/support/workspace.h"

namespace xcc::fuzz {
namespace {

namespace fs = std::filesystem;

// It sees how deep its calls go, so without any bug in xcc, inlining changes what it does.
constexpr const char* kPeeksAtTheStack = R"(unsigned char depth, other[9];
void peek(void) { __asm { tsx; stx depth } }
static unsigned char through(void) {
  peek();
  return depth;
}
int main(void) {
  for (int i = 0; i < 9; i++) {
    other[i] = i * 3;
  }
  other[2]++;
  return through();
}
)";

class Tool : public testing::Test {
 protected:
  // Its messages, and then its exit status.
  std::string run(const std::string& arguments, const std::string& source = kPeeksAtTheStack) {
    write_file(workspace_.path_of("a.c"), source);
    const std::string tool = std::string(std::getenv("XCC_BIN")) + "/xcc-fuzz";
    return workspace_.run({"sh", "-c", "\"$0\" " + arguments + "; echo status $?", tool}).output;
  }

  Workspace workspace_;
};

void expect_all(const std::string& text, std::initializer_list<const char*> parts) {
  for (const char* part : parts)
    EXPECT_NE(text.find(part), std::string::npos) << part << '\n' << text;
}

TEST_F(Tool, TriageNamesThePassAndTheFunctionAndGivesAWorkaround) {
  expect_all(
      run("triage a.c"),
      {"a.c: wrong code at -O3: the status should be", "Stage: inline-single-calls",
       "Workaround: -fno-inline-single-calls", "on 'main'", "Before:\n", "After:\n", "status 1"});
  expect_all(run("triage a.c -O3 -fno-inline-single-calls"), {"no finding in 1 build", "status 0"});
}

TEST_F(Tool, FirmwareIsHeldToWhatItsUnoptimisedBuildWrites) {
  write_file(workspace_.path_of("depth.s"), ".export _depth\n_depth: tsx\ntxa\nrts\n");
  const std::string firmware = R"(#include <interrupts.h>
#define PORT(n) (*(volatile unsigned char *)(0x5000 + n))
unsigned char depth(void);
volatile unsigned char sent;
__attribute__((interrupt)) void irq(void) { PORT(1) = sent = PORT(0); }
static unsigned char through(void) { return depth() & MASK; }
int main(void) {
  PORT(3) = 1;
  enable_interrupts();
  while (sent != 7) {}
  PORT(2) = through();
  for (;;) {}
}
)";
  const std::string board = " a.c depth.s --target rom --max-cycles 9000 --port 0x5000=5,7 ";
  expect_all(run("triage" + board + "--irq-every 500 -DMASK=0", firmware),
             {"no finding in 5 builds, as far as --max-cycles", "status 0"});
  expect_all(run("triage" + board + "--irq-every 500 -DMASK=255", firmware),
             {"write 1 to $5002 should be", "Workaround: -", "The checker proves", "status 1"});
  expect_all(run("reduce" + board + "--irq-every 500 -DMASK=255 --seconds 0", firmware),
             {"status 0"});
  EXPECT_EQ(read_file(workspace_.path_of("a.reduced.c")).find("PORT(3)"), std::string::npos);
  expect_all(run("triage a.reduced.c"), {"write 1 to $5002 should be"});

  expect_all(run("triage a.c --target=rom --max-cycles 9000", "int main(void) { for (;;) {} }"),
             {"neither ends nor writes to a device", "status 1"});
  expect_all(run("triage a.c --port 1"), {"expected ADDRESS=VALUES", "status 2"});
  expect_all(run("reduce a.c -o a.c"), {"would overwrite", "status 2"});
}

TEST_F(Tool, TriageServesGitBisect) {
  const std::string source = "int main(void) { int by = BY; return 6 / by; }";
  expect_all(run("triage --bisect a.c -DBY=2", source), {"status 0"});
  expect_all(run("triage --bisect a.c -D BY=0", source), {"a.c:1: division by zero", "status 125"});
  expect_all(run("triage a.c -DBY=0", source), {"undefined behaviour", "status 1"});
  expect_all(run("triage --bisect a.c"), {"wrong code", "status 1"});
  expect_all(run("triage a.c -fno-such-pass"), {"status 2"});
}

TEST_F(Tool, TheAvrGetsTheFlagsAndTheOutputOfTheLibraryOrSaysThatItCannot) {
  fs::create_directory(workspace_.path_of("my headers"));
  write_file(workspace_.path_of("my headers/b.h"), "#include <stdio.h>\n");
  expect_all(run("triage -I 'my headers' -DA=3 a.c -O0 --avr",
                 "#include <b.h>\nint main(void) { printf(\"%d\", A); return 0; }"),
             {"no finding", "status 0"});
  expect_all(run("triage a.c -O0 --avr",
                 "_Static_assert(sizeof(double) == 8, \"\"); int main(void) { return 0; }"),
             {"on the AVR", "status 1"});
}

TEST(Cases, KeepTheirFlagsWhole) {
  const Flags flags{"-O2", "-DA=\"b c\"", "-I", "d\\", ""};
  EXPECT_EQ(parse_case("a.c", write_case({.name = "a.c", .builds = {flags}})).builds,
            std::vector<Flags>{flags});
  EXPECT_THROW(write_flags(Flags{"-DA\nint b;"}), UsageError);
}

TEST(Reduction, ALongStretchOfStatementsTakesFewTries) {
  std::string stretch;
  for (int i = 0; i < 500; ++i) stretch += "a();\nif (b) {\nc();\n}\n";
  unsigned tries = 0;
  const auto still_fails = [&](const std::string& text) {
    ++tries;
    return text.starts_with("void f() {\n") && text.ends_with("}\n") &&
           text.find("fault") != text.npos &&
           std::ranges::count(text, '{') == std::ranges::count(text, '}');
  };
  EXPECT_EQ(
      delete_statements("void f() {\n" + stretch + "while (d) {\nfault();\n}\n" + stretch + "}\n",
                        still_fails),
      "void f() {\nfault();\n}\n");
  EXPECT_LT(tries, 100);
}

TEST(Reduction, ItsResultIsLaidOutAgain) {
  EXPECT_EQ(indented("{\n\nfor (a;\n  b;\nc)   {\nd;\n}\n}"),
            "{\n  for (a; b; c) {\n    d;\n  }\n}\n");
}

TEST_F(Tool, ReduceSavesARegressionThatStillFails) {
  fs::create_directories(workspace_.path_of("fixtures/regressions"));
  expect_all(run("reduce a.c --seconds 0 --save stack"), {"status 0"});
  const std::string reduced = read_file(workspace_.path_of("fixtures/regressions/stack.c"));
  EXPECT_TRUE(reduced.starts_with("// xcc-fuzz: -O3\n")) << reduced;
  EXPECT_EQ(reduced.find("for ("), std::string::npos) << reduced;
  expect_all(run("triage fixtures/regressions/stack.c"), {"Stage: inline-single-calls"});
  expect_all(run("reduce a.c --seconds 0 --save stack"), {"exists already", "status 2"});
}

TEST_F(Tool, ACampaignReportsItsCounts) {
  expect_all(run("run --seeds 1..2 --generators mir --validate --dir a"), {"2 agree", "status 0"});
  expect_all(run("status --dir a --json"),
             {R"("seeds_done": 2,)", R"("findings": 0,)", R"("wrong_code": 0,)", R"("crashes": 0,)",
              R"("validator": 2)"});
  expect_all(
      run("run --seeds 0 --generators csmith --dir c >/dev/null; \"$0\" status --dir c --json"),
      {R"("AVR": 1)"});
  expect_all(run("status --dir b"), {"there is no campaign in 'b'", "status 1"});
  expect_all(run("run --generators none"), {"status 2"});
}

TEST(Regressions, StayFixed) {
  for (const fs::path& path :
       std::set<fs::path>(fs::directory_iterator("fixtures/regressions"), {})) {
    if (path.extension() == ".md") continue;
    const Judgement judgement = cross_check(read_case(path));
    EXPECT_EQ(judgement.skipped_because, "") << path;
    for (const Finding& finding : judgement.findings) ADD_FAILURE() << path << describe(finding);
  }
}

}  // namespace
}  // namespace xcc::fuzz
