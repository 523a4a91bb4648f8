// Pairs of machine code for one function, of which the second is wrong in one way.
#include "semantics/mir/text.h"
#include "verifier/tests/guards.h"

namespace xcc::verifier {
namespace {

using witness::Side;

mir::Program parse_body(const std::string& body) {
  return mir::parse(
      lines("mir 1|function @f|global @g size 4 exposed|global @table size 2 constant|"
            "local @p size 2|local @slot size 1|assembly {|nop|}|"
            "func @h(x, @slot) -> a preserves(y) locals(@slot) {|rts|}|"
            "func @f(a, x, @p:2) -> a locals(@p) {|" +
            body + "|}"),
      "test.mir");
}

struct Row {
  std::string_view reason;
  std::string before, after;
  void (*edit)(mir::Function&, witness::Witness&) = [](mir::Function&, witness::Witness&) {};
};

void check(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    SCOPED_TRACE(row.after);
    const mir::Program program = parse_body(row.before);
    mir::Function after = parse_body(row.after).functions.at(SymbolId(0));
    witness::Witness witness;
    row.edit(after, witness);
    expect_outcome(Verifier(kNoSearch).check(program, after, witness), row.reason);
  }
}

TEST(MachineCode, ResultsMemoryAndCallsStayTheSame) {
  check({
      {kHolds, "clc|adc #1|rts", "tax|inx|txa|rts"},
      {"operand 1 of a return", "clc|adc #1|rts", "adc #1|rts"},
      {"operand 0 of a return", "rts", "tsx|dex|txs|rts"},
      {"memory differs at @g+0", "sta @g|rts", "rts"},
      {kHolds, "jsr @h|rts", "jmp @h"},
      {"operand 2 of a call", "sta @slot|jmp @h", "jmp @h"},
      {"is not the same", "jmp @h", "rts"},
      {"is not the same", "inline_asm 0|rts", "jmp @h"},
      {kHolds, "ldy #1|jsr @h|ldy #1|tya|rts", "ldy #1|jsr @h|tya|rts"},
      {"operand 1 of a return", "ldx #1|jsr @h|ldx #1|txa|rts", "ldx #1|jsr @h|txa|rts"},
      {"@table+0 may be invalid", "rts", "ldx @table|stx @table|rts"},
      {"@g may be invalid", "rts", "ldy @g,x|rts"},
  });
}

TEST(MachineCode, ADeviceSeesEachAccessOnce) {
  constexpr auto kStore = "sta $D000 [volatile]|rts";
  check({
      {kHolds, kStore, "tax|stx $D000 [volatile]|rts"},
      {"is another one", "lda @g [volatile]|rts", "lda @g+1 [volatile]|rts"},
      {"has another value", "sta @g [volatile]|stx @g|rts", "stx @g [volatile]|rts"},
      {"1 bytes of volatile access became 0", "sta @g [volatile]|rts", "sta @g|rts"},
      {"may be undefined", kStore, "ldx #0|sta $D000,x [volatile]|rts"},
      {"may be undefined", "ldx $D000 [volatile]|inx|stx $D000 [volatile]|rts",
       "inc $D000 [volatile]|rts"},
      {kHolds, "lda $D001 [volatile]|rts", "ldx #1|lda $D000,x [volatile]|rts"},
      {"may be undefined", "lda $D001 [volatile]|rts", "ldx #2|lda $CFFF,x [volatile]|rts"},
      {"$D000 may be invalid", kStore, "sta $D000|sta $D000 [volatile]|rts"},
      {"$D000 may be invalid", kStore, "ldx $D000|sta $D000 [volatile]|rts"},
      {kHolds, "sta @g,x [volatile]|rts", "ldy @g,x|sta @g,x [volatile]|rts"},
  });
}

TEST(MachineCode, LoopsNeedACutThatHolds) {
  constexpr auto kLoop = "L0:|dex|bne L0|rts";
  const auto cut = [](mir::Function&, witness::Witness& witness) {
    auto& equations = witness.cuts.emplace_back().equations;
    for (const mir::Register name : {mir::Register::a, mir::Register::x})
      equations.push_back({witness.reg(Side::source, name), witness.reg(Side::target, name)});
  };
  check({
      {kHolds, kLoop, kLoop, cut},
      {"has no cut", kLoop, kLoop},
      {"equation 1, for variable 1, fails", kLoop, "L0:|dex|bne L1|rts|L1:|dex|jmp L0", cut},
      {"stack pointers differ", "L0:|rts", "stx @p|tsx|dex|txs|ldx @p|L0:|rts", cut},
      {"only the target reaches", "rts|L0:|rts", "L0:|rts", cut},
      {"round a cycle alone", "L0:|jmp L0", "rts"},
  });
}

TEST(MachineCode, PathsThatMultiplyAreGivenUp) {
  std::string branches;
  for (int i = 0; i < 10; ++i) {
    const std::string label = "L" + std::to_string(i);
    branches.append("ldx @g [volatile]|bmi ").append(label).append("|").append(label).append(":|");
  }
  check({{"too many paths", branches + "rts", branches + "rts"}});
}

TEST(MachineCode, MalformedCodeIsRefused) {
  using Function = mir::Function;
  using witness::Witness;
  constexpr auto kTable = "table(L0, L0)|ldx #1|jump_table 0|L0:|lda #0|rts";
  check({
      {"contract or frame", "rts", "rts",
       [](Function& f, Witness&) { f.contract.outputs.clear(); }},
      {"may not use sei", "rts", "sei|rts"},
      {"no such addressing mode", "rts", "ldx @g|rts",
       [](Function& f, Witness&) { f.code[0].mode = mir::Mode::absolute_x; }},
      {"only the linker", "rts", "ldx @g|rts",
       [](Function& f, Witness&) { f.code[0].mode = mir::Mode::zero_page; }},
      {"is no data", "rts", "ldx @g|L0:|rts",
       [](Function& f, Witness&) { f.code[0].operand.label = mir::LabelId(0); }},
      {"placed twice", "rts", "L0:|L1:|rts", [](Function& f, Witness&) { f.code[1] = f.code[0]; }},
      {"no label", "rts", "jmp L0|L0:|rts", [](Function& f, Witness&) { f.code[1] = f.code[2]; }},
      {"no label", "rts", "jmp L0|L0:|rts",
       [](Function& f, Witness&) { f.code[0].operand.offset = 1; }},
      {"no contract", "jmp @h", "jmp @h",
       [](Function& f, Witness&) { f.code[0].operand.offset = 1; }},
      {"reaches what is undefined", "rts", "nop|rts",
       [](Function& f, Witness&) { f.code.pop_back(); }},
      {kHolds, "lda #0|rts", kTable},
      {"no such jump table", "lda #0|rts", kTable,
       [](Function& f, Witness&) { f.jump_tables.clear(); }},
      {"reaches what is undefined", "lda #0|rts", "table(L0, L0)|jump_table 0|L0:|lda #0|rts"},
  });
}

}  // namespace
}  // namespace xcc::verifier
