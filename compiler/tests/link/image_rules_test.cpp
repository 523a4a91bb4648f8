// For each rule of the image check: a link that keeps it is proved, and one that breaks it is not.
#include "compiler/tests/link/linked.h"

namespace xcc {
namespace {

auto adding_device(uint32_t first, uint32_t last) {
  return [=](Linked& linked) {
    linked.target.regions.push_back({"device", Region::Kind::io, first, last});
  };
}

std::string main_with(std::string_view body, std::string_view declarations = "") {
  return fmt::format("{} | func @main() -> a {{ | {} | rts | }}", declarations, body);
}

TEST(ImagePlacement, ObjectsLieApartInTheProgramsMemory) {
  const Linked linked(
      main_with("lda @g,x | lda @h,x | lda @z",
                "global @g size 300 data [1] | global @h size 300 | global @z size 2 zero_page"));
  const std::pair<uint16_t, std::string_view> kMoves[] = {
      {0x0000, "placement: 'h' may not lie at $0000"},
      {0x0100, "may not lie at $0100"},
      {0xBC00, "may not lie at $BC1F"},
      {0xD000, "may not lie at $D000"}};
  for (const auto& move : kMoves)
    expect_refused(linked, move.second, [&](Linked& l) { l.address("h") = move.first; });
  expect_refused(linked, "with a global", [](Linked& l) { l.address("h") = l.address("g") + 299; });
  expect_refused(linked, "'z' must lie in page zero", [](Linked& l) { l.address("z") = 0xFF; });
  expect_refused(linked, "has no address", [](Linked& l) { l.image.placements.clear(); });
  expect_refused(linked, "may not lie at",
                 [](Linked& l) { l.target.regions[2].kind = Region::Kind::rom; });
  expect_refused(linked, "with system data",
                 [](Linked& l) { l.target.exit_vector = l.address("h"); });
  for (const uint16_t address : {0, 0x100, 0xFFFF - 299, 0xFFF0}) {
    expect_refused(linked, "placement: 'h' may not lie", [&](Linked& l) {
      l.target.regions = {{"all", Region::Kind::ram, 0, 0xFFFF}};
      l.address("h") = address;
    });
  }
}

TEST(ImagePlacement, NothingWritableCoversCode) {
  expect_refused(Linked("local @t size 1 | func @main() -> @t locals(@t) { | rts | }"),
                 "'code' shares", [](Linked& l) { l.address("t") = l.address("main"); });
}

TEST(ImagePlacement, PointersToFunctionsDiffer) {
  expect_refused(
      Linked(main_with("lda #<@f | lda #<@g", "func @f() { | rts | } | func @g() { | rts | }")),
      "has the address of another function", [](Linked& l) { l.address("g") = l.address("f"); });
}

TEST(ImagePlacement, TheFileOnlyLoadsAndStartsTheProgram) {
  const Linked linked(main_with("nop"));
  const auto loading = [](uint16_t address) {
    return [=](Linked& l) { l.image.segments.push_back({address, {0}}); };
  };
  expect_refused(linked, "runs code while it loads", loading(kInitAddress + 1));
  expect_refused(linked, "the file loads $D000", loading(0xD000));
  expect_refused(linked, "encoding: instruction 0 of 'main'", loading(0x2007));
  const std::string file = write_xex(linked.image);
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_NE(linked.verdict_on(file.substr(0, size)), "proved");
}

TEST(ImagePlacement, AMalformedProgramIsRefused) {
  const Linked linked(
      main_with("here: | lda @g | bne here", "global @g size 2 pointer 0 @g | local @t size 1"));
  const auto refused_with = [&](std::string_view reason, const mir::Inst& inst) {
    expect_refused(linked, reason, [&](Linked& l) { l.function("main").code[1] = inst; });
  };
  using Kind = mir::Inst::Kind;
  refused_with("no such asm block", {.kind = Kind::inline_asm});
  refused_with("no such jump table", {.kind = Kind::jump_table});
  refused_with("no such symbol", {.operand = {.symbol = SymbolId(99)}});
  refused_with("placed twice", {.kind = Kind::label, .operand = {.label = mir::LabelId(0)}});
  refused_with("leads to no label", {.operand = {.label = mir::LabelId(9)}});
  refused_with("it is no branch",
               {.mode = mir::Mode::relative, .operand = {.label = mir::LabelId(0)}});
  const auto global = [](Linked& l) -> auto& { return l.program.symbols[l.id("g")]; };
  expect_refused(linked, "no definition", [&](Linked& l) { global(l).is_defined = false; });
  expect_refused(linked, "no room for a pointer", [&](Linked& l) { global(l).size = 1; });
  expect_refused(linked, "nothing that lasts",
                 [&](Linked& l) { global(l).relocations[0].target = l.id("t"); });
  expect_refused(linked, "no entry function", [](Linked& l) { l.program.entry = {}; });
  expect_refused(linked, "in a flag",
                 [](Linked& l) { l.function("main").contract.outputs[0].reg = mir::Register::c; });
}

TEST(ImageEncoding, OperandsAreExact) {
  const Linked linked(
      main_with("ldx #>@g+256 | loop: | lda @g+1,x | bne loop", "global @g size 300 data [1]"));
  expect_refused(linked, "what this 'ldx' does", [](Linked& l) {
    l.function("main").code[0].operand.part = mir::Operand::Part::low;
  });
  expect_refused(linked, "what this 'lda' does",
                 [](Linked& l) { ++l.function("main").code[2].operand.offset; });
  expect_refused(linked, "what this 'lda' does", patching({0xBD}, {0xB9}));
  expect_refused(linked, "encoding: instruction 3", patching({0xD0, 0xFB}, {0xD0, 0xF9}));
  expect_refused(linked, "encoding: instruction 3", patching({0xD0, 0xFB}, {0xF0, 0xFB}));
  expect_refused(Linked(main_with("nop")), "what this 'nop' does", patching({0xEA}, {0x1A}));
}

TEST(ImageEncoding, TheWitnessCannotSkipOrMoveCode) {
  const Linked linked(main_with("nop | here: | nop | nop"));
  const auto addresses = [](Linked& l) -> auto& { return l.image.code_addresses.at(l.id("main")); };
  expect_refused(linked, "the code before it leads", [&](Linked& l) { ++addresses(l)[1]; });
  expect_refused(linked, "the code before it leads", [&](Linked& l) { ++addresses(l)[2]; });
  expect_refused(linked, "does not say where", [&](Linked& l) { addresses(l).pop_back(); });
  expect_refused(linked, "the code before it leads", [&](Linked& l) { ++l.address("main"); });
}

TEST(ImageEncoding, NothingWrapsInItsPage) {
  const auto spelling = [](mir::Inst inst) {
    return [=](Linked& l) { l.function("main").code[0] = inst; };
  };
  const Linked indexed(main_with("lda @z+1,x", "global @z size 2 zero_page"));
  expect_refused(
      indexed, "what this 'lda' does",
      spelling({.op = mir::Op::lda, .mode = mir::Mode::absolute_x, .operand = {.offset = 0xFD}}));
  for (const auto& [op, mode, code] :
       {std::tuple{mir::Op::lda, mir::Mode::indirect_y, "lda ($FE),y"},
        std::tuple{mir::Op::jmp, mir::Mode::indirect, "jmp ($00FE)"}}) {
    const mir::Inst moved{.op = op, .mode = mode, .operand = {.offset = 0xFF}};
    expect_refused(Linked(main_with(code)), "with the operand $FF, does not do",
                   [&](Linked& l) { spelling(moved)(l.patch({0xFE}, {0xFF})); });
  }
}

TEST(ImageEncoding, AssemblyIsUnchanged) {
  const Linked linked(main_with(
      "inline_asm 0", "assembly { | sed | again: | lda a:$10 | lda z:$F0,x | bne again | cld | }"));
  expect_refused(linked, "what this 'sed' does", patching({0xF8}, {0xEA}));
  expect_refused(linked, "what this 'bne' does", patching({0xD0, 0xF9}, {0xD0, 0xF8}));
  expect_refused(linked, "what this 'lda' does",
                 [](Linked& l) { l.program.asm_blocks[0].code[3].mode = mir::Mode::absolute_x; });
  expect_refused(linked, "leads to no label", [](Linked& l) {
    l.program.asm_blocks[0].code[4].operand.label = mir::LabelId(9);
  });
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "only assembly may",
                      Linked(main_with("sed")).verdict());
}

TEST(ImageEncoding, ExpansionsDoWhatTheyStandFor) {
  const Linked far(main_with("bcc far |" + repeated("nop |", 128) + "far: | nop"));
  expect_refused(far, "encoding: instruction 0", patching({0xB0, 0x03}, {0x90, 0x03}));
  expect_refused(far, "the code before it leads", patching({0xB0, 0x03}, {0xB0, 0x04}));
  expect_refused(far, "the code before it leads", patching({0xB0, 0x03}, {0xB0, 0xFE}));
  expect_refused(far, "does not arrive", patching({0xB0, 0x03, 0x4C}, {0xB0, 0x03, 0x90, 0xFE}));
  expect_refused(far, "depends on a value that is not known", patching({0xB0, 0x03}, {0xF0, 0x03}));

  const Linked table(main_with("table(one, two) | jump_table 0 | one: | nop | two:"));
  expect_refused(table, "encoding: instruction 0",
                 [](Linked& l) { std::ranges::reverse(l.function("main").jump_tables[0]); });

  const Linked copy(main_with("sta (@p),y | adc (@p),y | lda (@p),y", "global @p size 2"),
                    atari_with("last = 0x00FF", "last = 0x0081"));
  expect_refused(copy, "not safe from interrupts", patching({0x68, 0x28}, {0x28, 0x68}));
  expect_refused(copy, "changes a register", patching({0x68, 0x71}, {0xEA, 0x71}));
  expect_refused(copy, "makes another access", patching({0x71, 0x80}, {0xF1, 0x80}));
  expect_refused(copy, "uses another pointer", patching({0x85, 0x81}, {0x86, 0x81}));
  expect_refused(copy, "'scratch space' may not lie", patching({0x85, 0x81}, {0x85, 0x82}));
  expect_refused(copy, "stack: 'main' needs 4 bytes", [](Linked& l) { l.target.stack_bytes = 3; });
}

TEST(ImageEncoding, AnIndexedPointerIsCopiedOnlyIfItIsAlone) {
  const Linked copy(main_with("sta (@p,x)", "global @p size 2"),
                    atari_with("last = 0x00FF", "last = 0x0081"));
  expect_refused(copy, "what this 'sta' does",
                 [](Linked& l) { l.program.symbols[l.id("p")].size = 4; });
  expect_refused(copy, "encoding: instruction 0", patching({0x81, 0x80}, {0x91, 0x80}));
}

TEST(ImageBus, NoDummyAccessReachesADevice) {
  const std::string object = "global @g size 300 exposed data [1] | global @p size 2 zero_page";
  for (const char* code : {"lda @g-255,x", "sta (@p),y | lda @g", "lda (@p),y [into @g] | lda @g"})
    expect_refused(Linked(main_with(code, object)), "bus: the", adding_device(0x1F00, 0x1FFF));
  expect_refused(Linked(main_with("lda @p-9,x", object)), "bus: the",
                 adding_device(0x10, 0x7F + 0x80));
  for (const char* code : {"inc $D020", "sta $D000,x", "lda $D7F0,y", "inc $CFF0,x"})
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "bus: the", Linked(main_with(code)).verdict());
  for (const char* code : {"sta $D020", "lda $D000,x", "sta $CFF0,x", "inline_asm 0"})
    EXPECT_EQ(Linked(main_with(code, "assembly { | inc $D020 | }")).verdict(), "proved");
  expect_refused(Linked(main_with("nop")), "the stack's page", adding_device(0x1F0, 0x1F0));
  expect_refused(Linked(main_with("lda @g,x", "global @g size 20")), "startup: a dummy access",
                 [](Linked& l) { l.patch({0x9D}, {0x9D, 0x00, 0xD0}); });
  expect_refused(Linked(main_with("nop")), "bus: the 'rts'", adding_device(0x2009, 0x2009));
}

