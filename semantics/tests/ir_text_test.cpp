// The IR as text: round trips, and errors with their places.
#include <gtest/gtest.h>

#include "semantics/ir/text.h"
#include "semantics/support/error.h"

namespace xcc::ir {
namespace {

// Everything that a module can hold, as the printer writes it.
constexpr std::string_view kEverything = R"ir(ir 1
file "a \22quoted\22 name.c"
file "b.c"
global @table size 6 external constant exposed zero_page data [1, 255] pointer 2 @table-1 !1:7
local @"x y" size 2 exposed
function @outside undefined
removed @gone
function @main exposed
entry @main
assembly "lda x\nrts"("x")

func @main(%0: i8, %1: ptr) -> i16 locals(@"x y") library never_inline {
  %2 = load volatile i16 %1, %0 offset 0xFFFF !3
  store <@table+1, ptr 0xD01A
  %4 = extract i8 %2 offset 8 !1:4
  %5 = concat i24 %4, >@table, i8 0
  %6 = to_ptr ptr %2 into @table
  %7 = adc i8 %0, 1, i1 0
  %8 = call i16 @outside(%6, i64 0xFFFFFFFFFFFFFFFF)
  call_indirect @main, %7
  asm 0(@"x y")
  switch %0, 1: b1(%8), 200: b2, b3 !9
b1(%11: i16):
  %12 = slt i1 %11, i16 0
  branch %12, b1(i16 1), b2
b2:
  return i16 5
b3:
  unreachable
}
)ir";

TEST(IrText, RoundTripsEverything) { EXPECT_EQ(print(parse(kEverything, "a.ir")), kEverything); }

TEST(IrText, IgnoresLineEndingsBlankLinesAndComments) {
  std::string varied = "\xEF\xBB\xBF\r\n";
  for (const char c : kEverything) varied += c == '\n' ? "\t; note\r\n\r\n" : std::string(1, c);
  EXPECT_EQ(print(parse(varied, "a.ir")), kEverything);
}

TEST(IrText, EachPrefixParsesOrIsRefused) {
  size_t refused = 0;
  for (size_t length = 0; length < kEverything.size(); ++length) {
    try {
      parse(kEverything.substr(0, length), "a.ir");
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, kEverything.size() / 2);
}

TEST(IrText, ErrorsHaveTheirPlace) {
  const std::pair<std::string, std::string> cases[] = {
      {"ir 2", "a.ir:1:4: error: this xcc reads only version 1"},
      {"ir 1\nglobal @a\nlocal @a", "a.ir:3:7: error: '@a' is declared twice"},
      {"ir 1\nglobal @a data [256]", "a.ir:2:17: error: '256' is not a number of 8 bits"},
      {"ir 1\nfunc @f() {\n jump away\n}", "a.ir:3:7: error: 'away' is not defined"},
      {"ir 1\nfunc @f() {\n store 1, @f\n}", "a.ir:3:8: error: expected an operand"},
      {"ir 1\nfunc @f(%a: i8) -> i16 {\n return %a\n}", "a.ir:2:6: error: in @f, block 0"},
  };
  for (const auto& [text, message] : cases) {
    try {
      parse(text, "a.ir");
      ADD_FAILURE() << text;
    } catch (const InputError& error) {
      EXPECT_EQ(std::string(error.what()).substr(0, message.size()), message);
    }
  }
}

}  // namespace
}  // namespace xcc::ir
