// Wrong code that meets every goal of the simulation, and that only a side condition refuses.
#include "semantics/ir/text.h"
#include "semantics/mir/text.h"
#include "semantics/witness/reshaping.h"
#include "verifier/image/room.h"
#include "verifier/tests/guards.h"

namespace xcc::verifier {
namespace {

constexpr SymbolId kSubject{0};
constexpr auto kSymbols = "function @f|global @g size 1|local @t size 1 exposed|";

ir::Module module_with(const std::string& f) {
  return ir::parse(lines(std::string("ir 1|") + kSymbols + f + "|}"), "test.ir");
}

mir::Program program_with(const std::string& f) {
  return mir::parse(
      lines(std::string("mir 1|") + kSymbols +
            "local @p size 2|local @spill size 1|local @target size 2|global @__xcc_frames size 16|"
            "global @__xcc_frame size 2 pointer 0 @__xcc_frames+16|"
            "func @__xcc_stack_overflow() runtime {|rts|}|"
            "func @__xcc_shl_8(a, x) -> a runtime {|rts|}|"
            "func @__xcc_call_indirect(@target:2, a, x, y) -> a, x, y locals(@target) runtime {|"
            "rts|}|" +
            f + "|}"),
      "test.mir");
}

// A step on @f, with no cuts.
Result step(const std::string& before, const std::string& after, Settings settings = kNoSearch) {
  const ir::Module source = module_with(before);
  Verifier verifier(std::move(settings));
  verifier.study(source);
  return verifier.check(source, module_with(after).functions.at(kSubject), {});
}

Result select(const std::string& source, const std::string& code) {
  const ir::Module module = module_with("func @f" + source);
  Verifier verifier(kNoSearch);
  verifier.study(module);
  return verifier.check_selection(module, program_with("func @f" + code), kSubject, {});
}

Result rewrite(const std::string& before, const std::string& after) {
  return Verifier(kNoSearch).check(program_with("func @f" + before),
                                   program_with("func @f" + after).functions.at(kSubject), {});
}

constexpr auto kGuard = "tsx|cpx #9|bcs room|jmp @__xcc_stack_overflow|room:|";

TEST(Holes, AJumpThroughAPointerDoesNotComeBack) {
  constexpr auto kSource =
      "() {|call_indirect ptr 0x600|call_indirect ptr 0x600|store i8 1, @g|return";
  const auto entering = [](const std::string& how) {
    const std::string aim = "lda #0|sta @target|lda #6|sta @target+1|";
    return "() {|" + aim + "jsr @__xcc_call_indirect|" + aim + how +
           " @__xcc_call_indirect|lda #1|sta @g|rts";
  };
  expect_outcome(select(kSource, entering("jsr")), kHolds);
  expect_outcome(select(kSource, entering("jmp")), "tail call");
}

TEST(Holes, OnlyRecursionMayStopAtTheTrap) {
  const std::string guarded = std::string("() floor 9 recursive {|") + kGuard;
  expect_outcome(select("() {|call @f()|return", guarded + "jsr @f|rts"), kHolds);
  expect_outcome(select("() {|return", guarded + "rts"), "calling convention");
}

TEST(Holes, NoRoutineRunsBeforeTheStackIsChecked) {
  constexpr auto kSource = "() {|call @f()|return";
  const std::string heading = "() floor 9 recursive {|", shift = "ldx #1|jsr @__xcc_shl_8|";
  expect_outcome(select(kSource, heading + kGuard + shift + "jsr @f|rts"), kHolds);
  expect_outcome(select(kSource, heading + shift + kGuard + "jsr @f|rts"), "may be undefined");
}

TEST(Holes, EachLocalOfARecursiveFunctionIsStacked) {
  const auto stacking = [](const std::string& frame) {
    const std::string step =
        "|lda @__xcc_frame|sbc #1|sta @__xcc_frame|"
        "lda @__xcc_frame+1|sbc #0|sta @__xcc_frame+1|";
    return "() " + frame + " floor 9 recursive {|" + kGuard +
           "lda @__xcc_frame|cmp #<@__xcc_frames+1|lda @__xcc_frame+1|sbc #>@__xcc_frames+1|"
           "bcs fits|jmp @__xcc_stack_overflow|fits:" +
           step + "jsr @f|inc @__xcc_frame|bne done|inc @__xcc_frame+1|done:|rts";
  };
  constexpr auto kSource = "() locals(@t) {|call @f()|return";
  expect_outcome(select(kSource, stacking("stacked(@t at 0)")), kHolds);
  expect_outcome(select(kSource, stacking("locals(@t) stacked(@spill at 0)")), "a fixed address");
}

// The only valid offset in an object of one byte is 0, so the two accesses seem to be the same.
TEST(Holes, APassCannotGiveAStackedLocalAFixedAddress) {
  const std::string heading = "(@p:2) -> a locals(@p) stacked(@t at 0) recursive {|";
  const std::string before = heading + "ldy #0|lda (@p),y [into @t]|rts";
  expect_outcome(rewrite(before, before), kHolds);
  expect_outcome(rewrite(before, heading + "lda @t|rts"), "no fixed address");
}

// No two addresses keep these objects apart, and from that anything would follow.
TEST(Holes, ObjectsThatCannotBePlacedProveNothing) {
  const auto giving = [](const std::string& result) {
    return "local @one size 40000|local @other size 40000|"
           "func @f(%x: i16) -> i16 locals(@one, @other) {|%a = to_int i16 @one|"
           "%b = to_int i16 @other|%c = xor i16 %a, %b|%r = or i16 %c, %x|return " +
           result;
  };
  expect_outcome(step(giving("%x"), giving("%r")), "a return");
}

MemoryMap ram_up_to(uint32_t last) { return {.regions = {{"ram", Region::Kind::ram, 0, last}}}; }

// Beside a local of 60,000 bytes @g cannot lie at $8000, and a later step may drop that local.
TEST(Holes, WhatAProofKeepsApartNeedsRoom) {
  const auto giving = [](const std::string& result) {
    return module_with(
        "local @huge size 60000|func @f() -> i1 locals(@huge) {|"
        "%there = eq i1 @g, ptr 0x8000|%some = ne i1 @huge, ptr 0|%both = and i1 %there, "
        "%some|return " +
        result);
  };
  const ir::Module source = giving("%both");
  Verifier verifier(kNoSearch);
  verifier.study(source);
  expect_outcome(verifier.check(source, giving("0").functions.at(kSubject), {}), kHolds);
  const SymbolId g = symbol_named(source.symbols, "g");
  EXPECT_NO_THROW(check_room(verifier.kept_apart(), {{g, 0x0600}}, ram_up_to(0xFFFF)));
  EXPECT_THROW(check_room(verifier.kept_apart(), {{g, 0x0600}}, ram_up_to(0xBFFF)), Failure);
  EXPECT_THROW(check_room(verifier.kept_apart(), {{g, 0x8000}}, ram_up_to(0xFFFF)), Failure);
}

TEST(Holes, LocalsThatShareBytesNeedRoomToLieApart) {
  const SymbolId one(0), other(1);
  const std::map<SymbolId, uint16_t> overlaid{{one, 1}, {other, 1}};
  EXPECT_NO_THROW(check_room({{one, 20000}, {other, 20000}}, overlaid, ram_up_to(0xFFFF)));
  EXPECT_THROW(check_room({{one, 25000}, {other, 25000}}, overlaid, ram_up_to(0xFFFF)), Failure);
}

TEST(Holes, VariablesWithFixedAddressesMayCoincide) {
  const auto check_with = [](const std::string& address) {
    const std::string heading =
        "global @one size 1 exposed at 0xD000|global @other size 1 exposed at " + address +
        "|func @f() -> i1 {|";
    return step(heading + "return 0", heading + "%same = eq i1 @one, @other|return %same");
  };
  expect_outcome(check_with("0xD001"), kHolds);
  expect_outcome(check_with("0xD000"), "a return");
}

// The first step is right, and leaves a number that leads to @open if that is where it lies.
TEST(Holes, ANumberMayStandForAPointerToAnObject) {
  const auto storing = [](const std::string& store, const std::string& result) {
    return "global @open size 1 exposed|func @poke() {|store i8 2, ptr 0x2000|return|}|"
           "func @f(%p: ptr) -> i8 {|%there = eq i1 %p, ptr 0x2000|branch %there, yes, no|no:|"
           "return 0|yes:|store i8 1, @open|" +
           store + "|%v = load i8 @open|return " + result;
  };
  constexpr auto kByNumber = "store i8 2, ptr 0x2000";
  expect_outcome(step(storing("store i8 2, %p", "%v"), storing(kByNumber, "%v")), kHolds);
  for (const char* store : {kByNumber, "call @poke()"}) {
    expect_outcome(step(storing(store, "%v"), storing(store, "1")), "a return");
    expect_outcome(step(storing(store, "%v"), storing(store, "1"),
                        {.holds_no_object = [](uint16_t address) { return address == 0x2000; }}),
                   kHolds);
  }
}

// Where the two are equal, an earlier step may have put the pointer in the place of the object.
TEST(Holes, AComparisonGivesAnAddressAway) {
  const auto check_with = [](const std::string& test) {
    const ir::Module module =
        module_with("func @f(%p: ptr) -> i1 locals(@t) {|%holds = " + test + "|return %holds");
    const SymbolId local = symbol_named(module.symbols, "t");
    return Verifier().check(module, {{witness::SymbolChange::Kind::make_private, local}});
  };
  for (const char* test : {"eq i1 @t, @t+1", "ne i1 ptr 0, @t"})
    expect_outcome(check_with(test), kHolds);
  for (const char* test : {"eq i1 @t, %p", "eq i1 @g, @t", "eq i1 @t, ptr 0x2000",
                           "eq i1 @t+0xE000, ptr 0", "ult i1 @t+0xE000, @t"})
    expect_outcome(check_with(test), "gets away");
}

// A later step could hide such an access from the image check, behind a pointer.
TEST(Holes, NoOrdinaryAccessIsAddedToWhatAHandlerShares) {
  const auto check_with = [](const std::string& flags, const std::string& body) {
    const std::string heading =
        "global @flag size 1 exposed" + flags + "|func @f() -> i8 {|store volatile i8 1, @flag|";
    return step(heading + "return 1", heading + body);
  };
  for (const char* body : {"%v = load i8 @flag|return %v", "store i8 1, @flag|return 1",
                           "%n = to_int i16 @flag|%p = to_ptr ptr %n|%v = load i8 %p|return %v"}) {
    expect_outcome(check_with("", body), kHolds);
    expect_outcome(check_with(" contended", body), "may be invalid");
  }
}

// It would hide the callee's frame from the rules for handlers.
TEST(Holes, ADirectCallStaysDirect) {
  const std::string heading = "function @h exposed|func @h() {|return|}|func @f() {|";
  const std::string direct = heading + "call @h()|return",
                    indirect = heading + "call_indirect @h|return";
  expect_outcome(step(indirect, direct), kHolds);
  expect_outcome(step(direct, indirect), "takes a pointer");
}

TEST(Holes, NoStoreIsAddedToASegmentThatMayLieInRom) {
  const std::string heading =
      "global @segment size 1 exposed assembled code|func @f() {|%v = load i8 @segment|";
  expect_outcome(step(heading + "return", heading + "%w = load i8 @segment|return"), kHolds);
  expect_outcome(
      step(heading + "return",
           heading + "store %v, @segment|store i8 1, @segment|store %v, @segment|return"),
      "may be invalid");
}

TEST(Holes, OfTwoPointersInOnePlaceTheLaterStays) {
  const auto giving = [](const std::string& result) {
    return "global @one size 1 exposed|global @other size 1 exposed|"
           "global @table size 2 constant pointer 0 @one pointer 0 @other|"
           "func @f() -> ptr {|%p = load ptr @table|return " +
           result;
  };
  expect_outcome(step(giving("@other"), giving("%p")), kHolds);
  expect_outcome(step(giving("@one"), giving("%p")), "a return");
}

// %q may point to @other. Seen as a byte past the end of @t, its byte misses the store to @other.
TEST(Holes, AWitnessLearnsNothingPastTheEndOfAVariable) {
  const auto giving = [](const std::string& result) {
    return module_with(
        "global @other size 1 exposed|func @f(%q: ptr) -> i8 locals(@t) {|store i8 5, %q|"
        "store i8 6, @other|jump l(@t)|l(%p: ptr):|%v = load i8 %q|return " +
        result);
  };
  const ir::Module source = giving("%v");
  const ir::Function& fn = source.functions.at(kSubject);
  const ir::ValueId q = fn[ir::kEntry].parameters[0], p = fn[ir::BlockId(1)].parameters[0];
  using witness::Side;
  witness::Witness w;
  const auto number = [&](ir::ValueId id) {
    return w.apply(ir::Op::to_int, ir::kI16, {w.value(Side::target, id)});
  };
  const auto start = w.value(Side::source, p);
  const auto distance = w.apply(ir::Op::sub, ir::kI16, {number(q), number(p)});
  const auto byte =
      w.memory(Side::source, ir::kI8, w.apply(ir::Op::ptr_add, ir::kPtr, {start, distance}));
  w.cuts.push_back({1,
                    1,
                    {{w.value(Side::source, q), w.value(Side::target, q)},
                     {start, w.apply(ir::Op::to_ptr, ir::kPtr, {number(p)})},
                     {byte, w.constant(ir::kI8, 5)}}});
  Verifier verifier(kNoSearch);
  verifier.study(source);
  expect_outcome(verifier.check(source, giving("5").functions.at(kSubject), w), "past an object");
}

// The frame of @t lies in the software stack, whose old byte would undo the store.
TEST(Holes, AMachinePassLeavesTheStacksAlone) {
  const std::string heading = "(a, @p:2) locals(@p) stacked(@t at 0) recursive {|ldy #0|";
  const std::string store = "sta (@p),y [into @t]|";
  expect_outcome(rewrite(heading + store + "rts", heading + "ldx @g|" + store + "stx @g|rts"),
                 kHolds);
  expect_outcome(rewrite(heading + store + "rts",
                         heading + "ldx @__xcc_frames|" + store + "stx @__xcc_frames|rts"),
                 "may be invalid");
}

TEST(Holes, AStackedLocalMayLieAtTheStartOfItsStack) {
  const std::string heading =
      "(@p:2) -> a locals(@p) stacked(@t at 0) recursive {|ldy #0|lda (@p),y [into @t]|";
  const auto testing = [&](const std::string& if_there) {
    return heading + "ldx @p|cpx #<@__xcc_frames|bne away|ldx @p+1|cpx #>@__xcc_frames|bne away|" +
           if_there + "|away:|rts";
  };
  expect_outcome(rewrite(heading + "rts", testing("nop")), kHolds);
  expect_outcome(rewrite(heading + "rts", testing("eor #1")), "a return");
}

// Dressed as a branch, a table of three ways would be merged as if it had two.
TEST(Holes, AJumpTableIsNoBranch) {
  const ir::Module module = module_with("func @f(%x: i8) -> i8 {|return 0");
  mir::Program program = program_with(
      "func @f(x) -> a {|table(L0, L0, L1)|jump_table 0|L0:|lda #0|rts|L1:|lda #1|rts");
  mir::Inst& table = program.functions.at(kSubject).code[0];
  table.op = mir::Op::jmp;
  table.mode = mir::Mode::relative;
  table.operand.label = mir::LabelId(0);
  Verifier verifier(kNoSearch);
  verifier.study(module);
  expect_outcome(verifier.check_selection(module, program, kSubject, {}), "no instruction");
}

TEST(Holes, ANakedFunctionIsNotInlined) {
  const auto check_with = [](const std::string& kind) {
    const std::string heading =
        "assembly \"rts\"()|func @h()" + kind + " {|asm 0()|return|}|func @f() {|";
    const ir::Module source = module_with(heading + "call @h()|return");
    Verifier verifier(kNoSearch);
    verifier.study(source);
    return verifier.check(source, module_with(heading + "asm 0()|return").functions.at(kSubject),
                          {.inlinings = {{source.functions.at(kSubject)[ir::kEntry].insts[0]}}});
  };
  expect_outcome(check_with(""), kHolds);
  expect_outcome(check_with(" naked"), "only an ordinary");
}

// The witness reads through a pointer to @table, and then lets that pointer go wild. Past the end
// of @table it leads to some other object, of which nothing is known.
TEST(Holes, AWitnessLearnsNothingPastTheEndOfAConstant) {
  const auto check_at = [](const std::string& offset) {
    const auto giving = [&](const std::string& result) {
      return module_with(
          "global @table size 4 constant exposed|func @f() -> i8 {|"
          "jump l(@table+" +
          offset +
          ")|l(%p: ptr):|%n = to_int i16 %p|"
          "%q = to_ptr ptr %n|%v = load i8 %q|return " +
          result);
    };
    const ir::Module source = giving("%v");
    const ir::ValueId p = source.functions.at(kSubject)[ir::BlockId(1)].parameters[0];
    using witness::Side;
    witness::Witness w;
    const auto number = w.apply(ir::Op::to_int, ir::kI16, {w.value(Side::target, p)});
    const auto pointer = w.value(Side::source, p);
    w.cuts.push_back({1,
                      1,
                      {{pointer, w.apply(ir::Op::to_ptr, ir::kPtr, {number})},
                       {w.memory(Side::source, ir::kI8, pointer), w.constant(ir::kI8, 0)}}});
    Verifier verifier(kNoSearch);
    verifier.study(source);
    return verifier.check(source, giving("0").functions.at(kSubject), w);
  };
  expect_outcome(check_at("3"), kHolds);
  expect_outcome(check_at("4"), "equation 1");
}

TEST(Holes, AnObjectWithAFixedAddressMayBeADevice) {
  const auto check_with = [](const std::string& flags) {
    const std::string heading = "global @port size 1 exposed" + flags + "|func @f() {|";
    return step(heading + "return", heading + "%v = load i8 @port|return");
  };
  expect_outcome(check_with(""), kHolds);
  expect_outcome(check_with(" at 0xD01A"), "may be invalid");
}

TEST(Holes, SelectionPlacesNothingOfItsOwn) {
  const auto check_with = [](const std::string& flags) {
    const std::string temporary = "local @temporary size 1" + flags;
    return Verifier::check_declarations(
        module_with("func @f() {|return"),
        mir::parse(lines(std::string("mir 1|") + kSymbols + temporary + "|func @f() {|rts|}"),
                   "test.mir"));
  };
  expect_outcome(check_with(""), kHolds);
  expect_outcome(check_with(" at 0xD01A"), "not what the module declares");
}

Result reshape(const ir::Module& module, const witness::Reshaping& step) {
  Verifier verifier(kNoSearch);
  verifier.study(module);
  return verifier.check(module, step);
}

// The claims append values to the function, and the splitting appends others.
TEST(Holes, ARouteNamesNoValueOfTheClaims) {
  const ir::Module module =
      module_with("global @a size 4|func @f() -> i8 {|%v = load i8 @a+2|return %v");
  const SymbolId array = symbol_named(module.symbols, "a");
  ir::Function fn = module.functions.at(kSubject);
  const ir::ValueId load = fn[ir::kEntry].insts[0], zero = fn.constant(ir::kI16, 0),
                    one = fn.constant(ir::kI16, 1);
  const auto check_with = [&](ir::ValueId element) {
    return reshape(module, {witness::Splitting{{{array, {{0, 1, 2}}}},
                                               {{kSubject, {fn, {}}}},
                                               {{kSubject, {{load, {array, 0, element, zero}}}}}}});
  };
  expect_outcome(check_with(one), kHolds);
  expect_outcome(check_with(ir::ValueId(fn.values.size())), "names no value");
}

// The claims ask the function for their constants. With 2 for 0, a field of one byte has a third.
TEST(Holes, APassCannotChooseTheConstantsOfTheClaims) {
  const ir::Module module =
      module_with("global @a size 4|func @f() -> i8 {|%v = load i8 @a+2|return %v");
  const SymbolId array = symbol_named(module.symbols, "a");
  ir::Function fn = module.functions.at(kSubject);
  const ir::ValueId load = fn[ir::kEntry].insts[0], zero = fn.constant(ir::kI16, 0),
                    two = fn.constant(ir::kI16, 2);
  fn.constants[{ir::Op::constant, ir::kI16, {}, 0}] = two;
  const witness::Splitting within_two{{{array, {{0, 1, 2}}}},
                                      {{kSubject, {fn, {}}}},
                                      {{kSubject, {{load, {array, 0, zero, two}}}}}};
  expect_outcome(reshape(module, {within_two}), "may be undefined");
}

TEST(Holes, AssemblyCallsWhatItIsHandedHoweverThatIsSpelt) {
  const auto check_with = [](const std::string& operand) {
    ir::Module module = module_with(
        "function @h exposed|local @v size 1|assembly \"jsr h\"(\"h\")|"
        "func @h() {|call @f()|return|}|func @f() locals(@v) {|%same = ptr_add ptr @h, 0|"
        "%n = to_int i16 @h|%wild = to_ptr ptr %n|asm 0(" +
        operand + ")|return");
    module.entry = symbol_named(module.symbols, "h");
    return reshape(module,
                   {witness::Globalising{{{kSubject, {symbol_named(module.symbols, "v")}}}}});
  };
  expect_outcome(check_with("ptr 0xE456"), kHolds);
  for (const char* operand : {"@h", "%same", "%wild"})
    expect_outcome(check_with(operand), "two runs");
}

TEST(Holes, OnlyALocalWithOneUserAtATimeBecomesAGlobal) {
  const auto check_with = [](const std::string& flags, const std::string& other, bool turns_both) {
    ir::Module module =
        module_with("function @other|local @v size 1" + flags + "|func @other()" + other +
                    "|return|}|func @f() locals(@v) {|store i8 1, @v|return");
    const SymbolId local = symbol_named(module.symbols, "v");
    module.entry = symbol_named(module.symbols, "other");
    witness::Globalising step{{{kSubject, {local}}}};
    if (turns_both) step.locals[module.entry] = {local};
    return reshape(module, {step});
  };
  expect_outcome(check_with("", " {|call @f()", false), kHolds);
  expect_outcome(check_with("", " locals(@v) {|call @f()", true), "share the local");
  expect_outcome(check_with("", " interrupt {|call @f()", false), "a handler");
  expect_outcome(check_with(" constant", " {|call @f()", false), "could not be written");
}

}  // namespace
}  // namespace xcc::verifier
