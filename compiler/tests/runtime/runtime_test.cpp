// Runs each routine on the simulator.
#include "compiler/link/routines/runtime.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "compiler/link/linker.h"
#include "compiler/tests/runtime/samples.h"
#include "semantics/mir/text.h"
#include "sim/machine/atari.h"

namespace xcc {
namespace {

using ir::Op;

void check(Arithmetic job) {
  SCOPED_TRACE(fmt::format("{} {} {} -> {}{}", ir::name_of(job.op), job.left, job.right, job.result,
                           job.is_signed ? " signed" : ""));
  using enum Arithmetic::Form;
  for (const Arithmetic::Form form : {usual, fast, small}) {
    job.form = form;
    EXPECT_EQ(find_wrong_sample({}, job), std::nullopt) << "form " << static_cast<int>(form);
  }
}

TEST(Runtime, Multiplies) {
  constexpr unsigned kWidths[][3] = {{1, 1, 1}, {1, 1, 2}, {2, 1, 2}, {1, 2, 2},
                                     {2, 2, 2}, {2, 1, 3}, {2, 2, 3}, {2, 2, 4},
                                     {3, 3, 3}, {4, 4, 4}, {4, 4, 8}, {8, 8, 8}};
  for (const auto& [left, right, result] : kWidths) {
    for (const bool has_signs : {false, true}) check({Op::mul, left, right, result, has_signs});
  }
}

TEST(Runtime, Divides) {
  constexpr unsigned kWidths[][2] = {{1, 1}, {2, 1}, {2, 2}, {3, 3}, {4, 2}, {4, 4}, {8, 8}};
  for (const auto& [left, right] : kWidths) {
    for (const Op op : {Op::udiv, Op::urem, Op::sdiv, Op::srem}) check({op, left, right, left});
  }
}

TEST(Runtime, Shifts) {
  for (const unsigned width : {1, 2, 3, 4, 8}) {
    for (const Op op : {Op::shl, Op::lshr, Op::ashr}) check({op, width, 1, width});
  }
}

TEST(Runtime, WritesExitsAndCallsThroughPointers) {
  mir::Program program = mir::parse(R"(mir 1
    function @__xcc_putchar undefined
    function @__xcc_exit undefined
    function @__xcc_call_indirect undefined
    entry @main
    func @main() {
      lda #'h'
      jsr @__xcc_putchar
      lda #'\n'
      jsr @__xcc_call_indirect
      lda #7
      jsr @__xcc_exit
      brk
    })",
                                    "test.mir");
  Runtime runtime(program);
  const SymbolId putchar = *runtime.add("__xcc_putchar");
  EXPECT_EQ(runtime.add("__xcc_putchar"), putchar);
  EXPECT_EQ(runtime.add("__xcc_absent"), std::nullopt);
  runtime.add("__xcc_exit");
  const auto target = program.functions.at(*runtime.add("__xcc_call_indirect")).contract.inputs;
  auto& code = program.functions.at(program.entry).code;
  for (const auto part : {mir::Operand::Part::low, mir::Operand::Part::high}) {
    const mir::Location& byte = target[part == mir::Operand::Part::low ? 0 : 1];
    code.insert(code.begin() + 2, {{.op = mir::Op::lda,
                                    .mode = mir::Mode::immediate,
                                    .operand = {.symbol = putchar, .part = part}},
                                   {.op = mir::Op::sta,
                                    .mode = mir::Mode::absolute,
                                    .operand = {.symbol = byte.symbol, .offset = byte.offset}}});
  }
  const sim::Outcome outcome = sim::run_atari(link(program, builtin_target("atari")), {10'000});
  EXPECT_EQ(outcome.output, "h\n");
  EXPECT_EQ(outcome.status, 7);
}

}  // namespace
}  // namespace xcc
