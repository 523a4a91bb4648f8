// Links machine code, and judges the image by its addresses and by running it.
#include "compiler/link/linker.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "compiler/link/output/writers.h"
#include "compiler/tests/contains.h"
#include "compiler/tests/machine_text.h"
#include "semantics/support/files.h"
#include "sim/machine/atari.h"

namespace xcc {
namespace {

Image link_text(const std::string& text, const Target& target = builtin_target("atari")) {
  return link(program_of(text), target);
}

int status_of(const Image& image) {
  const sim::Outcome outcome = sim::run_atari(image, {10'000'000});
  EXPECT_EQ(outcome.reason, "");
  return outcome.status;
}

unsigned address_of(const Image& image, std::string_view name) {
  const auto found = std::ranges::find(image.placements, name, &Placement::name);
  return found == image.placements.end() ? 0 : found->address;
}

template <class Error, class Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Linker, StartupOfAnEmptyProgramOnlyCallsAndExits) {
  const Image image =
      link_text("func @main() -> a { | lda #3 | rts | } | func @unused() { | rts | }");
  EXPECT_EQ(write_xex(image), std::string("\xFF\xFF\x00\x20\x09\x20\xD8\x20\x07\x20\x6C\x0A\x00\xA9"
                                          "\x03\x60\xE0\x02\xE1\x02\x00\x20",
                                          22));
  EXPECT_EQ(status_of(image), 3);
  EXPECT_EQ(image.stack_bytes, 2U);
  EXPECT_EQ(image.instruction_count, 5U);
  EXPECT_EQ(image.code_addresses.begin()->second, (std::vector<uint16_t>{0x2007, 0x2009}));
}

TEST(Linker, ClearsExactlyTheZeroedData) {
  for (const int size : {1, 10, 11, 255, 256, 257, 512, 2304, 2305, 9000}) {
    const Image image = link_text(fmt::format(R"(global @zeros size {0} exposed | local @p size 2
      func @main() -> a locals(@p) {{
        lda #<@zeros | sta @p | lda #>@zeros | sta @p+1 | ldy #0 | ldx #0
      loop: | lda (@p),y | beq next | inx
      next: | inc @p | bne test | inc @p+1
      test: | lda @p | cmp #<@zeros+{0}+1 | lda @p+1 | sbc #>@zeros+{0}+1 | bcc loop
        txa | rts
      }})",
                                              size));
    EXPECT_EQ(status_of(image), 1) << size;  // the byte after them
  }
}

