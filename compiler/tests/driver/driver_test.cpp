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
  const Arguments arguments{"-O",
                            "-Fli",
                            "7",
                            "-Flu0",
                            "--validate=z3",
                            "--validate",
                            "-fno-peephole",
                            "--opt-limit=3",
                            "-std=c99",
                            "-Wodd",
                            "x.c"};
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
