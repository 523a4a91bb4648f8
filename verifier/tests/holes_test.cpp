// Wrong code that meets every goal of the simulation, and that only a side condition refuses.
#include "semantics/ir/text.h"
#include "semantics/mir/text.h"
#include "semantics/witness/reshaping.h"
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
    return module_with(
        "local @one size 40000|local @other size 40000|"
        "func @f(%x: i16) -> i16 locals(@one, @other) {|%a = to_int i16 @one|"
        "%b = to_int i16 @other|%c = xor i16 %a, %b|%r = or i16 %c, %x|return " +
        result);
  };
  const ir::Module source = giving("%x");
  Verifier verifier(kNoSearch);
  verifier.study(source);
  expect_outcome(verifier.check(source, giving("%r").functions.at(kSubject), {}), "a return");
}

// The witness reads through a pointer to @table, and then lets that pointer go wild. Past the end
// of
// @table it leads to some other object, of which nothing is known.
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
    const ir::Module source = module_with(heading + "return");
    Verifier verifier(kNoSearch);
    verifier.study(source);
    return verifier.check(
        source, module_with(heading + "%v = load i8 @port|return").functions.at(kSubject), {});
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
