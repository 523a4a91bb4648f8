#include "compiler/random/machine_program.h"

#include <fmt/core.h>

#include <algorithm>

namespace xcc::mir {

// {0} is a byte of memory, {1} that or an immediate, and {2} a label further on.
// clang-format off
static constexpr std::string_view kLines[] = {
    "lda {1}", "ldx {1}", "ldy {1}", "lda {1}", "ldx {1}", "ldy {1}", "sta {0}", "stx {0}",
    "sty {0}", "sta {0}", "tax", "tay", "txa", "tya", "inx", "dey", "clc", "sec", "rol",
    "inc {0}", "lsr {0}", "adc {1}", "sbc {1}", "and {1}", "ora {1}", "cmp {1}", "cpx {1}",
    "cpy #0", "bit {0}", "bne {2}", "beq {2}", "bcc {2}", "bcs {2}", "bmi {2}", "jmp {2}",
    "jsr @callee", "sta $D7F0 [volatile]", "ldy #1\nsta (@p),y", "ldx #1\ninc @g,x",
    "lda {0}\nadc #0\nsta {0}", "lda {0}\nclc\nadc #1\nsta {0}",
};
// clang-format on
static constexpr std::string_view kOperands[] = {"@g", "@g+1", "@t", "@t+1",
                                                 "@u", "#0",   "#1", "#$FF"};
static constexpr size_t kMemoryOperands = 5, kLinesPerLabel = 4;

std::string random_program_text(std::span<const uint16_t> choices) {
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

}  // namespace xcc::mir
