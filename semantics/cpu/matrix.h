// The opcodes as constants, for the few files that need them while they are compiled. The others
// ask opcodes.h.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "semantics/cpu/opcodes.h"

namespace xcc::cpu {

inline constexpr auto kOpNames = std::to_array<std::string_view>({
    "adc", "and", "asl", "bcc", "bcs", "beq", "bit", "bmi", "bne", "bpl", "brk", "bvc", "bvs",
    "clc", "cld", "cli", "clv", "cmp", "cpx", "cpy", "dec", "dex", "dey", "eor", "inc", "inx",
    "iny", "jmp", "jsr", "lda", "ldx", "ldy", "lsr", "nop", "ora", "pha", "php", "pla", "plp",
    "rol", "ror", "rti", "rts", "sbc", "sec", "sed", "sei", "sta", "stx", "sty", "tax", "tay",
    "tsx", "txa", "txs", "tya", "alr", "anc", "ane", "arr", "dcp", "isc", "jam", "las", "lax",
    "lxa", "rla", "rra", "sax", "sbx", "sha", "shx", "shy", "slo", "sre", "tas",
});
static_assert(kOpNames.size() == static_cast<size_t>(Op::tas) + 1);

inline constexpr auto kModeNames = std::to_array<std::string_view>(
    {"imp", "imm", "zp ", "zpx", "zpy", "abs", "abx", "aby", "ind", "izx", "izy", "rel"});
static_assert(kModeNames.size() == static_cast<size_t>(Mode::relative) + 1);

// The opcode matrix: an operation and a mode in each cell of eight characters.
inline constexpr size_t kCellSize = 8;
inline constexpr std::string_view kMatrix =
    "brk imp ora izx jam imp slo izx nop zp  ora zp  asl zp  slo zp  "  // 00
    "php imp ora imm asl imp anc imm nop abs ora abs asl abs slo abs "
    "bpl rel ora izy jam imp slo izy nop zpx ora zpx asl zpx slo zpx "  // 10
    "clc imp ora aby nop imp slo aby nop abx ora abx asl abx slo abx "
    "jsr abs and izx jam imp rla izx bit zp  and zp  rol zp  rla zp  "  // 20
    "plp imp and imm rol imp anc imm bit abs and abs rol abs rla abs "
    "bmi rel and izy jam imp rla izy nop zpx and zpx rol zpx rla zpx "  // 30
    "sec imp and aby nop imp rla aby nop abx and abx rol abx rla abx "
    "rti imp eor izx jam imp sre izx nop zp  eor zp  lsr zp  sre zp  "  // 40
    "pha imp eor imm lsr imp alr imm jmp abs eor abs lsr abs sre abs "
    "bvc rel eor izy jam imp sre izy nop zpx eor zpx lsr zpx sre zpx "  // 50
    "cli imp eor aby nop imp sre aby nop abx eor abx lsr abx sre abx "
    "rts imp adc izx jam imp rra izx nop zp  adc zp  ror zp  rra zp  "  // 60
    "pla imp adc imm ror imp arr imm jmp ind adc abs ror abs rra abs "
    "bvs rel adc izy jam imp rra izy nop zpx adc zpx ror zpx rra zpx "  // 70
    "sei imp adc aby nop imp rra aby nop abx adc abx ror abx rra abx "
    "nop imm sta izx nop imm sax izx sty zp  sta zp  stx zp  sax zp  "  // 80
    "dey imp nop imm txa imp ane imm sty abs sta abs stx abs sax abs "
    "bcc rel sta izy jam imp sha izy sty zpx sta zpx stx zpy sax zpy "  // 90
    "tya imp sta aby txs imp tas aby shy abx sta abx shx aby sha aby "
    "ldy imm lda izx ldx imm lax izx ldy zp  lda zp  ldx zp  lax zp  "  // A0
    "tay imp lda imm tax imp lxa imm ldy abs lda abs ldx abs lax abs "
    "bcs rel lda izy jam imp lax izy ldy zpx lda zpx ldx zpy lax zpy "  // B0
    "clv imp lda aby tsx imp las aby ldy abx lda abx ldx aby lax aby "
    "cpy imm cmp izx nop imm dcp izx cpy zp  cmp zp  dec zp  dcp zp  "  // C0
    "iny imp cmp imm dex imp sbx imm cpy abs cmp abs dec abs dcp abs "
    "bne rel cmp izy jam imp dcp izy nop zpx cmp zpx dec zpx dcp zpx "  // D0
    "cld imp cmp aby nop imp dcp aby nop abx cmp abx dec abx dcp abx "
    "cpx imm sbc izx nop imm isc izx cpx zp  sbc zp  inc zp  isc zp  "  // E0
    "inx imp sbc imm nop imp sbc imm cpx abs sbc abs inc abs isc abs "
    "beq rel sbc izy jam imp isc izy nop zpx sbc zpx inc zpx isc zpx "  // F0
    "sed imp sbc aby nop imp isc aby nop abx sbc abx inc abx isc abx ";
static_assert(kMatrix.size() == 256 * kCellSize);

constexpr bool is_one_of(Op op, std::initializer_list<Op> ops) {
  return std::ranges::find(ops, op) != ops.end();
}

constexpr Kind classify(Op op, Mode mode) {
  using enum Op;
  if (mode == Mode::relative) return Kind::branch;
  if (is_one_of(op, {brk, jam, jmp, jsr, pha, php, pla, plp, rti, rts})) return Kind::control;
  if (mode == Mode::implied) return Kind::implied;
  if (is_one_of(op, {sta, stx, sty, sax, sha, shx, shy, tas})) return Kind::write;
  if (is_one_of(op, {asl, lsr, rol, ror, inc, dec, slo, sre, rla, rra, isc, dcp})) {
    return Kind::modify;
  }
  return Kind::read;
}

constexpr size_t position_of(const auto& names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

inline constexpr std::array<Opcode, 256> kOpcodes = [] {
  constexpr size_t kDocumentedNop = 0xEA, kSecondSbc = 0xEB;
  std::array<Opcode, 256> table{};
  for (size_t code = 0; code < table.size(); ++code) {
    const auto op = static_cast<Op>(position_of(kOpNames, kMatrix.substr(code * kCellSize, 3)));
    const auto mode =
        static_cast<Mode>(position_of(kModeNames, kMatrix.substr(code * kCellSize + 4, 3)));
    const bool is_duplicate = op == Op::nop ? code != kDocumentedNop : code == kSecondSbc;
    table[code] = {op, mode, classify(op, mode), op <= Op::tya && !is_duplicate};
  }
  return table;
}();

}  // namespace xcc::cpu
