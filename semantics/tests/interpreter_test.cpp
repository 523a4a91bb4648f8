// The IR interpreter: what it computes, what it traces, and why it stops.
#include "semantics/ir/interpreter.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "semantics/ir/text.h"

namespace xcc::ir {
namespace {

using End = Execution::End;
using Content = VolatileAccess::Content;

// `body` is that of @main, which gives an i8 and has the two-byte local @t.
Module program(const std::string& declarations, const std::string& body) {
  return parse("ir 1\nfile \"test.c\"\nlocal @t size 2\nfunction @main\nentry @main\n" +
                   declarations + "\nfunc @main() -> i8 locals(@t) {\n" + body + "\n}\n",
               "test.ir");
}

Execution run(const std::string& declarations, const std::string& body) {
  return interpret(program(declarations, body), 10'000'000);
}

TEST(Interpreter, BlockArgumentsMoveInParallel) {
  const Execution result = run("", R"(
      jump loop(i8 1, i8 2, i8 0)
    loop(%a: i8, %b: i8, %trips: i8):
      %next = add i8 %trips, 1
      switch %trips, 3: done, loop(%b, %a, %next)
    done:
      %tens = mul i8 %a, 10
      %both = add i8 %tens, %b
      return %both)");
  EXPECT_EQ(result.end, End::exited);
  EXPECT_EQ(result.status, 21);
  EXPECT_FALSE(result.used_uninitialised);
}

TEST(Interpreter, EachRunOfAFunctionHasItsOwnLocals) {
  const Execution result =
      run(R"(
    local @saved size 2
    func @sum(%n: i16) -> i16 locals(@saved) {
      store %n, @saved
      switch %n, 0: bottom, deeper
    bottom:
      return 0
    deeper:
      %less = sub i16 %n, 1
      %rest = call i16 @sum(%less)
      %mine = load i16 @saved
      %total = add i16 %rest, %mine
      return %total
    })",
          "%sum = call i16 @sum(i16 20000)\n%low = extract i8 %sum\nreturn %low");
  EXPECT_EQ(result.status, 20000 * 20001 / 2 % 256) << result.reason;
}

TEST(Interpreter, PortsAndExternalsGiveOutputAndStatus) {
  const std::string externals = "function @__xcc_putchar undefined\nfunction @__xcc_exit undefined";
  const std::string print = "store volatile i8 104, ptr 0xD7F0\ncall @__xcc_putchar(i8 105)\n";
  for (const char* exit : {"store volatile i8 7, ptr 0xD7F1", "call @__xcc_exit(i16 0x107)"}) {
    const Execution result = run(externals, print + exit + "\nunreachable");
    EXPECT_EQ(result.end, End::exited);
    EXPECT_EQ(result.output, "hi");
    EXPECT_EQ(result.status, 7);
  }
}

TEST(Interpreter, AFixedVariableIsTheMemoryAtItsAddress) {
  const Execution result = run("global @other size 9\nglobal @fixed size 2 data [3, 4] at 0x2001",
                               "store i16 0, @other+1\n%byte = load i8 ptr 0x2002\nreturn %byte");
  EXPECT_EQ(result.status, 4) << result.reason;
}

TEST(Interpreter, TheTraceNamesObjectsAndPointers) {
  const Module module =
      program("global @g size 4 exposed data [1, 2, 3]\nglobal @p size 2 pointer 0 @g+1", R"(
      %pointer = load volatile ptr @p
      %word = load volatile i16 %pointer
      store volatile i8 9, ptr 0xD01A
      %unset = load volatile i8 @t
      return 0)");
  const auto id = [&](std::string_view name) {
    return SymbolId(std::ranges::find(module.symbols, name, &Symbol::name) -
                    module.symbols.begin());
  };
  const std::vector<VolatileAccess> trace = interpret(module).trace;
  ASSERT_EQ(trace.size(), 6);
  EXPECT_EQ(trace[0].content, Content::pointer_low);
  EXPECT_EQ(trace[1].content, Content::pointer_high);
  EXPECT_EQ(trace[1].place, (Location{id("p"), 1}));
  EXPECT_EQ(trace[1].points_to, (Location{id("g"), 1}));
  EXPECT_EQ(trace[2], (VolatileAccess{{id("g"), 1}, false, 2}));
  EXPECT_EQ(trace[3], (VolatileAccess{{id("g"), 2}, false, 3}));
  EXPECT_EQ(trace[4], (VolatileAccess{{{}, 0xD01A}, true, 9}));
  EXPECT_EQ(trace[5].content, Content::unspecified);
}

TEST(Interpreter, AWildPointerReachesAnExposedObject) {
  const Execution result =
      run("global @g size 1 exposed data [42]",
          "%n = to_int i16 @g\n%p = to_ptr ptr %n\n%v = load i8 %p\nreturn %v");
  EXPECT_EQ(result.status, 42) << result.reason;
}

TEST(Interpreter, UninitialisedBitsAreFollowedOneByOne) {
  const std::string set_field =
      "%old = load i8 @t\n%kept = and i8 %old, 0xF0\n%new = or i8 %kept, 5\n"
      "store %new, @t\n%byte = load i8 @t\n";
  EXPECT_FALSE(
      run("", set_field + "%field = and i8 %byte, 0x0F\nreturn %field").used_uninitialised);
  EXPECT_TRUE(run("", set_field + "%field = and i8 %byte, 0x1F\nreturn %field").used_uninitialised);
}

TEST(Interpreter, StopsWithTheReasonAndThePlace) {
  struct Case {
    std::string declarations, body;
    End end;
    std::string reason;
  };
  const std::string leak =
      "local @l size 1 exposed\nfunc @leak() -> ptr locals(@l) {\nreturn @l\n}\n";
  const std::string second_run = R"(
    local @l size 1 exposed
    func @f(%old: ptr) -> ptr locals(@l) {
      %v = load i8 %old
      return @l
    })";
  const std::string callee =
      "function @f exposed\nglobal @p size 2 pointer 0 @f\nfunc @f(%x: i16) {\nreturn\n}";
  for (const auto& [declarations, body, end, reason] : std::vector<Case>{
           {"", "%v = load i16 @t+1 !12", End::undefined,
            "test.c:12: read of offset 2 of 't', which has 2 bytes"},
           {"", "store i8 0, @t-1", End::undefined, "in 'main': write to offset -1 of 't'"},
           {leak, "%p = call ptr @leak()\n%v = load i8 %p", End::undefined, "end of its life"},
           {second_run, "%p = call ptr @f(ptr 0x600)\n%q = call ptr @f(%p)", End::undefined,
            "end of its life"},
           {"global @c size 1 constant", "store i8 1, @c", End::undefined, "the constant 'c'"},
           {"global @g size 1", "%v = load i8 ptr 0x2001", End::undefined, "did not come from it"},
           {"", "%v = urem i8 1, 0", End::undefined, "division by zero"},
           {"", "%v = shl i16 1, 16", End::undefined, "shift of 16 bits by 16"},
           {callee, "%f = load ptr @p\ncall_indirect %f, i8 1", End::undefined,
            "wrong function type"},
           {"", "call_indirect ptr 0", End::undefined, "names no function"},
           {"", "unreachable\nnext:", End::undefined, "unreachable"},
           {"assembly \"nop\"()", "asm 0()", End::opaque, "asm block"},
           {"function @f undefined", "call @f()", End::opaque, "'f', which has no body"},
           {"", "jump spin\nspin:\njump spin\nnext:", End::step_limit, "still running"},
           {"func @f() {\ncall @f()\nreturn\n}", "call @f()", End::out_of_memory,
            "nest too deeply"},
           {"global @big size 60000", "", End::out_of_memory, "no room for 'big'"},
       }) {
    const Execution result = run(declarations, body + "\nreturn 0");
    EXPECT_EQ(result.end, end) << body;
    EXPECT_NE(result.reason.find(reason), std::string::npos) << result.reason;
  }
}

}  // namespace
}  // namespace xcc::ir
