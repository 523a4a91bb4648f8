// Pairs of IR functions, with the plainest witness: block n is block n, parameter for parameter.
#include <gtest/gtest.h>

#include <algorithm>

#include "semantics/ir/cfg.h"
#include "semantics/ir/text.h"
#include "verifier/verifier.h"

namespace xcc::verifier {
namespace {

using witness::Side;

constexpr std::string_view kPrelude = R"(ir 1
global @hidden size 4
global @open size 4 exposed
global @table size 4 constant data [1, 2, 4, 8]
local @t size 2
function @unseen undefined external
assembly "nop"()
func @touch_hidden() {
  store i8 1, @hidden
  return
}
func @f(%x: i16, %y: i16, %p: ptr) -> i16 locals(@t) {
)";

// `;` separates the lines of a body.
ir::Module parse_body(std::string body) {
  std::ranges::replace(body, ';', '\n');
  return ir::parse(std::string(kPrelude) + body + "\n}\n", "test.ir");
}

const ir::Function& subject(const ir::Module& module) {
  const auto is_f = [&](const auto& entry) { return module.symbols[entry.first].name == "f"; };
  return std::ranges::find_if(module.functions, is_f)->second;
}

witness::Witness by_position(const ir::Function& before, const ir::Function& after) {
  witness::Witness witness;
  const ir::Cfg cfg(before);
  for (const ir::BlockId block : cfg.order()) {
    if (!after.blocks.contains(block) || before.blocks.size() != after.blocks.size()) continue;
    witness::Cut cut{block.index, block.index};
    for (ir::BlockId above = block; above; above = cfg.dominator(above)) {
      for (size_t i = 0; i < before[above].parameters.size(); ++i) {
        cut.equations.push_back({witness.value(Side::source, before[above].parameters[i]),
                                 witness.value(Side::target, after[above].parameters[i])});
      }
    }
    witness.cuts.push_back(cut);
  }
  return witness;
}

template <class Edit>
Result check(const std::string& before, const std::string& after, Edit edit_witness,
             Settings settings = {}) {
  const ir::Module source = parse_body(before), target = parse_body(after);
  witness::Witness witness = by_position(subject(source), subject(target));
  edit_witness(witness, subject(target));
  Verifier verifier(std::move(settings));
  verifier.study(source);
  return verifier.check(source, subject(target), witness);
}

void leave_alone(witness::Witness& /*witness*/, const ir::Function& /*target*/) {}

struct Case {
  const char* name;
  Verdict verdict;
  std::string before, after;
};

constexpr auto kProved = Verdict::proved, kRefuted = Verdict::refuted, kOpen = Verdict::not_proved;

std::string counting(const std::string& step) {
  return "jump l(i16 0, i16 0); l(%i: i16, %s: i16):; %c = ult i1 %i, %x; branch %c, b, e; b:; " +
         step + "; %j = add i16 %i, 1; jump l(%j, %n); e:; return %s";
}

std::vector<Case> cases() {
  return {
      {"ProductAsShifts", kProved, "%r = mul i16 %x, 10; return %r",
       "%a = shl i16 %x, 3; %b = shl i16 %x, 1; %r = add i16 %a, %b; return %r"},
      {"QuotientAsProduct", kProved, "%r = udiv i16 %x, 10; return %r",
       "%w = zext i32 %x; %m = mul i32 %w, 52429; %s = lshr i32 %m, 19; %r = extract i16 %s; "
       "return %r"},
      {"QuotientAsWrongProduct", kRefuted, "%r = udiv i16 %x, 10; return %r",
       "%w = zext i32 %x; %m = mul i32 %w, 6554; %r = extract i16 %m offset 16; return %r"},
      {"NarrowedDivision", kProved,
       "%a = zext i32 %x; %b = zext i32 %y; %q = sdiv i32 %a, %b; %r = extract i16 %q; return %r",
       "%r = udiv i16 %x, %y; return %r"},
      {"WrongOnOneInput", kRefuted, "return %x",
       "%c = eq i1 %x, i16 12345; %r = select i16 %c, %y, %x; return %r"},
      {"SignedForUnsigned", kRefuted, "%c = ult i1 %x, %y; %r = zext i16 %c; return %r",
       "%c = slt i1 %x, %y; %r = zext i16 %c; return %r"},
      {"BranchAsSelect", kProved,
       "%c = ult i1 %x, %y; branch %c, a, b; a:; return %x; b:; return %y",
       "%c = ule i1 %y, %x; %r = select i16 %c, %y, %x; return %r"},
      {"NewDivision", kRefuted, "return %x", "%q = udiv i16 %x, %y; return %x"},
      {"DivisionBeforeACallThatMayNotReturn", kRefuted,
       "call @unseen(); %q = udiv i16 %x, %y; return %q",
       "%q = udiv i16 %x, %y; call @unseen(); return %q"},
      {"NewLoadThroughAPointer", kOpen, "return %x", "%v = load i8 %p; return %x"},
      {"NewLoadOutsideAnObject", kRefuted, "return %x", "%v = load i8 @hidden+4; return %x"},
      {"NewLoadInsideAnObject", kProved, "return %x", "%v = load i8 @hidden+3; return %x"},
      {"ConstantData", kProved, "%r = load i16 @table+2; return %r", "return 0x0804"},
      {"PrivateAliasesNothing", kProved,
       "store %x, @hidden; store %y, %p; %r = load i16 @hidden; return %r",
       "store %x, @hidden; store %y, %p; return %x"},
      {"ExposedMayAlias", kRefuted, "store %x, @open; store %y, %p; %r = load i16 @open; return %r",
       "store %x, @open; store %y, %p; return %x"},
      {"OverwrittenStore", kProved, "store %x, %p; store %y, %p; return %x",
       "store %y, %p; return %x"},
      {"LostStore", kRefuted, "store %x, @hidden; return %x", "return %x"},
      {"StoreToADyingLocal", kProved, "store %x, @t; return %x", "return %x"},
      {"LoadAcrossAHarmlessCall", kProved,
       "store %x, @open; call @touch_hidden(); %r = load i16 @open; return %r",
       "store %x, @open; call @touch_hidden(); return %x"},
      {"LoadAcrossAWritingCall", kRefuted,
       "store %x, @hidden; call @touch_hidden(); %r = load i16 @hidden; return %r",
       "store %x, @hidden; call @touch_hidden(); return %x"},
      {"DroppedVolatileStore", kRefuted,
       "store volatile %x, @open; store volatile %x, @open; return %x",
       "store volatile %x, @open; return %x"},
      {"DroppedVolatileRead", kRefuted, "%a = load volatile i8 ptr 0xD000; return %x", "return %x"},
      {"SwappedVolatileReads", kRefuted,
       "%a = load volatile i8 ptr 0xD000; %b = load volatile i8 ptr 0xD001; return %x",
       "%b = load volatile i8 ptr 0xD001; %a = load volatile i8 ptr 0xD000; return %x"},
      {"VolatileWordAsBytes", kProved, "%r = load volatile i16 %p; return %r",
       "%a = load volatile i8 %p; %b = load volatile i8 %p offset 1; %r = concat i16 %a, %b; "
       "return %r"},
      {"VolatileHighByteFirst", kRefuted, "%r = load volatile i16 %p; return %r",
       "%b = load volatile i8 %p offset 1; %a = load volatile i8 %p; %r = concat i16 %a, %b; "
       "return %r"},
      {"StoreLostBeforeAVolatileRead", kRefuted,
       "store %x, @t; %r = load volatile i16 @t; return %r",
       "%r = load volatile i16 @t; return %r"},
      {"StoreAcrossAsm", kRefuted, "store %x, @hidden; asm 0(); return %x",
       "asm 0(); store %x, @hidden; return %x"},
      {"LocalStoreAcrossAsm", kProved, "store %x, @t; asm 0(); %r = load i16 @t; return %r",
       "asm 0(); return %x"},
      {"PointerMayBecomeWild", kProved, "%r = load i16 %p; return %r",
       "%n = to_int i16 %p; %q = to_ptr ptr %n; %r = load i16 %q; return %r"},
      {"PointerMayNotGainAnObject", kOpen, "%r = load volatile i16 %p; return %r",
       "%n = to_int i16 %p; %q = to_ptr ptr %n into @open; %r = load volatile i16 %q; return %r"},
      {"Loop", kProved, counting("%d = mul i16 %i, 2; %n = add i16 %s, %d"),
       counting("%d = add i16 %s, %i; %n = add i16 %d, %i")},
      {"LoopWrongInIteration1000", kRefuted, counting("%n = add i16 %s, %i"),
       counting("%w = eq i1 %i, i16 999; %m = add i16 %s, %i; %n = select i16 %w, %s, %m")},
      {"EndlessLoopDropped", kOpen, "jump l; l:; jump l", "return %x"},
      {"EndlessLoopAdded", kOpen, "return %x", "jump l; l:; jump l"},
  };
}

TEST(Simulation, GivesEachPairItsVerdict) {
  for (const Case& pair : cases()) {
    const Result result = check(pair.before, pair.after, leave_alone);
    // Where no run need be found, finding one is still right.
    const Verdict verdict =
        pair.verdict == kOpen && result.verdict == kRefuted ? kOpen : result.verdict;
    EXPECT_EQ(name_of(verdict), name_of(pair.verdict)) << pair.name << ": " << result.reason;
  }
}

TEST(Simulation, CrossCheckWithZ3Agrees) {
  for (const Case& pair : cases()) {
    if (pair.name == std::string_view("QuotientAsProduct")) continue;  // seconds for a SAT solver
    const Result result = check(pair.before, pair.after, leave_alone, {.solver_only = true});
    EXPECT_EQ(result.verdict == kProved, pair.verdict == kProved) << pair.name;
  }
}

// The sum stays 0 because the step is 0 for as long as the sum is.
TEST(Simulation, AnInvariantMustHoldOnEntryAndBeKept) {
  const auto claim_sum_is = [](uint64_t value) {
    return [value](witness::Witness& witness, const ir::Function& target) {
      const auto sum = witness.value(Side::target, target[ir::BlockId(1)].parameters[1]);
      witness.cuts[1].invariants = {
          witness.apply(ir::Op::eq, ir::kI1, {sum, witness.constant(ir::kI16, value)})};
    };
  };
  const std::string doubling = counting("%n = add i16 %s, %s"),
                    still = counting("%n = add i16 %s, 0");
  EXPECT_EQ(check(doubling, still, leave_alone).verdict, kOpen);
  EXPECT_EQ(check(doubling, still, claim_sum_is(0)).verdict, kProved);
  EXPECT_EQ(check(doubling, still, claim_sum_is(1)).verdict, kOpen);
  EXPECT_EQ(
      check(counting("%n = add i16 %s, 1"), counting("%n = or i16 %s, 1"), claim_sum_is(0)).verdict,
      kRefuted);
}

TEST(Simulation, AFalseWitnessProvesNothing) {
  const std::string right = counting("%n = add i16 %s, %i"),
                    wrong = counting("%n = sub i16 %s, %i");
  for (size_t cut = 0; cut < 4; ++cut) {
    for (const auto list : {&witness::Cut::conditions, &witness::Cut::invariants}) {
      const auto claim_false = [&](witness::Witness& witness, const ir::Function&) {
        witness.cuts[cut].*list = {witness.constant(ir::kI1, 0)};
      };
      EXPECT_EQ(check(right, wrong, claim_false).verdict, kRefuted) << "at cut " << cut;
    }
  }
  const auto drop_cuts = [](witness::Witness& witness, const ir::Function&) {
    witness.cuts.clear();
  };
  EXPECT_EQ(check(right, right, drop_cuts).verdict, kOpen);
}

TEST(SymbolChanges, NeedTheirReasonInTheText) {
  using Kind = witness::SymbolChange::Kind;
  const auto verdict = [](const std::string& body, Kind kind, std::string_view name) {
    const ir::Module module = parse_body(body + "; return %x");
    const SymbolId symbol(std::ranges::find(module.symbols, name, &Symbol::name) -
                          module.symbols.begin());
    return Verifier().check(module, {{kind, symbol}}).verdict;
  };
  EXPECT_EQ(verdict("", Kind::remove, "open"), kProved);
  EXPECT_EQ(verdict("", Kind::remove, "hidden"), kOpen);
  EXPECT_EQ(verdict("", Kind::remove, "f"), kOpen);
  EXPECT_EQ(verdict("store %x, @open", Kind::make_private, "open"), kProved);
  EXPECT_EQ(verdict("store @open, %p", Kind::make_private, "open"), kOpen);
  EXPECT_EQ(verdict("%n = to_int i16 @open", Kind::make_private, "open"), kOpen);
  EXPECT_EQ(verdict("%v = load i8 @open", Kind::make_constant, "open"), kProved);
  EXPECT_EQ(verdict("%v = load volatile i8 @open", Kind::make_constant, "open"), kOpen);
  EXPECT_EQ(verdict("", Kind::make_constant, "hidden"), kOpen);
}

}  // namespace
}  // namespace xcc::verifier
