// The flags of docs/inspection.md. fixtures/tests/install_test.cpp loads passes.
#include "compiler/inspect/graph.h"
#include "compiler/passes/remarks.h"
#include "compiler/pipeline/order/schedule.h"
#include "compiler/pipeline/running/runner.h"
#include "compiler/tests/driver_fixture.h"
#include "semantics/ir/text.h"
#include "semantics/support/workspace.h"

namespace xcc {
namespace {

constexpr const char* kProgram = R"(volatile int in, out;
static int twice(int n) { return n + n; }
__attribute__((noinline)) int kept(int n) { return (unsigned char)n / 10 + 1; }
int main(void) {
  for (int i = 0; i < 3; i++) out = twice(in);
  for (int i = 0; i < 99; i++) out = twice(i);
  for (int i = in; i != 9; i++) out = kept(i);
  return kept(420 + in);
}
)";

class Inspecting : public Driver {
 protected:
  void SetUp() override {
    Driver::SetUp();
    write_file("t.c", kProgram);
  }
};

TEST_F(Inspecting, NeitherWatchingNorThePrintedPipelineChangesTheOutput) {
  write_file("usual.txt", print(schedule_of({})));
  for (const Level level : kLevels) {
    const std::string flag(name_of(level));
    ASSERT_EQ(xcc({"t.c", flag, "-o", "plain.xex"}), 0);
    ASSERT_EQ(xcc({"t.c", flag, "--pipeline=usual.txt", "--remarks", "--print-changes",
                   "--time-passes", "--cfg=t.dot"}),
              0);
    EXPECT_EQ(read_file("a.xex"), read_file("plain.xex")) << flag;
  }
}

TEST_F(Inspecting, OnlyThePassesOfAPipelineRun) {
  write_file("p.txt",
             "\xEF\xBB\xBF# mine\r\nPipeline 1\r\n\r\n[WORDS]\r\n\tPromote-Locals -o1 # "
             "early\r\nsimplify\r\n");
  ASSERT_EQ(xcc({"t.c", "-O1", "--pipeline=p.txt", "--validate", "--print-changes"}), 0)
      << messages;
  EXPECT_CONTAINS(messages, "+++ twice after promote-locals\n");
  for (const char* absent : {"after simplify", "after track-registers"})
    EXPECT_EQ(messages.find(absent), std::string::npos) << absent;
}

TEST_F(Inspecting, AFaultyPipelineIsRefusedWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "p.txt:1: error: a pipeline starts with 'pipeline 1'"},
      {"pipeline\u00A01", "only plain ASCII"},
      {"pipeline 2", "reads version 1 of pipelines, not 2"},
      {"pipeline 1\nsink", "p.txt:2: error: a heading"},
      {"pipeline 1\n[bytes]\n[words]", "p.txt:3: error: the headings are"},
      {"pipeline 1\n[words]\nsunk", "no pass named 'sunk'"},
      {"pipeline 1\n[words]\nsink simplify", "'simplify' is no level"},
      {"pipeline 1\n[words]\nsink -O2 -O3", "one pass and perhaps its level"},
      {"pipeline 1\n[words]\nsink -O0", "'sink' is not one of them"},
      {"pipeline 1\n[words]\npeephole", "belongs in the pipeline's [machine]"},
      {"pipeline 1\n[bytes]\nsplit-objects", "belongs in the pipeline's [words]"},
      {"pipeline 1\n[machine]\noutline", "part of the linker"},
  };
  for (const auto& [text, problem] : cases) {
    write_file("p.txt", text);
    EXPECT_EQ(xcc({"t.c", "--pipeline=p.txt"}), kBadInput) << text;
    EXPECT_CONTAINS(messages, problem);
  }
}

TEST_F(Inspecting, RemarksGiveThePlaceAndTheReason) {
  ASSERT_EQ(xcc({"t.c", "-O2", "--remarks"}), 0);
  for (const char* remark : {
           "t.c:5: optimised: in 'main', 'twice' is inlined [inline-leaves]",
           "t.c:5: optimised: in 'main', the loop is unrolled in full [unroll-loops]",
           "t.c:6: missed: in 'main', the loop is not unrolled: it makes more than 5 trips",
           "t.c:6: optimised: in 'main', the loop's 16-bit counter is narrowed to 8 bits",
           "t.c:7: missed: in 'main', 'kept' is not inlined: it is marked noinline",
           "t.c:7: missed: in 'main', the loop is not unrolled: its trip count is not a constant",
           "t.c:7: missed: in 'main', the loop's 16-bit counter is not narrowed",
       })
    EXPECT_CONTAINS(messages, remark);
  ASSERT_EQ(xcc({"t.c", "-O2", "-Fli0", "--remarks", "--only-pass=inline-leaves"}), 0);
  EXPECT_CONTAINS(messages, "'twice' is not inlined: it has more instructions than -Fli allows");
  EXPECT_EQ(messages.find("the loop"), std::string::npos);
}