// Each program is right as linked. `may_share` says whether it stays so with @a and @b together.
TEST(ImageOverlay, LocalsShareOnlyWhereNoRunCanTell) {
  const std::string f = "func @f() locals(@b) { | sta @b | rts | } |";
  const auto with = [](std::string_view locals, std::string_view body) {
    return fmt::format("func @main() locals({}) {{ | {} | rts | }}", locals, body);
  };
  const std::string passing =
      "func @f() -> @a locals(@a) { | sta @a | rts | } | func @g(@b) locals(@b) { | lda @b | rts | "
      "} |";
  const std::pair<bool, std::string> kCases[] = {
      {true, with("@a, @b", "sta @a | lda @a | sta @b | lda @b")},
      {false, with("@a, @b", "sta @a | sta @b | lda @a")},
      {false, with("@a, @b", "sta @a | loop: | lda @a | sta @b | lda @b | bne loop")},
      {false, with("@a, @b", "table(l) | sta @a | sta @b | jump_table 0 | l: | inc @a")},
      {false, with("@a, @b", "sta @a+1 | sta @b+1 | lda (@a),y")},
      {false, with("@a, @b", "sta @a,x | sta @b")},
      {false, with("@a, @b", "lda #<@a | lda #<@b")},
      {false, "assembly { | sta @a | } |" + with("@a, @b", "inline_asm 0 | sta @b")},
      {true, f + with("@a", "sta @a | lda @a | jsr @f | sta @a | lda @a")},
      {false, f + with("@a", "sta @a | jsr @f | lda @a")},
      {false, f + with("@a", "lda #<@a | jmp @f")},
      {false, f + "func @g() { | jmp @f | } |" + with("@a", "sta @a | jsr @g | lda @a")},
      {false, f + "assembly { | jsr @f | } |" + with("@a", "sta @a | inline_asm 0 | lda @a")},
      {false, f + "global @v size 2 pointer 0 @f | func @g() { | jmp (@v) | } |" +
                  with("@a", "sta @a | jsr @g | lda @a")},
      {true, passing + with("", "jsr @f | lda @a | sta @b | jsr @g")},
      {false, passing + with("", "jsr @f | sta @b | lda @a | jsr @g")},
      {false, "func @g(@a) locals(@a) { | rts | } |" + with("@b", "sta @a | sta @b | jsr @g")},
      {false, "func @main() -> @a locals(@a, @b) { | sta @a | sta @b | rts | }"},
  };
  for (const auto& [may_share, text] : kCases) {
    SCOPED_TRACE(text);
    Linked linked("local @a size 2 | local @b size 2 |" + text);
    EXPECT_EQ(linked.verdict(), "proved");
    EXPECT_PRED_FORMAT2(testing::IsSubstring,
                        may_share ? "proved" : "overlay: ", linked.share().verdict());
  }
}

