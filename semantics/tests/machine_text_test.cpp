// Machine code as text, and the assembler of `__asm` blocks.
#include <gtest/gtest.h>

#include "semantics/mir/assembler.h"
#include "semantics/mir/text.h"

namespace xcc::mir {
namespace {

TEST(MachineText, RoundTrips) {
  const std::string text = R"(mir 1
file "a.c"
global @g size 4 exposed data [1, 2]
local @t size 2
local @s size 1
function @f
entry @f

assembly labels 1 {
L0:
  lda z:$10,x
  bne L0
}

func @f(a, @t:2) -> c, @t+1 preserves(y) locals(@t) stacked(@s at 3) floor 40 recursive labels 9 {
  table(L7, L2)
  lda #<@g+1 !3
L7: [frequency 8]
  sta (@t),y [volatile, into @g]
  ldx @g-1,y
  asl
  inline_asm 0
  jump_table 0
L2: [frequency 1]
  jmp ($FFFC)
}
)";
  EXPECT_EQ(print(parse(text, "t.mir")), text);
}

TEST(MachineText, MistakesHaveTheirPlace) {
  const std::pair<std::string, std::string> cases[] = {
      {"bne nowhere\nrts", "t.mir:3:5: error: there is no label 'nowhere'"},
      {"x:\nx:\nrts", "t.mir:4:1: error: the label 'x' is defined twice"},
      {"lda @g\nrts", "t.mir:3:5: error: '@g' is not declared"},
      {"jump_table 0", "t.mir:3:12: error: nothing with this number is declared above"},
      {"nop", "t.mir:2:6: error: '@f' runs past its last instruction"},
  };
  for (const auto& [body, message] : cases) {
    try {
      parse("mir 1\nfunc @f() {\n" + body + "\n}", "t.mir");
      ADD_FAILURE() << body;
    } catch (const InputError& error) {
      EXPECT_EQ(error.what(), message);
    }
  }
}

// Gives the block in the text form, with its one outside name standing for @v, or its error.
std::string assembled(const std::string& text) {
  Program program;
  const Operand address{program.symbols.add({.name = "v"})};
  try {
    const std::vector addresses(scan_assembly(text).names.size(), address);
    const std::string printed =
        print(program, {.symbol = address.symbol, .code = assemble(text, addresses).code});
    return printed.substr(printed.find('\n') + 1);
  } catch (const AsmError& error) {
    return std::to_string(error.line) + ":" + std::to_string(error.column) + ": " + error.what();
  }
}

TEST(Assembler, ReadsEachSpellingAndPlacesEachMistake) {
  const std::pair<std::string, std::string> cases[] = {
      {"LDA #$2a; Ldx #%10_1010;\r\n\n ldy #0x2A", "  lda #$2A\n  ldx #$2A\n  ldy #$2A\n}\n"},
      {"lda #';'; cmp #'\\n'; adc #-1", "  lda #$3B\n  cmp #$0A\n  adc #$FF\n}\n"},
      {"asl A; lda a; sta 1+a,Y", "  asl\n  lda @v\n  sta @v+1,y\n}\n"},
      {"lda #<(v+1); ldx #>&v; ldy #>$1234", "  lda #<@v+1\n  ldx #>@v\n  ldy #$12\n}\n"},
      {"lda $80,x; lda a:$80; lda (v,X); jmp (v)",
       "  lda z:$80,x\n  lda $80\n  lda (@v,x)\n  jmp (@v)\n}\n"},
      {"one: @two: dex\nbne one; beq @two", "L0:\nL1:\n  dex\n  bne L0\n  beq L1\n}\n"},
      {"nop\n  lax v", "2:3: 'lax' is not a documented 6502 instruction"},
      {"nop; sta #1", "1:10: 'sta' has no such addressing mode"},
      {"lda", "1:4: 'lda' needs an operand"},
      {"lda #256", "1:5: the value does not fit in a byte"},
      {"lda $10000", "1:5: expected a number from 0 to 65535"},
      {"lda #v", "1:5: an address has two bytes: choose one with '#<' or '#>'"},
      {"lda ($100),y", "1:5: this mode needs an address in page zero"},
      {"lda v-v", "1:7: an operand can only be one name plus or minus numbers"},
      {"bne v", "1:5: a branch must go to a label"},
      {"x: nop\nx: nop", "2:1: the label 'x' is defined twice"},
      {"nop nop", "1:5: 'nop' has no such addressing mode"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(assembled(text), expected) << text;
}

TEST(Assembler, TakesNamesOfNumbers) {
  const std::string text = "lda #K+K";
  EXPECT_EQ(scan_assembly(text, [](const std::string&) { return 5; }).names.size(), 1U);
  EXPECT_EQ(assemble(text, std::vector<Operand>{{.offset = 5}}).code.at(0).operand,
            Operand{.offset = 10});
}

TEST(Assembler, ListsOutsideNamesOnce) {
  const auto names = scan_assembly("loop: lda #<&p\n sta q; lda #>q; sta p; jmp loop").names;
  ASSERT_EQ(names.size(), 2U);
  EXPECT_EQ(std::tuple(names[0].name, names[0].is_bare_immediate), std::tuple("p", false));
  EXPECT_EQ(std::tuple(names[1].name, names[1].line, names[1].column, names[1].is_bare_immediate),
            std::tuple("q", 2U, 15U, true));
}

}  // namespace
}  // namespace xcc::mir
