// Witnesses that are wrong in one way, and IR steps that overreach.
#include "semantics/ir/text.h"
#include "verifier/tests/guards.h"

namespace xcc::verifier {
namespace {

using ir::kI1;
using ir::kI8;
using ir::kPtr;
using witness::ExprId;
using witness::Side;

ir::Module parse_function(const std::string& text) {
  return ir::parse(lines("ir 1|function @f|global @g size 2 exposed|local @t size 1 exposed|"
                         "local @kept size 1|local @copy size 1|local @large size 2|"
                         "function @unseen undefined external|"
                         "func @h() locals(@kept) {|return|}|func @f" +
                         text + "|}"),
                   "test.ir");
}

// A step on @f. It starts with no witness.
struct Step {
  Step(const std::string& source, const std::string& target)
      : module(parse_function(source)), after(parse_function(target).functions.at(SymbolId(0))) {}

  Result check() const {
    Verifier verifier(kNoSearch);
    verifier.study(module);
    return verifier.check(module, after, witness);
  }

  SymbolId id(std::string_view name) const { return symbol_named(module.symbols, name); }
  ir::ValueId first_inst() const { return module.functions.at(id("f"))[ir::kEntry].insts[0]; }
  witness::Cut& cut() { return witness.cuts.back(); }
  ExprId parameter(Side side, size_t position) {
    return witness.value(side, after[ir::kEntry].parameters[position]);
  }
  ExprId byte_of_g(Side side, uint64_t offset = 0) {
    return witness.memory(side, kI8, witness.address(id("g"), offset));
  }