TEST(ImageOverlay, OnlyItsOwnerPointsToALocal) {
  expect_refused(Linked("local @a size 1 | func @main() locals(@a) { | lda #<@a | rts | }"),
                 "not its own", [](Linked& l) { l.function("main").locals.clear(); });
}

TEST(ImageOverlay, TheRuntimeKeepsOthersLocalsAcrossCalls) {
  Linked linked(R"(local @a size 1 | local @b size 1
    func @f() locals(@b) { | sta @b | rts | } | func @g(@a) locals(@a) { | rts | }
    func @main() { | sta @a | jsr @f | jmp @g | })");
  expect_refused(linked.share(), "overlay: 'a' is alive",
                 [](Linked& l) { l.function("main").is_runtime = true; });
}

TEST(ImageOverlay, AFrameDoesNotOutliveReentry) {
  const auto verdict = [](std::string_view body) {
    Linked linked(
        fmt::format("local @a size 1 | func @leaf() {{ | rts | }} | func @main() locals(@a) "
                    "recursive {{ | {} | rts | }}",
                    body));
    linked.function("main").stack_floor = 64;
    return linked.verdict();
  };
  EXPECT_EQ(verdict("sta @a | jsr @leaf | lda @a | jsr @main"), "proved");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "overlay: 'a' is alive",
                      verdict("sta @a | jsr @main | lda @a"));
}

