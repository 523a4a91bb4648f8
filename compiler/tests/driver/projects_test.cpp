// Objects, archives, assembly files, listings and rules for make.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/objects/archive.h"
#include "compiler/tests/driver_fixture.h"
#include "semantics/support/text.h"

namespace xcc {
namespace {

constexpr std::string_view kGameOutput = "hello 350 56781234\n28 5 7 0 205\n";

bool shell(const std::string& command) { return std::system(command.c_str()) == 0; }

class Project : public Driver {
 protected:
  void copy_game() {
    fs::remove("main.c");
    fs::copy(home / "fixtures/project", ".", fs::copy_options::recursive);
  }

  int build_game(Arguments arguments) {
    arguments.insert(arguments.end(), {"-Iinclude", "src/main.c", "src/routines.s", "src/bonus.c",
                                       "src/scores_with_a_long_name.c"});
    return xcc(arguments);
  }

  // '|' ends a line.
  static void write_assembly(const std::string& path, std::string text) {
    std::ranges::replace(text, '|', '\n');
    write_file(path, text);
  }
};

TEST_F(Project, APlainMakefileWorks) {
  if (!std::getenv("XCC_BIN") || !shell("command -v make >/dev/null")) GTEST_SKIP() << "no make";
  copy_game();
  const std::string make = "make -s CC=\"$XCC_BIN/xcc\" 2>make.log";
  ASSERT_TRUE(shell(make)) << read_file("make.log");
  EXPECT_EQ(run("game.xex").output, kGameOutput);
  EXPECT_CONTAINS(read_file("make.log"), "optimised -O2");
  EXPECT_CONTAINS(read_file("make.log"), "proved");
  EXPECT_TRUE(shell(make + " -q"));
  EXPECT_FALSE(shell(make + " -q -W include/game.h bonus.o"));
  EXPECT_FALSE(shell(make + " -q -W include/game.inc routines.o"));
  EXPECT_TRUE(shell(make + " -q -W include/game.inc bonus.o"));
}

TEST_F(Project, CAndAssemblyCallEachOtherAtEveryLevel) {
  copy_game();
  for (const char* level : {"-O0", "-O1", "-O2", "-O3"}) {
    ASSERT_EQ(build_game({level, "-q", "--validate-report=report.json"}), kSuccess) << messages;
    EXPECT_EQ(messages, "");
    EXPECT_EQ(run("a.xex").output, kGameOutput) << level;
    EXPECT_CONTAINS(read_file("report.json"), "\"asm:src/routines.s\"");
  }
}

TEST_F(Project, Ca65MakesTheSameFileOfTheAssemblyOutput) {
  if (!shell("command -v ca65 >/dev/null")) GTEST_SKIP() << "ca65 is not installed";
  copy_game();
  ASSERT_EQ(build_game({}), kSuccess) << messages;
  ASSERT_EQ(build_game({"-S"}), kSuccess) << messages;
  ASSERT_TRUE(shell("ca65 main.s && ld65 -t none -S 0 -D __STACKSTART__=0x10000 main.o -o b.xex"));
  EXPECT_EQ(read_file("b.xex"), read_file("a.xex"));
}

TEST_F(Project, AssemblyFilesShareNumbersAndCanHoldMain) {
  write_assembly("a.s",
                 ".export _main|.importzp SEVEN|.import twice, _putchar|"
                 "_main: lda #'!'|ldx #0|jsr _putchar|lda #SEVEN|jmp twice");
  write_assembly("b.s", ".exportzp SEVEN = BASE + 2|.export twice|nop|twice: asl|rts");
  ASSERT_EQ(xcc({"a.s", "b.s", "-DBASE=5", "--validate"}), kSuccess) << messages;
  EXPECT_EQ(run("a.xex").output, "!");
  EXPECT_EQ(run("a.xex").status, 14);
}

TEST_F(Project, RecursionThroughAssemblyKeepsLocalsAndTraps) {
  write_assembly("a.s",
                 ".export _again|.import _sum|_again: .repeat 30|pha|.endrepeat|"
                 "jsr _sum|tay|.repeat 30|pla|.endrepeat|tya|rts");
  write_file("main.c",
             "int again(int); int sum(int n) { return n ? again(n - 1) + n : 0; }\n"
             "int main(void) { return sum(DEPTH); }");
  for (const auto& [depth, status] : {std::pair{"-DDEPTH=3", 6}, {"-DDEPTH=50", 139}}) {
    ASSERT_EQ(xcc({"main.c", "a.s", depth, "--validate"}), kSuccess) << messages;
    EXPECT_EQ(run("a.xex").status, status);
  }
}

TEST_F(Project, AnAsmBlockCanReenterThroughAFile) {
  write_assembly("a.s", ".export _again|.import _walk|_again: jmp _walk");
  write_file("main.c",
             "void again(void); unsigned char left = 3, total;\n"
             "void walk(void) { unsigned char own = left; if (!own) return; --left;\n"
             "  __asm { jsr again } total += own; }\n"
             "int main(void) { walk(); return total; }");
  ASSERT_EQ(xcc({"main.c", "a.s", "--validate"}), kSuccess) << messages;
  EXPECT_EQ(run("a.xex").status, 6);
}

TEST_F(Project, LinkErrorsNameTheirFiles) {
  write_file("a.c", "int twice;\nint absent(void);\nint main(void) { return absent(); }");
  write_assembly("b.s", "nop|.export _twice, absent|_twice: absent: rts");
  ASSERT_EQ(xcc({"-c", "a.c", "b.s"}), kSuccess) << messages;
  EXPECT_EQ(xcc({"a.o", "b.o"}), kBadInput);
  EXPECT_CONTAINS(messages, "b.s:2: error: 'twice' is defined more than once (in b.o)");
  EXPECT_CONTAINS(messages, "a.c:1: note: the other one is here (in a.o)");
  EXPECT_CONTAINS(messages, "a.c:3: error: undefined reference to 'absent' (in a.o)");
  EXPECT_CONTAINS(messages, "C's 'absent' is '_absent' in assembly");
  EXPECT_EQ(xcc({"main.c", "-lm", "-labsent"}), kBadInput);
  EXPECT_CONTAINS(messages, "cannot find -labsent");

  write_assembly("a.s", ".export _main|.importzp far|_main: lda far|rts");
  write_assembly("b.s", ".export far|far: rts");
  EXPECT_EQ(xcc({"a.s", "b.s"}), kBadInput);
  EXPECT_CONTAINS(messages, "not in page zero");
}

TEST_F(Project, ObjectsGiveTheSameImageAndAreChecked) {
  ASSERT_EQ(xcc({"-O1", "main.c"}), kSuccess);
  ASSERT_EQ(xcc({"-c", "-g", "-O1", "main.c"}), kSuccess);
  ASSERT_EQ(xcc({"main.o", "-o", "b.xex"}), kSuccess) << messages;
  EXPECT_EQ(read_file("b.xex"), read_file("a.xex"));

  const std::string object = read_file("main.o");
  const std::pair<std::string, const char*> kCases[] = {
      {object.substr(0, object.size() - 2), "damaged"},
      {std::string(object).replace(object.rfind(" 7"), 2, " 8"), "damaged"},
      {std::string(object).replace(object.find('1'), 1, "2"), "has version 2"},
      {"\177ELF", "not an object"},
      {"", "not an object"}};
  for (const auto& [contents, wanted] : kCases) {
    write_file("bad.o", contents);
    EXPECT_EQ(xcc({"bad.o"}), kBadInput);
    EXPECT_CONTAINS(messages, "bad.o: error");
    EXPECT_CONTAINS(messages, wanted);
  }
}

TEST_F(Project, ALinkTakesTheFlagsOfItsObjectsUnlessItHasItsOwn) {
  write_file("main.c",
             "const char table[] = {3, 1, 4, 1, 5}; volatile char port; char twice(char);"
             "int main(void) { for (char i = 0; i < 4; ++i) port = twice(table[port]); }");
  write_file("twice.c", "char twice(char x) { return x + x; }");
  const auto image = [&](const Arguments& arguments) {
    EXPECT_EQ(xcc(arguments), kSuccess) << messages;
    return read_file("a.xex");
  };
  const std::string usual = image({"main.c", "twice.c"});
  for (const char* flag : {"-flocal", "-fcacheconst=off", "-Flu0"}) {
    const std::string tuned = image({flag, "main.c", "twice.c"});
    EXPECT_NE(tuned, usual) << flag;
    ASSERT_EQ(xcc({flag, "-c", "main.c", "twice.c"}), kSuccess) << messages;
    EXPECT_EQ(image({"main.o", "twice.o"}), tuned) << flag;
  }
  EXPECT_EQ(image({"-Flu9", "main.o", "twice.o"}), usual);
}

TEST_F(Project, AnObjectLinksOnlyForItsMachine) {
  write_file("main.c", "int main(void) { return 0; }");
  ASSERT_EQ(xcc({"--target=c64", "-c", "main.c"}), kSuccess) << messages;
  EXPECT_EQ(xcc({"--target=c64", "main.o"}), kSuccess) << messages;
  EXPECT_NE(xcc({"main.o"}), kSuccess);
  EXPECT_CONTAINS(messages,
                  "main.o: error: it was compiled for 'c64', and the link is for 'atari'");
}

TEST_F(Project, ArchivesGiveOnlyTheMembersThatAreNeeded) {
  write_file("main.c",
             "int abs(int); int first(void); int main(void) { return first() + abs(0); }");
  write_file("first_of_all_the_members.c",
             "int second(void); int first(void) { return second(); }");
  write_file("second.c", "int second(void) { return 40; }");
  write_file("other.c", "int second(void) { return 1; }");
  write_file("abs.c", "int abs(int n) { return n + 2; }");
  ASSERT_EQ(xcc({"-c", "main.c", "first_of_all_the_members.c", "second.c", "other.c", "abs.c"}),
            kSuccess);
  for (const char* mode : {"rcs", "rcT"}) {
    ASSERT_TRUE(shell(
        fmt::format("rm -f libx.a; ar {} libx.a second.o other.o abs.o first_of*.o main.o", mode)));
    ASSERT_EQ(xcc({"-lx", "-L", "."}), kSuccess) << messages;
    EXPECT_EQ(run("a.xex").status, 42) << mode;
  }
  ASSERT_TRUE(shell("ar rc half.a first_of*.o"));
  EXPECT_EQ(xcc({"main.o", "half.a"}), kBadInput);
  EXPECT_CONTAINS(messages, "'second' (in half.a(first_of_all_the_members.o))");
  write_file("half.a", read_file("half.a").substr(0, 200));
  EXPECT_EQ(xcc({"main.o", "half.a"}), kBadInput);
  EXPECT_CONTAINS(messages, "half.a: error: the archive is damaged");
}

TEST(Archive, BsdNamesComeBeforeTheContents) {
  const std::string file = fmt::format("!<arch>\n{:48}{:10}`\nlong.o{}abc", "#1/7", "10", '\0');
  const auto members = read_archive(file, "x.a");
  ASSERT_EQ(members.size(), 1);
  EXPECT_EQ(members[0].name, "long.o");
  EXPECT_EQ(members[0].contents, "abc");
}

TEST_F(Project, ACommentInTheIrEndsAtAnyLineEnd) {
  write_file("a.ir", "ir 1 ; one\rfunc @main() -> i16 { ; two\r\nreturn 7\r}\r");
  ASSERT_EQ(xcc({"a.ir"}), kSuccess) << messages;
  EXPECT_EQ(run("a.xex").status, 7);
}

TEST_F(Project, RulesForMakeNameEachHeaderOnce) {
  write_file("a $b.h", "");
  write_file("a.c", "#include <stdio.h>\n#include \"a $b.h\"\n#include \"a $b.h\"\n");
  fs::create_directory("out");
  ASSERT_EQ(xcc({"-c", "-MD", "a.c", "-o", "out/x.o"}), kSuccess) << messages;
  EXPECT_EQ(read_file("out/x.d"), "out/x.o: a.c a\\ $$b.h\n");
  ASSERT_EQ(xcc({"-MM", "-MP", "-MT", "$(A)", "-MQ", "$B", "-MF", "rule", "a.c"}), kSuccess);
  EXPECT_EQ(read_file("rule"), "$(A) $$B: a.c a\\ $$b.h\na\\ $$b.h:\n");
}

TEST_F(Project, NothingIsWrittenUnlessAllIs) {
  write_file("a.xex", "older");
  write_file("table.inc", "1");
  write_file("a.c", "int one =\n#include \"table.inc\"\n;");
  write_file("bad.c", "?");
  EXPECT_EQ(xcc({"main.c", "--map=map", "--listing=absent/list"}), kBadInput);
  EXPECT_EQ(xcc({"-c", "-MD", "main.c", "bad.c"}), kBadInput);
  EXPECT_EQ(xcc({"main.c", "a.c", "--map=table.inc"}), kWrongUsage);
  EXPECT_EQ(xcc({"main.c", "-o", "bad.c"}), kWrongUsage);
  EXPECT_EQ(xcc({"-c", "main.c", "a.c", "-o", "both.o"}), kWrongUsage);
  EXPECT_EQ(read_file("a.xex") + read_file("table.inc") + read_file("bad.c"), "older1?");
  EXPECT_EQ(std::distance(fs::directory_iterator("."), {}), 5);
}

TEST_F(Project, TheListingHasSourceLinesAndTheBytesOfTheFile) {
  copy_game();
  ASSERT_EQ(build_game({"--listing=list"}), kSuccess) << messages;
  const std::string listing = read_file("list");
  EXPECT_CONTAINS(listing, "; src/main.c:11: return total + sum_bytes(pair, 2);\n");
  EXPECT_CONTAINS(listing, "; src/routines.s:26: adc (pointer),y\n");
  EXPECT_CONTAINS(listing, "     5+  adc ($");
  std::map<unsigned, unsigned> listed, loaded;
  for (const std::string& line : split_lines(listing)) {
    if (line.find("  ") != 4) continue;
    unsigned address = std::stoul(line, nullptr, 16);
    for (size_t at = 6; at < line.size() && line[at] != ' '; at += 3)
      listed[address++] = std::stoul(line.substr(at, 2), nullptr, 16);
  }
  for (const auto& [first, bytes] : read_xex_segments(read_file("a.xex"), "a.xex")) {
    for (size_t i = 0; first != kRunAddress && i < bytes.size(); ++i) loaded[first + i] = bytes[i];
  }
  EXPECT_EQ(listed, loaded);
}

}  // namespace
}  // namespace xcc