  ir::Module module;
  ir::Function after;
  witness::Witness witness;
};

struct Row {
  std::string_view reason;
  void (*edit)(Step&);
};

TEST(Witness, EachPartOfACutIsChecked) {
  constexpr auto kBody = "(%x: i8, %p: ptr) -> i8 {|jump b|b:|%r = add i8 %x, 1|return %r";
  const std::vector<Row> rows{
      {kHolds, [](Step&) {}},
      {"operand 0 of a return", [](Step& s) { s.cut().equations.clear(); }},
      {"equation 0", [](Step& s) { s.cut().equations[0].value = s.witness.constant(kI8, 0); }},
      {"a condition fails", [](Step& s) { s.cut().conditions = {s.witness.constant(kI1, 0)}; }},
      {"an invariant fails", [](Step& s) { s.cut().invariants = {s.witness.constant(kI1, 0)}; }},
      {"makes no sense", [](Step& s) { s.cut().conditions = {s.witness.constant(kI1, 2)}; }},
      {"differ in type", [](Step& s) { s.cut().equations[0].value = s.witness.constant(kI1, 0); }},
      {"sets an operation",
       [](Step& s) { s.cut().equations[0].place = s.witness.constant(kI8, 0); }},
      {"sets a value that it may not",
       [](Step& s) { std::swap(s.cut().equations[0].place, s.cut().equations[0].value); }},
      {"only memory can differ",
       [](Step& s) {
         s.cut().differing = {
             s.witness.apply(ir::Op::to_int, ir::kI16, {s.witness.address(s.id("g"))})};
       }},
      {"memory differs at @g+0", [](Step& s) { s.cut().differing = {s.byte_of_g(Side::source)}; }},
      {"reads what can change",
       [](Step& s) {
         s.cut().differing = {s.witness.memory(Side::source, kI8, s.parameter(Side::source, 1))};
       }},
      {"a condition is not an i1",
       [](Step& s) { s.cut().conditions = {s.witness.constant(kI8, 1)}; }},
      {"an invariant is not an i1",
       [](Step& s) { s.cut().invariants = {s.witness.constant(kI8, 1)}; }},
      {"reads what can change",
       [](Step& s) {
         const ExprId byte = s.byte_of_g(Side::target);
         s.cut().invariants = {s.witness.apply(ir::Op::eq, kI1, {byte, byte})};
       }},
      {"not available",
       [](Step& s) {
         s.cut().equations[0].value =
             s.witness.value(Side::target, s.after[ir::BlockId(1)].insts[0]);
       }},
      {"not plainly inside",
       [](Step& s) {
         s.cut().equations.push_back({s.byte_of_g(Side::source, 2), s.byte_of_g(Side::target, 2)});
       }},
      {"the result is malformed",
       [](Step& s) { s.after[s.after[ir::BlockId(1)].insts[0]].is_volatile = true; }},
  };
  for (const Row& row : rows) {
    SCOPED_TRACE(row.reason);
    Step step(kBody, kBody);
    step.witness.cuts.push_back(
        {1, 1, {{step.parameter(Side::source, 0), step.parameter(Side::target, 0)}}});
    row.edit(step);
    expect_outcome(step.check(), row.reason);
  }
}

TEST(Witness, AnInliningNamesACallAndFreshLocals) {
  const std::vector<Row> rows{
      {kHolds, [](Step&) {}},
      {"no call of a known function", [](Step& s) { s.module.functions.erase(s.id("h")); }},
      {"does not name each local", [](Step& s) { s.witness.inlinings[0].locals.clear(); }},
      {"cannot stand for", [](Step& s) { s.witness.inlinings[0].locals = {s.id("large")}; }},
      {"cannot stand for", [](Step& s) { s.witness.inlinings[0].locals = {s.id("t")}; }},
      {"the inlining is malformed",
       [](Step& s) { s.module.symbols[s.id("copy")].kind = Symbol::Kind::global; }},
  };
  for (const Row& row : rows) {
    SCOPED_TRACE(row.reason);
    Step step("() {|call @h()|return", "() {|return");
    step.witness.inlinings = {{step.first_inst(), {step.id("copy")}}};
    row.edit(step);
    expect_outcome(step.check(), row.reason);
  }
}

TEST(IrSteps, DoNotOverreach) {
  constexpr auto kLends = "() locals(@t) {|call @unseen(@t)|return";
  constexpr auto kPrints = "(%p: ptr) {|store volatile i8 1, %p|return";
  const std::vector<std::array<std::string, 3>> rows{
      {"signature has changed", "(%x: i8) {|return", "(%x: i8, %y: i8) {|return"},
      {std::string(kHolds), kLends, kLends},
      {"its address gets away", kLends, "() {|call @unseen(@g)|return"},
      {"reaches what is undefined", "() {|return", "() {|unreachable"},
      {"may be undefined", "(%x: i8) {|return", "(%x: i8) {|%q = udiv i8 1, %x|return"},
      {"may be invalid", kPrints, "(%p: ptr) {|store volatile i8 1, %p|store i8 1, %p|return"},
      {"may be invalid", kPrints, "(%p: ptr) {|%v = load i8 %p|store volatile i8 1, %p|return"},
  };
  for (const auto& [reason, before, after] : rows) {
    SCOPED_TRACE(after);
    expect_outcome(Step(before, after).check(), reason);
  }
}

TEST(IrSteps, APointerIsPlainlyPrivateOrPlainlyNot) {
  constexpr auto kBody = "(%c: i1) locals(@copy) {|jump b|b:|return";
  Step step(kBody, kBody);
  witness::Witness& witness = step.witness;
  const ExprId either =
      witness.apply(ir::Op::select, kPtr,
                    {step.parameter(Side::target, 0), witness.address(step.id("copy")),
                     witness.address(step.id("g"))});
  witness.cuts.push_back(
      {.source = 1, .target = 1, .differing = {witness.memory(Side::source, kI8, either)}});
  expect_outcome(step.check(), "may or may not point into a private object");
}

TEST(SymbolChanges, NameAGlobalOfTheModule) {
  using Kind = witness::SymbolChange::Kind;
  const ir::Module module = parse_function("() {|return");
  const auto check = [&](Kind kind, std::string_view name) {
    return Verifier().check(module, {{kind, symbol_named(module.symbols, name)}});
  };
  expect_outcome(check(Kind::make_constant, "g"), kHolds);
  expect_outcome(check(Kind::make_constant, "copy"), "not a global");
  expect_outcome(check(Kind::remove, "absent"), "no such symbol");
  expect_outcome(check(Kind::remove, "unseen"), "outside the module");
  expect_outcome(check(static_cast<Kind>(3), "g"), "no such change");
}

}  // namespace
}  // namespace xcc::verifier