TEST(ImageStartup, GlobalsStartAsDeclared) {
  for (const int size : {11, 255, 256, 257, 2304, 2305, 9000}) {
    const Linked linked(main_with("lda @zeros,x", fmt::format("global @zeros size {}", size)));
    expect_refused(linked, fmt::format("startup: byte {} of 'zeros'", size),
                   [](Linked& l) { ++l.program.symbols[l.id("zeros")].size; });
  }
  const Linked linked(
      main_with("lda @g | lda @zeros,x",
                "global @zeros size 200 | global @g size 3 data [77] pointer 1 @main+1"));
  expect_refused(linked, "byte 0 of 'g'", patching({77}, {78}));
  expect_refused(linked, "byte 1 of 'g'",
                 [](Linked& l) { ++l.program.symbols[l.id("g")].relocations[0].addend; });
  expect_refused(linked, "of 'zeros'", patching({0xA9, 0x00}, {0xA9, 0x01}));
  expect_refused(linked, "of 'zeros'", patching({0xA9, 0x00}, {0xA0, 0x00}));
  expect_refused(linked, "with code", patching({0x9D}, {0x9D, 0x00, 0x20}));
}

TEST(ImageStartup, NothingIsClearedInRom) {
  expect_refused(Linked(main_with("lda @g,x", "global @g size 20")), "writes to the ROM",
                 [](Linked& l) {
                   l.program.symbols[l.id("g")].is_constant = true;
                   l.target.regions[2].kind = Region::Kind::rom;
                 });
}

