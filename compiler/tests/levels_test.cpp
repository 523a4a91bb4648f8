// The levels, the two caps and the marks in the source, as they show in the built program.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

#include "compiler/tests/driver_fixture.h"

namespace xcc {
namespace {

constexpr const char* kPorts =
    "#define OUT (*(volatile unsigned char*)0xD7F0)\nvolatile unsigned char in = 'a';\n";

class Levels : public Driver {
 protected:
  static void write(const std::string& source) { write_file("t.c", kPorts + source + "\n"); }

  // Builds t.c with proofs, runs it, and keeps its assembly.
  void build(Arguments flags) {
    SCOPED_TRACE(testing::PrintToString(flags));
    flags.insert(flags.begin(), "t.c");
    flags.emplace_back("-S");
    ASSERT_EQ(xcc(flags), 0) << messages;
    assembly = read_file("t.s");
    flags.back() = "--validate";
    ASSERT_EQ(xcc(flags), 0) << messages;
    EXPECT_NE(messages.find(" 0 rolled back"), std::string::npos) << messages;
    output = run("a.xex").output;
  }

  size_t count(const std::string& text) const {
    size_t found = 0;
    for (size_t at = 0; (at = assembly.find(text, at)) != std::string::npos; ++at) ++found;
    return found;
  }
  size_t count_in(const Arguments& flags, const std::string& text) {
    build(flags);
    return count(text);
  }

  // Of one function, or with no name of all.
  size_t instructions(const std::string& function = "") const {
    std::istringstream lines(assembly);
    size_t found = 0;
    bool is_inside = function.empty();
    for (std::string line; std::getline(lines, line);) {
      if (!function.empty() && line.starts_with('_')) is_inside = line == "_" + function + ":";
      if (is_inside && line.starts_with('\t') && std::isalpha(line[1]) != 0) ++found;
    }
    return found;
  }

  size_t bytes_with(const Arguments& flags) {
    build(flags);
    return read_file("a.xex").size();
  }

