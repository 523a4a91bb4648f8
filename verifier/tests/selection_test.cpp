// An IR function @f against machine code that is wrong in one way, with no witness.
#include "semantics/ir/text.h"
#include "semantics/mir/text.h"
#include "verifier/tests/guards.h"

namespace xcc::verifier {
namespace {

constexpr std::string_view kSymbols =
    "function @f|function @h|function @wide|global @g size 4 exposed|local @t size 2 exposed|"
    "local @u size 2 exposed|";

constexpr std::string_view kIrCallees =
    "assembly \"lda g\"(\"g\")|func @h() {|return|}|func @wide(%x: i8) -> i8 {|return %x|}|";

constexpr std::string_view kMachineCallees =
    "local @own size 2|local @foreign size 1|global @extra size 1|global @__xcc_saved_0 size 257|"
    "global @__xcc_frames size 16|global @__xcc_frame size 2 pointer 0 @__xcc_frames+16|"
    "assembly {|lda @g|}|assembly {|ldx @g|}|"
    "func @h() locals(@foreign) {|iny|inc @foreign|rts|}|func @wide(a) -> a {|rts|}|"
    "func @__xcc_stack_overflow() runtime {|rts|}|func @__xcc_shl_8(a, x) -> a runtime {|rts|}|";

struct Selected {
  Selected(const std::string& source, const std::string& code)
      : module(ir::parse(text("ir", kIrCallees, source), "test.ir")),
        program(mir::parse(text("mir", kMachineCallees, code), "test.mir")) {}

  static std::string text(std::string language, std::string_view callees, const std::string& f) {
    return lines(language.append(" 1|").append(kSymbols).append(callees) + "func @f" + f + "|}");
  }

  SymbolId id(std::string_view name) const { return symbol_named(program.symbols, name); }
  Symbol& symbol(std::string_view name) { return program.symbols[id(name)]; }
  mir::Function& function(std::string_view name) { return program.functions.at(id(name)); }