TEST(ImageStartup, MainIsCalledAndItsStatusDelivered) {
  const Linked linked("func @main(x) -> y { | rts | }");
  expect_refused(linked, "the decimal flag", patching({0xD8}, {0xEA}));
  expect_refused(linked, "the decimal flag", [](Linked& l) { ++l.image.start; });
  expect_refused(linked, "an argument", patching({0xAA}, {0xA8}));
  expect_refused(linked, "should be a 'jsr'", patching({0x20}, {0x20, 0x00}));
  expect_refused(linked, "does not reach the exit", patching({0x98}, {0x8A}));
  expect_refused(linked, "should be a 'jmp'", patching({0x6C, 0x0A}, {0x6C, 0x0C}));
  expect_refused(linked, "is undocumented", patching({0xAA}, {0x1A}));
  expect_refused(linked, "has no code at $3000", [](Linked& l) { l.image.start = 0x3000; });
  expect_refused(linked, "crosses a page", [](Linked& l) { l.target.exit_vector = 0x3FF; });
  expect_refused(linked, "writes to memory", patching({0x98}, {0x85}));
  expect_refused(linked, "does not end", patching({0xD8}, {0x4C, 0x00, 0x20}));
}

TEST(ImagePlacement, TheSourcesRequestsAreMet) {
  const Linked linked(
      main_with("lda @g,x", R"(global @g size 9 data [1] | global @fixed size 2 at 0x3000
    global @grouped size 1 data [77] section "data" | global @name size 4 undefined at 0x4000
    global @port size 1 at 0xD01A)"));
  expect_refused(linked, "'fixed' must lie at $3000", [](Linked& l) { ++l.address("fixed"); });
  expect_refused(linked, "'grouped' must lie in region 'main'",
                 [](Linked& l) { l.address("grouped") = 0x600; });
  expect_refused(linked, "byte 0 of 'grouped'", patching({77}, {78}));
  expect_refused(linked, "'name' covers $4003", [](Linked& l) { l.address("g") = 0x4003; });
  expect_refused(linked, "'port' may not lie at",
                 [](Linked& l) { l.program.symbols[l.id("port")].data = {1}; });
}

TEST(ImageStartup, RomsCopyTheirDataAndSetTheirVectors) {
  for (const char* name : {"rom", "nes"}) {
    const Linked linked(main_with("lda @g,x | lda @table,x",
                                  "global @g size 300 data [77] |"
                                  "global @table size 9 constant declared_const data [88]"),
                        builtin_target(name));
    const auto moving_vector = [](size_t offset) {
      return [=](Linked& l) { l.image.segments.back().bytes.end()[offset - 8] -= 1; };
    };
    expect_refused(linked, "byte 0 of 'g'", patching({77, 0}, {78}));
    expect_refused(linked, "byte 0 of 'table'", patching({88, 0}, {89}));
    expect_refused(linked, "of 'table'", patching({0xA2, 9}, {0xA2, 8}));
    expect_refused(linked, "nothing sets S", patching({0x9A}, {0xEA}));
    expect_refused(linked, "does not lead to an endless loop", moving_vector(0));
    expect_refused(linked, "$FFFA does not lead to an RTI", moving_vector(2));
    expect_refused(linked, "$FFFE does not lead to an RTI", moving_vector(6));
    expect_refused(linked, "the file loads $8000",
                   [](Linked& l) { ++l.target.regions.back().first; });
  }
}

TEST(ImageStartup, TheNesWaitsOnlyForFramesAndHoldsItsTiles) {
  const Linked linked(
      main_with("lda $10", R"(global @tiles size 2 constant data [1, 2] section "chr")"),
      builtin_target("nes"));
  expect_refused(linked, "a branch depends on", patching({0x10, 0xFB}, {0x30}));
  expect_refused(linked, "must lie in the CHR ROM", [](Linked& l) { l.image.chr[1] = 3; });
  expect_refused(linked, "must lie in the CHR ROM",
                 [](Linked& l) { l.function("main").code[0].operand.symbol = l.id("tiles"); });
}

TEST(ImageStartup, TheC64GivesBasicAllThatItBorrowed) {
  const Linked linked(repeated("func @f{}() {{ | jsr @f{} | rts | }} |", 40) +
                          "func @f40() { | rts | } |" +
                          main_with("jsr @f0 | lda @z", "global @z size 1 zero_page"),
                      builtin_target("c64"));
  expect_refused(linked, "does more than start", patching({0x0B, 0x08}, {0x0C}));
  expect_refused(linked, "BASIC's ROM may hide", patching({0xA9, 0x36}, {0xA9, 0x37}));
  expect_refused(linked, "does not get $008F back", patching({0x95, 0x01}, {0xEA, 0xEA}));
  expect_refused(linked, "does not get $0100 back",
                 patching({0xBD, 0x00, 0x01}, {0xBD, 0x00, 0x00}));
  expect_refused(linked, "does not get $0001 back", patching({0x85, 0x01, 0x98}, {0xEA, 0xEA}));
  expect_refused(linked, "does not reach the exit", patching({0x98, 0x60}, {0x8A}));
  expect_refused(linked, "the stack pointer depends", patching({0xBA}, {0xEA}));
}

TEST(ImageAssemblyFiles, SegmentsKeepTheirAlignmentTheirBytesAndTheirStack) {
  const Linked linked(
      main_with("jsr @file",
                "global @z size 2 exposed | global @file size 5 exposed data [0xA5, "
                "0, 0xA9, 0, 0x60] byte 1 @z high 3 @file assembled code align 64"));
  expect_refused(linked, "'file' is not aligned", [](Linked& l) { ++l.address("file"); });
  expect_refused(linked, "no room for a pointer",
                 [](Linked& l) { l.program.symbols[l.id("file")].relocations[0].addend = 256; });
  expect_refused(linked, "byte 3 of 'file'", patching({0xA9, 0x20, 0x60}, {0xA9, 0x40, 0x60}));
  expect_refused(linked, "needs 36 bytes of stack", [](Linked& l) { l.target.stack_bytes = 35; });
  EXPECT_EQ(linked.image.stack_bytes, 36);
}

TEST(ImageStack, ChainsOfCallsFit) {
  const Linked linked(repeated("func @f{}() {{ | jsr @f{} | rts | }} |", 40) +
                      "func @f40() { | rts | }" + main_with("pha | jsr @f0 | pla"));
  expect_refused(linked, "needs 85 bytes of stack, and is sure of only 84",
                 [](Linked& l) { l.target.stack_bytes = 84; });
  expect_refused(linked, "sure of only 64", patching({0x9A}, {0xEA}));
  expect_refused(linked, "sure of only 33", patching({0xA2, 0xFF}, {0xA2, 0x40}));
  expect_refused(linked, "the stack pointer depends", patching({0xA2, 0xFF}, {0xA0, 0xFF}));
}

TEST(ImageStack, RecursionStopsAtAFloorThatLeavesRoom) {
  Linked linked(
      "func @leaf() { | pha | pla | rts | } | func @main() recursive { | jsr @leaf | jsr @main | "
      "rts | }");
  linked.function("main").stack_floor = 35;  // 32 bytes are the system's
  expect_refused(linked, "needs 4 bytes of stack, and is sure of only 3",
                 [](Linked& l) { --l.function("main").stack_floor; });
  expect_refused(linked, "with no check of the stack",
                 [](Linked& l) { l.function("main").stack_floor = 0; });
}

TEST(ImageStack, PushesAndPullsBalance) {
  for (const char* code :
       {"pha", "pla | pha", "pha | plp", "txs", "loop: | pha | bne loop | pla", "pha | jmp $E456"})
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "stack: the stack is out of balance",
                        Linked(main_with(code)).verdict());
  EXPECT_EQ(Linked(main_with("php | pha | pla | plp")).verdict(), "proved");
}