TEST_F(Inspecting, TheLibraryGetsNoRemarksEvenWhereItIsInlined) {
  write_file("t.c",
             "#include <stdio.h>\nvolatile int in;\nint main(void) { printf(\"%5d\", in); }");
  ASSERT_EQ(xcc({"t.c", "--remarks"}), 0);
  EXPECT_CONTAINS(messages, "t.c:3: optimised: in 'main'");
  EXPECT_EQ(messages.find("<xcc>"), std::string::npos) << messages;
}

TEST(Remarks, AStepThatFailsClaimsNothing) {
  const FunctionPass spoil = [](const ir::Function& fn, PassContext& context) {
    Remarks(fn, context).done({}, "claim");
    Remarks(fn, context).missed({}, "reason");
    Rewrite<ir::Function> result{fn};
    const ir::ValueId two = result.function.constant(ir::kI8, 2);
    result.function[ir::kEntry].terminator.value = two;
    return std::optional(result);
  };
  ir::Module module = ir::parse(
      "ir 1\nfunc @f() -> i8 {\nreturn 2\n}\nfunc @g() -> i8 {\nreturn 1\n}\n", "test.ir");
  std::string heard;
  Runner({.validation = Validation::on,
          .remarks =
              [&](const Remark& remark) { heard += remark.function + " " + remark.text + "; "; }})
      .run({"spoil", Level::O1, spoil, ""}, module);
  EXPECT_EQ(heard, "f reason; f claim; g reason; ");
}

TEST_F(Inspecting, DiffsAndCountsShowWhatAStepDid) {
  write_file("p.txt", "pipeline 1\n[words]\npromote-locals\n");
  write_file("t.c", "volatile char in;\nint main(void) { char c = in; return c; }");
  ASSERT_EQ(xcc({"t.c", "--pipeline=p.txt", "--print-changes", "--time-passes"}), 0);
  EXPECT_CONTAINS(messages, "\n   %0 = load volatile i8 @in !2\n-  store %0, @main.c !2\n");
  const size_t row = messages.find("\npromote-locals ") + 1;
  EXPECT_TRUE(messages.substr(row, messages.find('\n', row) - row).ends_with(" 1            -2"))
      << messages;
}

TEST(Graphs, HaveEachEdgeAndNoOther) {
  const std::string dot = draw_graphs(
      functions_in("mir 1\nfunc @f() {\n  table(L0, L2)\n  lda @L1\n  bne L1\n  jump_table 0\n"
                   "L0:\n  jsr @\"a\\b\"\nL1:\n  rts\nL2:\n  jmp L0\n}\n"));
  std::string edges;
  for (size_t at = 0; (at = dot.find(" -> ", at + 1)) != std::string::npos;)
    edges += {dot[at - 1], dot[at + 8] == ';' ? '>' : '~', dot[at + 7], ' '};
  EXPECT_EQ(edges, "0>3 0~1 1>2 1>4 2~3 4>2 ");
  EXPECT_CONTAINS(dot, R"(jsr @\"a\\b\"\l)");
}

TEST_F(Inspecting, GraphvizDrawsTheGraphs) {
  if (!find_tool("dot")) GTEST_SKIP() << "no Graphviz";
  ASSERT_EQ(xcc({"t.c", "--cfg=t.dot", "--only-pass=promote-locals", "--only-function=main"}), 0);
  const auto [succeeded, picture] = Workspace().run({"dot", "-Tsvg", fs::absolute("t.dot")});
  EXPECT_TRUE(succeeded);
  EXPECT_CONTAINS(picture, "main after promote");
  EXPECT_EQ(picture.find("twice after"), std::string::npos);
}

TEST_F(Inspecting, AnotherSolverGivesTheSameAnswers) {
  ASSERT_EQ(xcc({"t.c", "-O2", "--dump-smt=smt"}), 0) << messages;
  EXPECT_EQ(xcc({"t.c", "--dump-smt=smt"}), kWrongUsage);
  if (!find_tool("cvc5")) GTEST_SKIP() << "no cvc5";
  std::set<std::string> answers;
  for (const auto& entry : fs::directory_iterator(fs::absolute("smt"))) {
    const std::string answer = entry.path().stem().extension().string().substr(1);
    EXPECT_EQ(Workspace().run({"cvc5", entry.path()}).output, answer + "\n") << entry.path();
    answers.insert(answer);
  }
  EXPECT_EQ(answers, (std::set<std::string>{"sat", "unsat"}));
}

TEST_F(Inspecting, RequestsThatWouldShowNothingAreRefused) {
  for (const Arguments& arguments : {Arguments{"t.c", "-c", "--remarks"},
                                     {"t.c", "--only-pass=sink"},
                                     {"t.c", "--remarks", "--only-pass=sunk"},
                                     {"t.c", "--cfg=t.c"}})
    EXPECT_EQ(xcc(arguments), kWrongUsage) << arguments.back();
}

}  // namespace
}  // namespace xcc
