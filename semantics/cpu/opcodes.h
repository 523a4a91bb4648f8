// The instruction set of the NMOS 6502.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace xcc::cpu {

enum class Op : uint8_t {
  adc,
  and_,
  asl,
  bcc,
  bcs,
  beq,
  bit,
  bmi,
  bne,
  bpl,
  brk,
  bvc,
  bvs,
  clc,
  cld,
  cli,
  clv,
  cmp,
  cpx,
  cpy,
  dec,
  dex,
  dey,
  eor,
  inc,
  inx,
  iny,
  jmp,
  jsr,
  lda,
  ldx,
  ldy,
  lsr,
  nop,
  ora,
  pha,
  php,
  pla,
  plp,
  rol,
  ror,
  rti,
  rts,
  sbc,
  sec,
  sed,
  sei,
  sta,
  stx,
  sty,
  tax,
  tay,
  tsx,
  txa,
  txs,
  tya,
  // Undocumented.
  alr,
  anc,
  ane,
  arr,
  dcp,
  isc,
  jam,
  las,
  lax,
  lxa,
  rla,
  rra,
  sax,
  sbx,
  sha,
  shx,
  shy,
  slo,
  sre,
  tas,
};

enum class Mode : uint8_t {
  implied,  // also the accumulator forms of the shifts
  immediate,
  zero_page,
  zero_page_x,
  zero_page_y,
  absolute,
  absolute_x,
  absolute_y,
  indirect,
  indirect_x,
  indirect_y,
  relative,
};

// How an instruction uses its operand.
enum class Kind : uint8_t {
  read,
  write,
  modify,   // reads a byte of memory and writes it back changed
  implied,  // touches registers alone
  branch,
  control,  // uses the stack or sets the program counter
};

struct Opcode {
  Op op;
  Mode mode;
  Kind kind;
  bool is_documented;
};

// All 256, by their first byte.
const std::array<Opcode, 256>& opcodes();

Kind kind_of(Op op, Mode mode);

std::string_view name_of(Op op);
std::optional<Op> op_named(std::string_view lower_case_name);

// The documented opcode for an operation in a mode, if there is one.
std::optional<uint8_t> encode(Op op, Mode mode);

// The instruction's length, opcode included.
unsigned size_of(Mode mode);

// The cycles of a documented instruction that crosses no page and, if it is a branch, is not taken.
unsigned base_cycles(Op op, Mode mode);

}  // namespace xcc::cpu
