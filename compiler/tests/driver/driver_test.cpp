// The xcc command.
#include "compiler/pipeline/report/report.h"
#include "compiler/tests/driver_fixture.h"

namespace xcc {
namespace {

TEST_F(Driver, BuildsAProgramAndSaysWhenItOptimised) {
  ASSERT_EQ(xcc({"main.c"}), kSuccess);
  unsigned before = 0, after = 0;
  EXPECT_EQ(
      std::sscanf(messages.c_str(), "xcc: optimised -O3 (%u → %u instructions)", &before, &after),
      2);
  EXPECT_LT(after, before);
  EXPECT_EQ(run("a.xex").output, "hi\n");
  EXPECT_EQ(run("a.xex").status, 42);
  for (const char* flag : {"-q", "-O0"}) {
    EXPECT_EQ(xcc({"main.c", flag}), kSuccess);
    EXPECT_EQ(messages, "") << flag;
  }
}

TEST_F(Driver, TakesSeveralFilesHeadersAndMacros) {
  fs::create_directory("include");
  write_file("include/one.h", "#pragma once\nint one = ONE;\n");
  write_file("a.c",
             "#include <one.h>\n#include \"./include/one.h\"\n#ifdef GONE\n#error\n#endif\n");
  write_file("B.C", "extern int one; int main(void) { return one + TWICE(4); }");
  ASSERT_EQ(xcc({"a.c", "B.C", "-I", "include", "-DONE", "-D", "TWICE(x)=2*x", "-DGONE", "-UGONE",
                 "-oboth.xex"}),
            kSuccess)
      << messages;
  EXPECT_EQ(run("both.xex").status, 9);
}

TEST_F(Driver, AGuardedHeaderIsSkippedOnlyWhereItWouldGiveNothing) {
  write_file("whole.h", "// A comment.\n#ifndef A\n#define A\na\n#endif\n");
  write_file("after.h", "#ifndef B\n#define B\n#endif\nb\n");
  write_file("before.h", "c\n#ifndef C\n#define C\n#endif\n");
  write_file("else.h", "#ifndef D\n#define D\n#else\nd\n#endif\n");
  const std::string all =
      "#include \"whole.h\"\n#include \"after.h\"\n#include \"before.h\"\n#include \"else.h\"\n";
  write_file("t.c", all + all + "#undef A\n#include \"whole.h\"\n");
  ASSERT_EQ(xcc({"-E", "-P", "t.c", "-o", "text"}), kSuccess) << messages;
  EXPECT_EQ(read_file("text"), "a\nb\nc\nb\nc\nd\na\n");

  // Read each time, it would pass the limit on tokens.
  write_file("big.h", "#ifndef BIG\n#define BIG\n" + std::string(10'000, ';') + "\n#endif\n");
  std::string includes;
  for (int i = 0; i < 500; ++i) includes += "#include \"big.h\"\n";
  write_file("t.c", includes);
  EXPECT_EQ(xcc({"-fsyntax-only", "t.c"}), kSuccess) << messages;
}

TEST_F(Driver, ChecksSyntaxAfterTheFirstHeaders) {
  write_file("size.h", "#define SIZE 3\n");
  write_file("t.c", "char a[SIZE];");
  EXPECT_EQ(xcc({"-fsyntax-only", "t.c"}), kBadInput);
  EXPECT_EQ(xcc({"-fsyntax-only", "-include", "size.h", "t.c", "-lm"}), kSuccess) << messages;
  EXPECT_FALSE(fs::exists("a.xex") || fs::exists("t.o"));
}

TEST_F(Driver, WarnsOfDeclarationsThatDisagreeWithTheirDefinitions) {
  write_file("other.c", "long count; char text[9]; long sum(int a, int b) { return a + b; }\n");
  const auto link = [&](const std::string& declaration, const std::string& use) {
    write_file("main.c", declaration + "\nint main(void) { return " + use + "; }\n");
    EXPECT_EQ(xcc({"-q", "-O0", "main.c", "other.c"}), kSuccess);
    return messages;
  };
  EXPECT_EQ(link("extern int count;", "count"),
            "main.c:2: warning: 'count' is declared with 2 bytes here, but it has 4 "
            "[-Wtype-mismatch]\nother.c:1: note: it is defined here\n");
  EXPECT_CONTAINS(link("extern char* text;", "!text"), "'text' is declared with 2 bytes");
  EXPECT_CONTAINS(link("long sum(int);", "sum(1)"), "disagree on its arguments");
  EXPECT_CONTAINS(link("int sum(int, int);", "sum(1, 2)"), "disagree on its result");
  EXPECT_EQ(xcc({"-Werror", "main.c", "other.c"}), kBadInput);
  EXPECT_EQ(link("extern char text[]; long sum();", "sum(text, *text)"), "");
}

TEST_F(Driver, AnObjectCanRightlyBeLongerThanItsDeclaration) {
  const std::string types =
      "struct list { int count; char items[]; }; union any { struct list list; int n; };\n";
  write_file("other.c", types +
                            "struct list list = {3, \"ab\"}; union any any = {{2, \"c\"}};"
                            "char name[] = \"the real one\";");
  write_file("main.c", types +
                           "extern struct list list; extern union any any;"
                           "__attribute__((weak)) char name[] = \"default\";"
                           "int main(void) { return list.items[1] + any.n + name[4]; }");
  ASSERT_EQ(xcc({"-q", "-Werror", "other.c", "main.c"}), kSuccess) << messages;
  EXPECT_EQ(run("a.xex").status, 'b' + 2 + 'r');
}

TEST_F(Driver, ReadsCOfAnyNameAndListsItsMacros) {
  write_file("text",
             "#define B(x, ...) x +  1\n#define A(y...)\n#define C\n#undef C\n"
             "int main(void) { return B(4); }");
  EXPECT_EQ(xcc({"text", "-xc"}), kWrongUsage);
  EXPECT_EQ(xcc({"-xc", "-x", "none", "text"}), kWrongUsage);
  EXPECT_EQ(xcc({"-dM", "main.c"}), kWrongUsage);
  ASSERT_EQ(xcc({"-x", "c", "text"}), kSuccess) << messages;
  EXPECT_EQ(run("a.xex").status, 5);
  ASSERT_NE(std::freopen("text", "r", stdin), nullptr);
  ASSERT_EQ(xcc({"-E", "-dM", "-", "-o", "macros"}), kSuccess) << messages;
  EXPECT_CONTAINS(read_file("macros"),
                  "#define A(y...) \n#define B(x,...) x + 1\n#define __6502__ 1\n");
}

TEST_F(Driver, ABoardCanHaveItsOwnConsole) {
  write_file("main.c", R"(#include <board.h>
      #include <stdio.h>
      void __board_putchar(unsigned char c) { __PORT(0xD7F0) = c == '2' ? 'x' : c; }
      int __board_getchar(void) { static const char* next = "41"; return *next ? *next++ : -1; }
      int main(void) { int n; scanf("%d", &n); printf("%d", n + 1); return getchar() == EOF; })");
  ASSERT_EQ(xcc({"--target=rom", "-O1", "main.c"}), kSuccess) << messages;
  EXPECT_EQ(run("a.bin").output, "4x");
}

TEST_F(Driver, ItsTextOutputsBuildTheSameImage) {
  write_file("main.c",
             "#define NEGATED -n\n#include <stdlib.h>\nint main(void) { int n = 3; return "
             "abs(-NEGATED); }");
  ASSERT_EQ(xcc({"main.c"}), kSuccess);
  for (const auto& [flag, file] : {std::pair{"-E", "expanded.c"}, {"--emit-ir", "main.ir"}}) {
    ASSERT_EQ(xcc({flag, "main.c", "-o", file}), kSuccess);
    ASSERT_EQ(xcc({file, "-o", "again.xex"}), kSuccess) << messages;
    EXPECT_EQ(read_file("again.xex"), read_file("a.xex")) << flag;
  }
}

TEST_F(Driver, AReportHasTheToolsAndTheHashOfEveryFile) {
  write_file("empty.h", "");
  write_file("other.c", "#include \"empty.h\"\r\nint unused;\r\n");
  for (const std::string report : {"report.json", "report.HTML"}) {
    ASSERT_EQ(xcc({"main.c", "other.c", "--validate-report", report}), kSuccess) << messages;
    const std::string text = read_file(report);
    EXPECT_EQ(text.starts_with("<!DOCTYPE html>"), report == "report.HTML");
    for (const char* file : {"main.c", "other.c", "empty.h", "a.xex"})
      EXPECT_CONTAINS(text, sha256(read_file(file)));
    for (const auto& [name, version] : tool_versions()) EXPECT_CONTAINS(text, version);
  }
}

TEST_F(Driver, WritesAssemblyAMapAndAReport) {
  ASSERT_EQ(xcc({"-S", "main.c", "--map=map.json", "--validate-report", "report.json"}), kSuccess)
      << messages;
  EXPECT_CONTAINS(read_file("main.s"), "lda #");
  EXPECT_CONTAINS(read_file("map.json"), "\"objects\"");
  EXPECT_CONTAINS(read_file("report.json"), "\"proved\"");
}

TEST_F(Driver, AFailedRunLeavesTheOlderOutput) {
  write_file("a.xex", "older");
  write_file("bad.c", "int x = ;");
  EXPECT_EQ(xcc({"bad.c", "absent.c", "main.c"}), kBadInput);
  EXPECT_CONTAINS(messages, "bad.c:1:9: error");
  EXPECT_CONTAINS(messages, "cannot read 'absent.c'");
  EXPECT_EQ(read_file("a.xex"), "older");
}

TEST_F(Driver, WrongUsageIsRefused) {
  EXPECT_EQ(xcc({}), kWrongUsage);
  for (const char* argument :
       {"--odd", "--validated", "-O4", "-MP", "-l", "-o", "-Fli", "-Flu-1", "-D1", "-std=c++17",
        "-fno-odd", "--print-after=odd", "--target=odd", "--map=", "-o./main.c", "notes.txt"}) {
    EXPECT_EQ(xcc({"main.c", argument}), kWrongUsage) << argument;
  }
  EXPECT_FALSE(fs::exists("a.xex"));
}

TEST(CommandLine, FlagsReachTheOptions) {
  const Arguments arguments{
      "-O",
      "-Fli",
      "7",
      "-Flu0",
      "--validate=z3",
      "--validate",
      "-fno-peephole",
      "--opt-limit=3",
      "-std=c99",
      "-Wodd",
      "-Wno-odd",
      "x.c",
  };
  const Command command = parse_command_line(arguments);
  EXPECT_EQ(command.options.level, Level::O1);
  EXPECT_EQ(command.options.leaf_inline_cap, 7);
  EXPECT_EQ(command.options.trip_cap() + command.options.hot_trip_cap(), 0);
  EXPECT_EQ(command.options.validation, Validation::z3);
  EXPECT_TRUE(command.options.disabled_passes.contains("peephole"));
  EXPECT_EQ(command.options.step_limit, 3);
  EXPECT_EQ(command.frontend.standard_version, 199901);
  EXPECT_EQ(command.warnings,
            (Arguments{"unknown warning option '-Wodd'", "-Fli has no effect below -O2"}));
}

}  // namespace
}  // namespace xcc
