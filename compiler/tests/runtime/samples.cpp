#include "compiler/tests/runtime/samples.h"

#include <fmt/core.h>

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

}  // namespace

std::optional<std::string> find_wrong_sample(mir::Program program, const Arithmetic& job) {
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
  if (output.size() != operands.size() * job.result) return "it does not finish";
  for (size_t k = 0; k < operands.size(); ++k) {
    const auto [left, right] = operands[k];
    uint64_t result = 0;
    for (unsigned i = job.result; i-- > 0;)
      result = result << 8 | static_cast<uint8_t>(output[k * job.result + i]);
    if (result != cut(on_host(job, left, right), job.result))
      return fmt::format("{:#x} and {:#x} give {:#x}", left, right, result);
  }
  return std::nullopt;
}

}  // namespace xcc