constexpr std::string_view kLeaves =
    R"(local @kept size 1 | local @brief size 1 | local @f.t size 1 | local @g.t size 1
  func @f() -> a locals(@f.t) { | lda #1 | sta @f.t | lda @f.t | rts | }
  func @g() -> a locals(@g.t) { | lda #2 | sta @g.t | lda @g.t | rts | }
)";

TEST(Linker, OverlaysOnlyWhatIsNeverAliveTogether) {
  const Image image = link_text(std::string(kLeaves) + R"(func @main() -> a locals(@kept, @brief) {
    lda #9 | sta @kept | sta @brief | lda @brief | jsr @f | jsr @g | lda @kept | rts | })");
  EXPECT_EQ(status_of(image), 9);
  EXPECT_EQ(address_of(image, "f.t"), address_of(image, "g.t"));
  EXPECT_EQ(address_of(image, "f.t"), address_of(image, "brief"));
}

TEST(Linker, FollowsEveryKindOfCall) {
  for (const char* via : {"jmp @f", "inline_asm 0 | rts", "jmp (@vector)"}) {
    const Image image = link_text(std::string(kLeaves) + fmt::format(R"(
      global @vector size 2 pointer 0 @f | assembly {{ | jsr @f | }}
      func @via() {{ | {} | }}
      func @main() -> a locals(@kept) {{ | lda #9 | sta @kept | jsr @via | lda @kept | rts | }})",
                                                                     via));
    EXPECT_EQ(status_of(image), 9) << via;
  }
}

TEST(Linker, KeepsAResultApartFromTheNextArguments) {
  EXPECT_EQ(status_of(link_text(R"(local @out size 2 | local @in size 2
    func @give() -> @out:2 locals(@out) { | lda #1 | sta @out | lda #5 | sta @out+1 | rts | }
    func @take(@in:2) -> a locals(@in) { | lda @in | rts | }
    func @main() -> a { | jsr @give | lda @out | sta @in+1 | lda @out+1 | sta @in | jmp @take | })")),
            5);
}

TEST(Linker, GivesPageZeroToTheHottestAndCopiesOtherPointers) {
  const Image image =
      link_text(R"(global @cell size 1 exposed data [4] | global @hot size 2 pointer 0 @cell
    global @cold size 2 pointer 0 @cell
    func @main() -> a {
      ldy #0 | clc | lda (@cold),y | adc (@cold),y | ldx #0 | sta (@cold,x) | bne wrong
      adc (@hot),y [frequency 100]
    wrong: | rts | })",
                atari_with("last = 0x00FF", "last = 0x0083"));
  EXPECT_EQ(status_of(image), 16);
  EXPECT_LT(address_of(image, "hot"), 0x100U);
  EXPECT_GT(address_of(image, "cold"), 0x100U);
  EXPECT_EQ(image.stack_bytes, 4U);
}

TEST(Linker, NeverLetsAnIndexWrapInPageZero) {
  const Image image =
      link_text("func @main() -> a { | lda #6 | sta $0100 | ldx #1 | lda $FF,x | rts | }");
  EXPECT_EQ(status_of(image), 6);
}

TEST(Linker, KeepsHotTablesLoopsAndVectorsOffPageBorders) {
  for (int padding = 220; padding < 260; ++padding) {
    const Image image = link_text(fmt::format(R"(global @table size 200 constant data [1]
      global @vector size 2 pointer 0 @done
      func @main() {{ | {} jmp @work | }}
      func @work() {{ | ldx #200 | loop: [frequency 200] | lda @table-1,x | dex | bne loop | jmp (@vector) | }}
      func @done() {{ | rts | }})",
                                              repeated("nop |", padding)));
    const unsigned table = address_of(image, "table"), work = address_of(image, "work");
    EXPECT_EQ((table - 1) / 256, (table + 199) / 256) << padding;
    EXPECT_EQ((work + 2) / 256, (work + 8) / 256) << padding;
    EXPECT_NE(address_of(image, "vector") % 256, 255U) << padding;
  }
}

TEST(Linker, KeepsDummyReadsOffDevices) {
  const Image image = link_text(
      "global @table size 200 data [1] | func @main() { | ldx #9 | sta @table,x | rts | }",
      atari_with("first = 0x2000, last = 0xBC1E", "first = 0xD800, last = 0xDFFF"));
  EXPECT_EQ(address_of(image, "table"), 0xD900U);
}

TEST(Linker, LeavesAByteBeforeADeviceAndAtTheTop) {
  for (const char* range : {"first = 0xCFF8, last = 0xCFFF", "first = 0xFFF8, last = 0xFFFF"}) {
    const Target target = atari_with("first = 0x2000, last = 0xBC1E", range);
    const auto link_eight_bytes = [&] { link_text("func @main() -> a { | rts | }", target); };
    EXPECT_CONTAINS(message_of<DoesNotFit>(link_eight_bytes), "overflows by 1 byte;");
  }
}

std::string far_program() {
  return fmt::format(
      R"(global @"odd name" size 5 data [1, 2] pointer 3 @main-1 | global @count size 1
    assembly {{ | ldy #2 | again: | inc @count | lda a:$10 | dey | bne again | }}
    func @main() -> a {{
      table(wrong, right) | ldx #1 | lda @"odd name"-1,x | bne far | {} wrong: | brk
    far: | jump_table 0
    right: | inline_asm 0 | inline_asm 0 | lda #>@count+256 | lda @count [volatile] | rts
    }})",
      repeated("nop |", 127));
}

TEST(Linker, ExpandsFarBranchesTablesAndAssembly) {
  const Image image = link_text(far_program());
  EXPECT_EQ(status_of(image), 4);
  EXPECT_EQ(image.volatile_instructions.size(), 1U);
}

TEST(Linker, Ca65GivesTheSameFile) {
  const Target target = builtin_target("atari");
  const mir::Program program = program_of(far_program());
  const std::string base = testing::TempDir() + "xcc-ca65";
  write_file(base + ".s", write_assembly(program, target));
  ASSERT_EQ(
      std::system(
          fmt::format("ca65 {0}.s && ld65 -t none -S 0 -D __STACKSTART__=0x10000 {0}.o -o {0}.xex",
                      base)
              .c_str()),
      0);
  EXPECT_EQ(read_file(base + ".xex"), write_image(link(program, target)));
}

TEST(Linker, SaysWhatDoesNotFit) {
  const auto failure = [](const std::string& text) {
    return message_of<DoesNotFit>([&] { link_text(text); });
  };
  const std::string big =
      failure("global @big size 40000 data [1] | func @main() { | lda @big | rts | }");
  EXPECT_CONTAINS(big, "region 'main' ($2000-$BC1E) overflows by 46 bytes");
  EXPECT_CONTAINS(big, "40000  big");
  EXPECT_CONTAINS(failure("global @z size 130 zero_page | func @main() { | lda @z | rts | }"),
                  "region 'zero_page' ($0080-$00FF) overflows by 4 bytes");
  EXPECT_CONTAINS(
      failure(repeated("func @f{}() {{ | jsr @f{} | rts | }} |", 120) +
              "func @f120() { | rts | } | func @main() { | pha | jmp @f0 | }"),
      "need 243 bytes of the hardware stack, which has 224; the deepest are main -> f0");
}

TEST(Linker, RefusesWhatIsUndefinedOrOutOfReach) {
  const auto failure = [](const std::string& text) {
    return message_of<InputError>([&] { link_text(text); });
  };
  EXPECT_CONTAINS(failure("function @f undefined | func @main() { | jmp @f | }"),
                  "'f' is used but never defined");
  EXPECT_CONTAINS(failure("assembly { | bne far |" + repeated("nop |", 128) +
                          "far: | } | func @main() { | inline_asm 0 | rts | }"),
                  "a 'bne' goes 128 bytes");
}

TEST(Linker, AFilesNameStaysAComment) {
  mir::Program program = program_of("func @main() { | rts | }");
  program.files = {"a\nbrk"};
  program.functions.at(program.entry).code[0].line = {0, 7};
  EXPECT_CONTAINS(write_assembly(program, builtin_target("atari")), "; a?brk:7\n");
}

TEST(Linker, MapsLeaveTheStackOfRecursionOpen) {
  const Target target = builtin_target("atari");
  const mir::Program program =
      program_of("func @main() recursive { | bcc done | jsr @main | done: | rts | }");
  EXPECT_CONTAINS(write_json_map(program, target), "\"stack_bytes\": null");
  EXPECT_CONTAINS(write_text_map(program, target), "    6  function  main\n");
}

TEST(Linker, TheTextMapSumsUpTemporariesAndTheStack) {
  const std::string map = write_text_map(program_of(R"(
    local @"main$0" size 1 | local @"main$1" size 2 | local @main.own.copy7.copy12 size 1
    func @leaf() { | rts | }
    func @main() -> a locals(@"main$0", @"main$1", @main.own.copy7.copy12) {
      sta @"main$0" | sta @"main$1" | lda @"main$0" | adc @"main$1" | sta @main.own.copy7.copy12
      jsr @leaf | rts | })"),
                                         builtin_target("atari"));
  for (const char* part : {"3  local     main: 2 temporaries\n", "local     main.own\n",
                           "at most 4 bytes\nDeepest calls: main -> leaf\n"})
    EXPECT_CONTAINS(map, part);
}

TEST(Target, ChoicesCanBeInAnyCase) {
  EXPECT_TRUE(atari_with("\"io\"", "\"IO\"").touches_io(0xD000, 0xD000));
}

TEST(Target, MistakesHaveTheirPlace) {
  constexpr std::string_view kCases[][3] = {
      {"\"xex\"", "\"elf\"", "t.toml:3:10: error: expected one of: xex"},
      {"stack_bytes", "stack", "t.toml:5:1: error: unknown key 'stack'"},
      {"0x000A", "0x00FF", "t.toml:4:15: error: a jump vector cannot cross a page"},
      {"0xBC1E", "0xD000", "error: region 'main' overlaps region 'hardware'"},
      {"0xBC1E", "0x1000", "t.toml:9:8: error: region 'main' ends before it starts"},
      {"0xBC1E", "-1", "t.toml:9:47: error: expected a number from 0 to 65535"},
      {"data = \"main\"", "data = \"hardware\"", "t.toml:17:8: error: this section needs RAM"},
      {"code = \"main\"", "code = \"rom\"", "t.toml:15:8: error: there is no region 'rom'"},
      {"frames = \"main\"", "", "t.toml:13:1: error: the key 'frames' is missing"},
      {"first = 0x0080", "first = 0",
       "t.toml:14:13: error: region 'zero_page' holds the exit vector"},
      {"first = 0x2000, last = 0xBC1E", "first = 0x0200, last = 0x05FF",
       "error: region 'main' holds the loader's vectors"},
      {"[sections]", "[sections", "t.toml:13:"},
  };
  for (const auto& test : kCases) {
    EXPECT_CONTAINS(message_of<InputError>([&] { atari_with(test[0], test[1]); }), test[2]);
  }
  constexpr std::string_view kOthers[][4] = {
      {"rom", "last = 0xFFFF", "last = 0xFFF0",
       "t.toml:7:1: error: one ROM region must hold the vectors"},
      {"rom", "\"io\", first = 0x4000, last = 0x7FFF", "\"rom\", first = 0x4000, last = 0x4FFF",
       "t.toml:11:7: error: this format needs the ROM in one piece"},
      {"rom", "code = \"rom\"", "code = \"ram\"", "t.toml:15:8: error: this section needs ROM"},
      {"rom", "0xD7F0", "0x0300", "t.toml:5:11: error: the console's port lies in region 'ram'"},
      {"rom", "console", "exit_vector", "the format 'binary' takes no 'exit_vector'"},
      {"rom", "nmi =", "reset =", "t.toml:22:1: error: unknown key 'reset'"},
      {"nes", "first = 0x8000", "first = 0x9000", "starts at 0x8000 or 0xC000"},
      {"nes", "last = 0xFFFF", "last = 0xFFFF, slow = 1", "expected true or false"},
      {"c64", "0x008F", "0x00FF", "region 'zero_page' holds the KERNAL's variables"},
      {"c64", "0x0801", "0x1000", "that starts at 0x0801"},
  };
  for (const auto& test : kOthers) {
    EXPECT_CONTAINS(message_of<InputError>([&] { target_with(test[0], test[1], test[2]); }),
                    test[3]);
  }
  EXPECT_CONTAINS(message_of<UsageError>([] { builtin_target("zx"); }), "the targets are: atari");
}

}  // namespace
}  // namespace xcc