Linked outlined(const std::string& text, const Target& target = builtin_target("atari")) {
  Options options;
  options.level = Level::Os;
  return Linked(text, target, options);
}

size_t subroutines_in(const Linked& linked) {
  EXPECT_EQ(linked.verdict(), "proved");
  return std::ranges::count_if(linked.image.placements, [](const Placement& placement) {
    return placement.name.starts_with("__xcc_outlined_");
  });
}

// Three runs, with something else after each.
std::string thrice(const std::string& run, const std::string& others = "") {
  return others + "func @main() {|" + repeated(run + "|ldy #{0}|", 3) + "rts|}";
}

constexpr const char* kRun = "lda 0x600|eor #0x55|sta 0x601";

TEST(Outlining, MakesOneSubroutineOfWhatIsEncodedAlike) {
  EXPECT_EQ(subroutines_in(outlined(thrice(kRun))), 1);
  EXPECT_EQ(subroutines_in(outlined(thrice("inc 0x600|bne l{0}|inc 0x601|l{0}:"))), 1);
  EXPECT_EQ(subroutines_in(outlined(
                repeated("local @t{0} size 1|", 3) + "func @main() locals(@t0, @t1, @t2) {|" +
                repeated("sta @t{0}|asl|asl|adc @t{0}|ldy #{0}|", 3) + "rts|}")),
            1);

  EXPECT_EQ(subroutines_in(Linked(thrice(kRun))), 0);
  EXPECT_EQ(subroutines_in(outlined(thrice("lda 0x600|asl"))), 0);
  EXPECT_EQ(subroutines_in(outlined(thrice("lda 0x600|tsx|stx 0x601"))), 0);
  EXPECT_EQ(subroutines_in(outlined(thrice("lda 0x600|pha|stx 0x601|pla"))), 0);
}