  std::string assembly, output;
};

std::string counted_loop(unsigned trips, const std::string& mark = "") {
  return fmt::format("int main(void) {{\n{}\nfor (int i = 0; i < {}; i++) OUT = in + i;\n}}", mark,
                     trips);
}

TEST_F(Levels, TheLeafCapCountsTrueInstructions) {
  write(
      "long leaf(long v) { if (in) for (char i = 0; i < 4; i++) v = v * 3 + in; return v; }\n"
      "int main(void) { OUT = leaf(in) >> 24; OUT = leaf(in + 1L) >> 16 | leaf(in); }");
  for (const char* level : {"-O2", "-O3"}) {
    EXPECT_EQ(count_in({level, "-Fli", "0"}, "jsr _leaf"), 3);
    const size_t size = instructions("leaf");
    const std::string expected = output;
    EXPECT_EQ(count_in({level, "-Fli", std::to_string(size - 1)}, "jsr _leaf"), 3);
    EXPECT_EQ(count_in({level, "-Fli", std::to_string(size)}, "jsr _leaf"), 0);
    EXPECT_EQ(output, expected);
  }
  EXPECT_EQ(count_in({"-O1", "-Fli", "500"}, "jsr _leaf"), 3);
  EXPECT_NE(messages.find("-Fli has no effect below -O2"), std::string::npos);
}

TEST_F(Levels, TheLeafCapIsAHundredByDefault) {
  for (const size_t size : {100, 101}) {
    std::string body;
    for (size_t i = 1; i < size; ++i) body += "(void)in;";
    write("void leaf(void) {" + body + "} int main(void) { leaf(); leaf(); return 0; }");
    build({"-O2", "-Fli", "0"});
    ASSERT_EQ(instructions("leaf"), size);
    EXPECT_EQ(count_in({"-O2"}, "jsr _leaf"), size == 100 ? 0 : 2);
    EXPECT_EQ(count_in({}, "jsr _leaf"), size == 100 ? 0 : 2);
  }
}

TEST_F(Levels, ALeafCapThatIsGivenBoundsEveryInliner) {
  write("void once(void) { OUT = in; OUT = in; } int main(void) { once(); return 0; }");
  EXPECT_EQ(count_in({}, "jsr _once"), 0);
  for (const char* level : {"-O3", "-Os"}) {
    EXPECT_EQ(count_in({level, "-Fli", "0"}, "jsr _once"), 1);
    EXPECT_EQ(count_in({level, "-Fli", "4"}, "jsr _once"), 1);
    EXPECT_EQ(count_in({level, "-Fli", "5"}, "jsr _once"), 0);
  }
}

TEST_F(Levels, TheUnrollCapCountsTrips) {
  const std::tuple<unsigned, Arguments, size_t> cases[] = {
      {5, {"-O2"}, 5},
      {6, {"-O2"}, 1},
      {5, {"-O3"}, 5},
      {2, {"-O1"}, 1},
      {2, {"-O0"}, 1},
      {2, {"-Flu", "0"}, 1},
      {7, {"-O0", "-Flu", "7"}, 7},
      {8, {"-O1", "-Flu", "7"}, 1},
      {7, {"-O1", "-Flu", "7"}, 7},
      {26, {"-O2", "-Flu", "26"}, 26},
      {26, {"-O2", "-Flu", "25"}, 1},
      {26, {"-Os", "-Flu", "26"}, 1},
  };
  for (const auto& [trips, flags, copies] : cases) {
    write(counted_loop(trips));
    EXPECT_EQ(count_in(flags, "$D7F0"), copies) << trips << testing::PrintToString(flags);
    EXPECT_EQ(output, std::string("abcdefghijklmnopqrstuvwxyz", trips));
  }
}

TEST_F(Levels, NestsAreUnrolledAndACapThatIsGivenBoundsHotLoops) {
  write("int main(void) { for (char i = 0; i < 2; i++) for (char j = 0; j < 3; j++) OUT = in; }");
  EXPECT_EQ(count_in({"-O2"}, "$D7F0"), 6);
  write("int main(void) { for (char i = in; i; i--) for (char j = 0; j < 8; j++) OUT = j; }");
  EXPECT_GE(count_in({}, "$D7F0"), 8);
  EXPECT_EQ(count_in({"-Flu", "1"}, "$D7F0"), 1);
  EXPECT_EQ(count_in({"-Flu", "0"}, "$D7F0"), 1);
}

TEST_F(Levels, NoRoutineIndexesAnArrayFromO2Up) {
  write(
      "int a[300]; char b[300][3];\n"
      "int main(void) { for (int i = 0; i < 300; i++) a[i] = b[i][1] = in; OUT = a[in] & b[in][1]; "
      "}");
  EXPECT_EQ(count_in({"-O2"}, "jsr ___xcc_mul") + count("jsr ___xcc_umul"), 0);
  EXPECT_EQ(output, "a");
  EXPECT_GT(count_in({"-O2", "-fno-use-shifts"}, "mul_"), 0);
}

TEST_F(Levels, MarksInTheSourceHoldAtEveryLevel) {
  write(R"(
      static inline __attribute__((always_inline)) void rows(char n) {
      #pragma unroll
        for (char i = 0; i < n; i++) {
      #pragma unroll
          for (char j = 0; j <= i; j++) { __asm { nop } OUT = in + j; }
        }
      }
      int main(void) { rows(3); rows(1); return 0; })");
  for (const Level level : kLevels) {
    const Arguments flags{std::string(name_of(level)), "-Flu", "0", "-Fli", "0", "-w"};
    EXPECT_EQ(count_in(flags, "\tnop"), 7) << name_of(level);
    EXPECT_EQ(count("_rows:"), 0);
    EXPECT_EQ(output, "aababca");
  }
}

TEST_F(Levels, AMarkedLoopThatCannotBeUnrolledIsAnErrorAtItsLine) {
  for (const char* level : {"-O0", "-O3"}) {
    write("int main(void) {\n#pragma unroll\nfor (char i = 0; i < in; i++) OUT = i;\n}");
    EXPECT_EQ(xcc({level, "t.c"}), 1);
    EXPECT_EQ(messages, "t.c:5: error: cannot unroll this loop: its trip count is not constant\n");
    write(counted_loop(30000, "#pragma unroll"));
    EXPECT_EQ(xcc({level, "t.c"}), 1);
    EXPECT_EQ(messages, "t.c:5: error: cannot unroll this loop: it would not fit in memory\n");
  }
}

TEST_F(Levels, TheSummaryLineGivesTheInstructionsOfBothImages) {
  write(counted_loop(4));
  build({"-O0"});
  const size_t before = instructions();
  EXPECT_EQ(messages.find("optimised"), std::string::npos);
  for (const char* level : {"-O2", "-Os"}) {
    build({level});
    const std::string line =
        fmt::format("xcc: optimised {} ({} → {} instructions)\n", level, before, instructions());
    EXPECT_TRUE(messages.ends_with(line)) << messages;
  }
}

TEST_F(Levels, ThereIsNoSummaryLineIfTheImageIsTheSame) {
  write_file("t.c", "int main(void) { return 0; }\n");
  build({"-O3"});
  EXPECT_EQ(messages.find("optimised"), std::string::npos) << messages;
}

TEST_F(Levels, ForSizeTheCapsAreUsedOnlyWhereTheImageDoesNotGrow) {
  write(R"(
      char twice(char v) { return v * 2; }
      void show(char v) { OUT = v; OUT = v + in; OUT = v ^ in; OUT = v & in; }
      int main(void) {
        char sum = 0;
        for (char i = 0; i < 4; i++) sum += i * i;
        for (char i = 0; i < 5; i++) show(in + i);
        show(twice(sum)); show(twice(3)); show(in);
      })");
  const size_t bytes = bytes_with({"-Os"});
  EXPECT_EQ(count("jsr _twice"), 0);
  EXPECT_EQ(count("jsr _show"), 4);
  EXPECT_LT(bytes, bytes_with({"-Os", "-Flu", "0"}));
  EXPECT_LT(bytes, bytes_with({"-Os", "-Fli", "0"}));
  EXPECT_EQ(bytes, bytes_with({"-Os", "-Fli", "5000", "-Flu", "5000"}));
  EXPECT_LT(bytes, bytes_with({"-O3"}));
}

TEST_F(Levels, LocalKeepsOptimisationWithinEachFile) {
  write_file("other.c",
             "const char limit = 'z'; char steady = 'y'; char far(void) { return 'x'; }");
  write(
      "extern const char limit; extern char steady; char far(void);\n"
      "char near(void) { return in; }\n"
      "int main(void) { OUT = near(); OUT = far(); OUT = steady; OUT = limit; return 0; }");
  for (const bool is_local : {false, true}) {
    build({"other.c", is_local ? "-flocal" : "-O3"});
    EXPECT_EQ(count("jsr _near"), 0);
    for (const char* use : {"jsr _far", " _steady\n", " _limit\n"})
      EXPECT_EQ(count(use), is_local ? 1 : 0) << use;
    EXPECT_EQ(output, "axyz");
  }
}

TEST_F(Levels, AProgramThatWouldNotFitGivesUpSpeed) {
  const auto write_with = [](size_t ballast) {
    write(fmt::format(R"(volatile char ballast[{}];
        long leaf(long v) {{ return (v ^ in) + (v >> 3); }}
        int main(void) {{
          long v = ballast[in];
          for (char i = 0; i < 3; i++) v = leaf(leaf(leaf(leaf(leaf(leaf(leaf(leaf(v))))))));
          OUT = v; OUT = v >> 24;
        }})",
                      ballast));
  };
  constexpr size_t kMemory = 0xBC1F - 0x2000;
  write_with(1000);
  const size_t fast = bytes_with({"-O3"}), small = bytes_with({"-Os"});
  const std::string expected = output;
  ASSERT_GT(fast, small + 200);
  for (const char* level : {"-O2", "-O3"}) {
    write_with(kMemory - small - 16);
    build({level});
    EXPECT_NE(messages.find("some speed was given up"), std::string::npos);
    EXPECT_EQ(output, expected);
  }
  write_with(kMemory - small / 2);
  EXPECT_EQ(xcc({"t.c"}), 1);
  EXPECT_NE(messages.find("does not fit"), std::string::npos);
}

}  // namespace
}  // namespace xcc
