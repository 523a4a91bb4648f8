// Random machine code goes through the whole schedule. Every step must be proved, and the linked
// program must give the same output on the simulator.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "compiler/link/linker.h"
#include "compiler/machine/schedule.h"
#include "semantics/mir/text.h"
#include "sim/machine/atari.h"
#include "verifier/verifier.h"

namespace xcc {
namespace {

// {0} is a byte of memory, {1} that or an immediate, and {2} a label further on.
constexpr std::string_view kLines[] = {"lda {1}",
                                       "ldx {1}",
                                       "ldy {1}",
                                       "lda {1}",
                                       "ldx {1}",
                                       "ldy {1}",
                                       "sta {0}",
                                       "stx {0}",
                                       "sty {0}",
                                       "sta {0}",
                                       "tax",
                                       "tay",
                                       "txa",
                                       "tya",
                                       "inx",
                                       "dey",
                                       "clc",
                                       "sec",
                                       "rol",
                                       "inc {0}",
                                       "lsr {0}",
                                       "adc {1}",
                                       "sbc {1}",
                                       "and {1}",
                                       "ora {1}",
                                       "cmp {1}",
                                       "cpx {1}",
                                       "cpy #0",
                                       "bit {0}",
                                       "bne {2}",
                                       "beq {2}",
                                       "bcc {2}",
                                       "bcs {2}",
                                       "bmi {2}",
                                       "jmp {2}",
                                       "jsr @callee",
                                       "sta $D7F0 [volatile]",
                                       "ldy #1\nsta (@p),y",
                                       "ldx #1\ninc @g,x",
                                       "lda {0}\nadc #0\nsta {0}",
                                       "lda {0}\nclc\nadc #1\nsta {0}"};
constexpr std::string_view kOperands[] = {"@g", "@g+1", "@t", "@t+1", "@u", "#0", "#1", "#$FF"};
constexpr size_t kMemoryOperands = 5, kLinesPerLabel = 4;

std::string program_text(const std::vector<uint16_t>& choices) {
  std::string body;
  const size_t last_label = (choices.size() + kLinesPerLabel - 1) / kLinesPerLabel;
  for (size_t i = 0; i < choices.size(); ++i) {
    const size_t label = i / kLinesPerLabel, choice = choices[i] / std::size(kLines);
    if (i % kLinesPerLabel == 0) body += fmt::format("L{}:\n", label);
    body +=
        fmt::format(fmt::runtime(kLines[choices[i] % std::size(kLines)]),
                    kOperands[choice % kMemoryOperands], kOperands[choice % std::size(kOperands)],
                    fmt::format("L{}", std::min(label + 1 + choice % 3, last_label))) +
        "\n";
  }
  return fmt::format(R"(mir 1
    global @g size 2 exposed data [3, 200]
    global @p size 2 pointer 0 @g
    global @trips size 1 data [3]
    local @t size 2
    local @u size 1
    local @argument size 1
    entry @main
    func @callee(a) -> a, x, y, c, z, n, v locals(@argument) {{
      sta @argument
      clc
      adc @g
      sta @g+1
      tax
      ldy @argument
      rts
    }}
    func @main() -> a locals(@t, @u) {{
      lda #7
      jsr @callee
      sta @t
      stx @t+1
      sty @u
    loop:
      {}L{}:
      dec @trips
      bne loop
      eor @t
      eor @g
      eor @g+1
      rts
    }})",
                     body, last_label);
}

std::pair<std::string, int> behaviour(const mir::Program& program, const Target& target) {
  const sim::Outcome outcome = sim::run_atari(link(program, target), {100'000});
  return {outcome.output + outcome.reason, outcome.status};
}

TEST(MachinePasses, KeepTheMeaningOfRandomCode) {
  const Target target = builtin_target("atari");
  verifier::Verifier checker;
  EXPECT_TRUE(rc::check([&] {
    const auto choices = *rc::gen::container<std::vector<uint16_t>>(
        rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint16_t>()));
    mir::Program program = mir::parse(program_text(choices), "random.mir");
    const auto expected = behaviour(program, target);
    for (const Pass& pass : machine_passes()) {
      mir::Function& fn = program.functions.at(program.entry);
      const auto rewrite = std::get<MachinePass>(pass.run)(fn, program, {});
      if (!rewrite) continue;
      const verifier::Result result = checker.check(program, rewrite->function, rewrite->witness);
      if (result.verdict != verifier::Verdict::proved)
        RC_FAIL(fmt::format("{}: {}\n{}{}", pass.name, result.reason, print(program, fn),
                            print(program, rewrite->function)));
      fn = rewrite->function;
    }
    RC_ASSERT(behaviour(program, target) == expected);
  }));
}

}  // namespace
}  // namespace xcc
