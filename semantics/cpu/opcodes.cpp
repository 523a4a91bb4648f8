#include "semantics/cpu/opcodes.h"

#include "semantics/cpu/matrix.h"

namespace xcc::cpu {
namespace {

// The documented opcodes by operation and mode.
constexpr auto kEncodings = [] {
  std::array<std::array<std::optional<uint8_t>, kModeNames.size()>, kOpNames.size()> table{};
  for (size_t code = 0; code < kOpcodes.size(); ++code) {
    const Opcode& opcode = kOpcodes[code];
    if (!opcode.is_documented) continue;
    table[static_cast<size_t>(opcode.op)][static_cast<size_t>(opcode.mode)] = code;
  }
  return table;
}();

unsigned control_cycles(Op op, Mode mode) {
  using enum Op;
  if (op == brk) return 7;
  if (is_one_of(op, {jsr, rti, rts})) return 6;
  if (is_one_of(op, {pla, plp})) return 4;
  return mode == Mode::indirect ? 5 : 3;
}

}  // namespace

const std::array<Opcode, 256>& opcodes() { return kOpcodes; }

Kind kind_of(Op op, Mode mode) { return classify(op, mode); }

std::string_view name_of(Op op) { return kOpNames[static_cast<size_t>(op)]; }

std::optional<Op> op_named(std::string_view lower_case_name) {
  const size_t position = position_of(kOpNames, lower_case_name);
  if (position == kOpNames.size()) return std::nullopt;
  return static_cast<Op>(position);
}

std::optional<uint8_t> encode(Op op, Mode mode) {
  return kEncodings[static_cast<size_t>(op)][static_cast<size_t>(mode)];
}

unsigned size_of(Mode mode) {
  if (mode == Mode::implied) return 1;
  return mode >= Mode::absolute && mode <= Mode::indirect ? 3 : 2;
}

unsigned base_cycles(Op op, Mode mode) {
  static constexpr std::array<uint8_t, kModeNames.size()> kToRead{2, 2, 3, 4, 4, 4,
                                                                  4, 4, 5, 6, 5, 2};
  const Kind kind = classify(op, mode);
  if (kind == Kind::control) return control_cycles(op, mode);
  // Only a read can skip the cycle that carries into the high byte of the address.
  const bool may_carry =
      mode == Mode::absolute_x || mode == Mode::absolute_y || mode == Mode::indirect_y;
  return kToRead[static_cast<size_t>(mode)] + (may_carry && kind != Kind::read ? 1 : 0) +
         (kind == Kind::modify ? 2 : 0);
}

}  // namespace xcc::cpu