  ir::Module module;
  mir::Program program;
};

struct Row {
  std::string_view reason;
  std::string source, code;
  void (*edit)(Selected&) = [](Selected&) {};
};

void check(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    SCOPED_TRACE(row.code);
    Selected both(row.source, row.code);
    row.edit(both);
    Verifier verifier(kNoSearch);
    verifier.study(both.module);
    expect_outcome(verifier.check_selection(both.module, both.program, both.id("f"), {}),
                   row.reason);
  }
}

constexpr auto kNothing = "() {|return";
constexpr auto kIdentity = "(%x: i8) -> i8 {|return %x";

TEST(Selection, CodeKeepsToItsOwnMemory) {
  check({
      {kHolds, kNothing, "() locals(@own) {|sta @own|rts"},
      {"not its business", kNothing, "() {|sta @foreign|rts"},
      {"no object", kNothing, "() {|lda @h|rts"},
      {"no right to", kNothing, "() {|sta @extra|rts"},
      {kHolds, kNothing, "() {|tsx|sta @__xcc_saved_0+1,x|rts"},
      {"may be undefined", kNothing, "() {|tsx|sta @__xcc_saved_0+2,x|rts"},
      {"cannot serve", kNothing, "() {|tsx|sta @__xcc_saved_0-1,x|rts",
       [](Selected& s) { s.symbol("__xcc_saved_0").size = 256; }},
      {"may be invalid", kNothing, "() locals(@own) {|sta @own+2|rts"},
      {"may not move S", kNothing, "() {|pha|pla|rts"},
      {"names no symbol", kNothing, "() {|lda @g|rts",
       [](Selected& s) {
         s.function("f").code[0].operand.symbol = SymbolId(s.program.symbols.size());
       }},
  });
}

TEST(Selection, AContractFitsTheSignatureAndIsKept) {
  const auto expose = [](Selected& s) { s.module.symbols[s.id("f")].is_exposed = true; };
  check({
      {kHolds, kIdentity, "(x) -> a {|txa|rts"},
      {"operand 0 of a return", kIdentity, "(x) -> a {|tya|rts"},
      {"does not fit the signature", kIdentity, "(a, x) -> a {|rts"},
      {"does not fit the signature", kIdentity, "(a) -> a, x {|rts"},
      {"impossible place", kIdentity, "(@g) -> a {|lda @g|rts"},
      {"impossible place", kIdentity, "(@foreign) -> @foreign {|rts"},
      {"impossible place", kIdentity, "(@own+2) -> @own+2 locals(@own) {|rts"},
      {kHolds, kIdentity, "(a) -> a {|rts", expose},
      {"a convention of its own", kIdentity, "(x) -> a {|txa|rts", expose},
      {"has no place", "(%x: i32) {|return", "(a, x, y, @own) locals(@own) {|rts", expose},
      {kHolds, kNothing, "() preserves(y) {|inx|rts"},
      {"calling convention", kNothing, "() preserves(y) {|iny|rts"},
      {"calling convention", "() {|call @h()|return", "() preserves(y) {|jsr @h|rts"},
  });
}

TEST(Selection, ACallHandsOverWhatTheSourceDoes) {
  constexpr auto kCall = "(%x: i8) -> i8 {|%r = call i8 @wide(%x)|return %r";
  constexpr auto kRight = "(a) -> a {|jsr @wide|rts";
  constexpr auto kShift = "(%x: i8, %n: i8) -> i8 {|%r = shl i8 %x, %n|return %r";
  constexpr auto kRoutine = "(a, x) -> a {|jsr @__xcc_shl_8|rts";
  check({
      {kHolds, kCall, kRight},
      {"operand 1 of a call", kCall, "(x) -> a {|jsr @wide|rts"},
      {"tail call", kCall, "(a) -> a {|jmp @wide"},
      {"too few bytes", kCall, kRight,
       [](Selected& s) { s.function("wide").contract.inputs = {}; }},
      {"too many bytes", kCall, kRight,
       [](Selected& s) { s.function("wide").contract.inputs.emplace_back(); }},
      {"wrong number of bytes", kCall, kRight,
       [](Selected& s) { s.function("wide").contract.outputs.clear(); }},
      {kHolds, kShift, kRoutine},
      {"does not fit its name", kShift, kRoutine,
       [](Selected& s) { s.function("__xcc_shl_8").contract.outputs.clear(); }},
      {"may be undefined", kNothing, "() {|jsr @__xcc_shl_8|rts"},
  });
}

// A loop with a known count needs no cut, so one path can pass a call twice.
TEST(Selection, EachRunOfACallLeavesOtherScratch) {
  const auto twice = [](const std::string& fetch) {
    return "() -> a locals(@own) {|lda #2|sta @own|again:|jsr @h|" + fetch +
           "|dec @own|beq done|sta @own+1|jmp again|done:|eor @own+1|rts";
  };
  constexpr auto kSource = "() -> i8 {|call @h()|call @h()|return 0";
  const auto give_slot = [](Selected& s) { s.symbol("extra").name = "__xcc_argument_3"; };
  check({
      {kHolds, kSource, twice("lda #7")},
      {"operand 0 of a return", kSource, twice("tya")},
      {"operand 0 of a return", kSource, twice("lda @extra"), give_slot},
  });
}

TEST(Selection, AssemblyIsWhatItsTextSays) {
  constexpr auto kSource = "() {|asm 0(@g)|return";
  constexpr auto kCode = "() {|inline_asm 0|rts";
  check({
      {kHolds, kSource, kCode},
      {"has changed", kSource, "() {|inline_asm 1|rts"},
      {"no address", "() {|asm 0(i8 1)|return", kCode},
      {"no fixed address", "(%p: ptr) {|asm 0(%p)|return", "(a, x) {|inline_asm 0|rts"},
  });
}

// Traps unless there are `size` bytes below the frame pointer, and then runs `body` in the frame.
std::string framed(const std::string& heading, int size, const std::string& body) {
  const std::string n = std::to_string(size);
  return "() " + heading + " recursive {|lda @__xcc_frame|cmp #<@__xcc_frames+" + n +
         "|lda @__xcc_frame+1|sbc #>@__xcc_frames+" + n +
         "|bcs room|jmp @__xcc_stack_overflow|room:|" + body + "|rts";
}

TEST(Selection, FramesHoldTheLocalsApart) {
  // Only a recursive function may trap, so this one has a call that is never made.
  constexpr auto kTwoLocals = "() locals(@t, @u) {|branch i1 0, a, b|a:|call @f()|return|b:|return";
  const std::string right = framed("stacked(@t at 0, @u at 2)", 4, "nop");
  check({
      {kHolds, kTwoLocals, "() locals(@t, @u) {|rts"},
      {"does not hold the function's locals", kTwoLocals, "() locals(@t) {|rts"},
      {kHolds, kTwoLocals, right},
      {"overlap", kTwoLocals, framed("stacked(@t at 0, @u at 1)", 3, "nop")},
      {"overlap", kTwoLocals, framed("stacked(@t at 0, @own at 2, @u at 0)", 2, "nop"),
       [](Selected& s) { s.symbol("own").size = UINT32_MAX - 1; }},
      {"larger than the software stack", kTwoLocals,
       framed("stacked(@t at 0, @u at 20)", 22, "nop")},
      {"no software stack", kTwoLocals, right,
       [](Selected& s) { s.symbol("__xcc_frame").name = "lost"; }},
      {"has no fixed address", kTwoLocals, framed("stacked(@t at 0, @u at 2)", 4, "lda @t")},
      {"calling convention", kTwoLocals, framed("stacked(@t at 0, @u at 2)", 3, "nop")},
      {"calling convention", kTwoLocals,
       framed("stacked(@t at 0, @u at 2)", 4, "inc @__xcc_frame")},
  });
}

TEST(Selection, RecursionTrapsAtItsFloorAndOnlyThere) {
  constexpr auto kSource = "() {|call @f()|return";
  const auto trapping = [](const std::string& heading, const std::string& floor) {
    return "() " + heading + " {|tsx|cpx #" + floor +
           "|bcs room|jmp @__xcc_stack_overflow|room:|jsr @f|rts";
  };
  check({
      {kHolds, kSource, trapping("floor 9 recursive", "9")},
      {"calling convention", kSource, trapping("floor 9 recursive", "8")},
      {"calling convention", kSource, trapping("floor 9 recursive", "10")},
      {"does not say so", kSource, "() {|jsr @f|rts"},
      {"does not say so", kSource, "() recursive {|jsr @f|rts"},
      {"keeps a local at a fixed address", "() locals(@t) {|call @f()|return",
       trapping("locals(@t) floor 9 recursive", "9")},
  });
}

TEST(Selection, TheProgramDeclaresWhatTheModuleDoes) {
  const auto check_after = [](std::string_view reason, auto edit) {
    Selected both(kNothing, "() {|rts");
    edit(both);
    expect_outcome(Verifier::check_declarations(both.module, both.program), reason);
  };
  check_after(kHolds, [](Selected&) {});
  check_after("not the module's", [](Selected& s) { s.program.entry = s.id("h"); });
  check_after("@g is not", [](Selected& s) { s.symbol("g").data = {1}; });
  check_after("@h is not", [](Selected& s) { s.function("h").is_runtime = true; });
  check_after("@__xcc_shl_8 is not",
              [](Selected& s) { s.function("__xcc_shl_8").is_runtime = false; });
  check_after("@__xcc_shl_8 is not", [](Selected& s) { s.symbol("__xcc_shl_8").size = 1; });
  check_after("@__xcc_frame is not",
              [](Selected& s) { s.symbol("__xcc_frames").is_constant = true; });
  check_after("@__xcc_frame is not",
              [](Selected& s) { ++s.symbol("__xcc_frame").relocations[0].addend; });
}

TEST(Selection, AnAssemblyFileGetsTheByteOfArgumentsThatItNames) {
  const auto result_with = [](std::string_view target) {
    Selected both(kNothing, "() {|rts");
    const SymbolId stand_in = both.id("t"), file = both.id("g");
    both.symbol("extra").name = "__xcc_argument_3";
    both.module.symbols[stand_in] = both.program.symbols[stand_in] = {
        .name = "__xcc_argument_3.shared", .is_defined = false, .is_exposed = true};
    both.module.symbols[file].relocations = {{0, stand_in}};
    both.program.symbols[file].relocations = {{0, both.id(target)}};
    return Verifier::check_declarations(both.module, both.program);
  };
  expect_outcome(result_with("__xcc_argument_3"), kHolds);
  expect_outcome(result_with("__xcc_argument_3.shared"), "@g is not");
  expect_outcome(result_with("__xcc_saved_0"), "@g is not");
}

TEST(Symbols, ASegmentOfAssemblyStaysExposed) {
  Selected both(kNothing, "() {|rts");
  const std::vector<witness::SymbolChange> changes{
      {witness::SymbolChange::Kind::make_private, both.id("g")}};
  expect_outcome(Verifier().check(both.module, changes), kHolds);
  both.module.symbols[both.id("g")].assembled.role = Assembled::Role::data;
  expect_outcome(Verifier().check(both.module, changes), "it is assembly");
}

}  // namespace
}  // namespace xcc::verifier