TEST(Outlining, EachWayInAndOutIsFollowed) {
  const Linked linked = outlined(thrice(kRun));
  expect_refused(linked, "does not do what", patching({0x49, 0x55}, {0x49, 0x56}));
  expect_refused(linked, "the code before it leads", patching({0x06, 0x60}, {0x06, 0xEA}));
  // A jump leaves no address for the subroutine to return to.
  expect_refused(linked, "the code before it leads", patching({0xA0, 0, 0x20}, {0xA0, 0, 0x4C}));
  expect_refused(linked, "of stack", [](Linked& l) { l.target.stack_bytes = 3; });
}

TEST(Outlining, ASubroutineMayEndInTheCallersReturnOrInACall) {
  const Linked tail =
      outlined("func @main() {|" + repeated(std::string("ldy #{0}|") + kRun + "|", 3) + "rts|}");
  EXPECT_EQ(subroutines_in(tail), 1);
  expect_refused(tail, "may not lie in a shared", patching({0xA0, 2, 0x4C}, {0xA0, 2, 0x20}));

  const Linked call = outlined(thrice("lda 0x600|ldx #7|jsr @f", "func @f() {|rts|}|"));
  EXPECT_EQ(subroutines_in(call), 1);
  expect_refused(call, "does not do what", patching({0xA2, 7, 0x4C}, {0xA2, 7, 0x4C, 0xFF}));
}

TEST(Outlining, ASubroutineNeitherSeesTheStackNorIsJumpedInto) {
  expect_refused(outlined(thrice("lda 0x600|tax|stx 0x601")), "may not lie in a shared",
                 [](Linked& l) {
                   l.patch({0x06, 0xAA}, {0x06, 0xBA});
                   for (mir::Inst& inst : l.function("main").code) {
                     if (inst.op == mir::Op::tax) inst.op = mir::Op::tsx;
                   }
                 });
  // The second run's branch is the very bytes of the first's, but now goes to the first's label.
  expect_refused(
      outlined(thrice("inc 0x600|bne l{0}|inc 0x601|l{0}:")), "jumps into or out of",
      [](Linked& l) { l.function("main").code[6].operand = l.function("main").code[1].operand; });
}

}  // namespace
}  // namespace xcc
