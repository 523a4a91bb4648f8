// Runs each arithmetic routine on the simulator, against the host's arithmetic.
#include "compiler/link/runtime.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "compiler/link/linker.h"
#include "semantics/ir/declarations.h"
#include "semantics/mir/text.h"
#include "sim/machine/atari.h"

namespace xcc {
namespace {

using ir::Op;

uint64_t cut(uint64_t bits, unsigned bytes) { return bits & UINT64_MAX >> (64 - 8 * bytes); }

int64_t extend(uint64_t bits, unsigned bytes) {
  return static_cast<int64_t>(bits << (64 - 8 * bytes)) >> (64 - 8 * bytes);
}

bool is_signed(const Arithmetic& job) {
  return job.is_signed || job.op == Op::sdiv || job.op == Op::srem || job.op == Op::ashr;
}

uint64_t on_host(const Arithmetic& job, uint64_t left, uint64_t right) {
  const auto signed_left = static_cast<int64_t>(left), signed_right = static_cast<int64_t>(right);
  // clang-format off
  switch (job.op) {
    case Op::udiv: return left / right;
    case Op::urem: return left % right;
    case Op::sdiv: return signed_right == -1 ? -left : signed_left / signed_right;
    case Op::srem: return signed_right == -1 ? 0 : signed_left % signed_right;
    case Op::shl:  return left << right;
    case Op::lshr: return left >> right;
    case Op::ashr: return signed_left >> right;
    default:       return left * right;
  }
  // clang-format on
}

// The edges of every byte, and random numbers of every length and sign.
std::vector<uint64_t> samples(unsigned bytes, std::mt19937_64& random) {
  std::vector<uint64_t> values{0, 1, 10};
  for (unsigned length = 1; length <= bytes; length += length < 4 ? 1 : 4) {
    const uint64_t all = cut(UINT64_MAX, length);
    values.insert(values.end(), {all, all + 1, all / 2, all / 2 + 1, ~(all / 2)});
    for (unsigned i = 0; i < 12 / bytes; ++i)
      values.push_back(cut(random(), length) * (i % 3 == 2 ? -1 : 1));
  }
  return values;
}

// A program that feeds the routine each case in `cases`, and outputs the results.
Image driver(mir::Program program, const RoutineCall& call, const std::vector<uint8_t>& cases) {
  const auto transfer = [&](std::string_view op, const mir::Location& at,
                            const std::string& other) {
    const std::string byte =
        at.symbol ? ir::show_symbol(program.symbols, at.symbol, at.offset) : "";
    if (!at.symbol)
      return fmt::format("{}{} {}\n", op, mir::kRegisterNames[static_cast<size_t>(at.reg)], other);
    return fmt::format("pha\nlda {}\nsta {}\npla\n", op == "ld" ? other : byte,
                       op == "ld" ? byte : other);
  };
  std::string body;
  unsigned size = 0;
  for (const auto* operand : {&call.left, &call.right}) {
    for (const mir::Location& at : *operand)
      body += transfer("ld", at, fmt::format("@case+{}", size++));
  }
  body += "jsr " + ir::show_symbol(program.symbols, call.routine) + "\n";
  for (const mir::Location& at : call.result) body += transfer("st", at, "$D7F0");
  const std::string text =
      mir::print(program) + fmt::format(R"(
    global @cases size {0} data [{1}]
    global @next size 2 pointer 0 @cases
    global @case size {2}
    entry @main
    func @main() {{
    loop:
      ldy #{2}-1
    copy:
      lda (@next),y
      sta @case,y
      dey
      bpl copy
      {3}
      clc
      lda @next
      adc #{2}
      sta @next
      bcc test
      inc @next+1
    test:
      cmp #<@cases+{0}
      lda @next+1
      sbc #>@cases+{0}
      bcc loop
      rts
    }})",
                                        cases.size(), ir::join(cases, ir::show_number), size, body);
  return link(mir::parse(text, "driver.mir"), builtin_target("atari"));
}

void check(const Arithmetic& job) {
  SCOPED_TRACE(fmt::format("{} {} {} -> {}{}", ir::name_of(job.op), job.left, job.right, job.result,
                           job.is_signed ? " signed" : ""));
  mir::Program program;
  const RoutineCall call = Runtime(program).add(job);
  std::mt19937_64 random(6502);
  const auto widen = [&](uint64_t bits, unsigned bytes) {
    return is_signed(job) ? extend(bits, bytes) : cut(bits, bytes);
  };
  std::vector<std::pair<uint64_t, uint64_t>> operands;
  std::vector<uint8_t> cases;
  for (const uint64_t first : samples(job.left, random)) {
    for (const uint64_t second : samples(job.right, random)) {
      const uint64_t left = widen(first, job.left);
      const uint64_t right =
          ir::is_shift(job.op) ? second % (8 * job.left) : widen(second, job.right);
      if (right == 0 && ir::is_division(job.op)) continue;
      operands.emplace_back(left, right);
      for (size_t i = 0; i < call.left.size(); ++i) cases.push_back(left >> (8 * i));
      for (size_t i = 0; i < call.right.size(); ++i) cases.push_back(right >> (8 * i));
    }
  }
  const std::string output = sim::run_atari(driver(program, call, cases), {100'000'000}).output;
  ASSERT_EQ(output.size(), operands.size() * job.result);
  for (size_t k = 0; k < operands.size(); ++k) {
    const auto [left, right] = operands[k];
    uint64_t result = 0;
    for (unsigned i = job.result; i-- > 0;)
      result = result << 8 | static_cast<uint8_t>(output[k * job.result + i]);
    ASSERT_EQ(result, cut(on_host(job, left, right), job.result))
        << std::hex << left << ", " << right;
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
