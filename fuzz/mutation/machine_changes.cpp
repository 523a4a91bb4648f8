// The slips that selection or a pass could make in machine code.
#include <algorithm>
#include <array>

#include "fuzz/mutation/changes.h"
#include "semantics/mir/effects.h"

namespace xcc::fuzz {
namespace {

using mir::Inst;
using mir::Mode;
using mir::Op;

bool is_instruction(const Inst& inst) { return inst.kind == Inst::Kind::instruction; }
bool is_label(const Inst& inst) { return inst.kind == Inst::Kind::label; }
bool is_jump(const Inst& inst) { return is_instruction(inst) && inst.operand.label; }
bool names_callee(const Inst& inst) {
  return is_instruction(inst) && inst.operand.symbol && (inst.op == Op::jsr || inst.op == Op::jmp);
}
bool has_data(const Inst& inst) {
  return is_instruction(inst) && inst.mode != Mode::implied && !is_jump(inst) &&
         !names_callee(inst);
}
bool is_access(const Inst& inst) { return has_data(inst) && inst.mode != Mode::immediate; }

class MachineChanger {
 public:
  MachineChanger(mir::Function& fn, const SymbolTable& symbols, Dice& dice)
      : fn_(fn), symbols_(symbols), dice_(dice) {}

  void opcode() {
    Inst& inst = dice_.pick(fn_.code, is_instruction);
    inst.op = pick_op(inst.mode, names_callee(inst) || inst.op == Op::jmp);
  }

  void mode() {
    static constexpr std::array kModes{Mode::immediate,  Mode::absolute,   Mode::absolute_x,
                                       Mode::absolute_y, Mode::indirect_x, Mode::indirect_y};
    Inst& inst = dice_.pick(fn_.code, has_data);
    inst.mode = dice_.pick(kModes, [&](Mode any) { return cpu::encode(inst.op, any); });
  }

  void operand() { borrow_operand(has_data); }
  void callee() { borrow_operand(names_callee); }

  void constant() {
    int32_t& offset = dice_.pick(fn_.code, has_data).operand.offset;
    offset = static_cast<int32_t>(dice_.nudge(offset, 8));
  }

  void address_part() {
    const auto names_data = [](const Inst& any) { return has_data(any) && any.operand.symbol; };
    dice_.pick(fn_.code, names_data).operand.part = static_cast<mir::Operand::Part>(dice_.below(3));
  }

  void provenance() {
    Inst& inst = dice_.pick(fn_.code, [](const Inst& any) {
      return any.mode == Mode::indirect_x || any.mode == Mode::indirect_y;
    });
    inst.object = dice_.pick(fn_.code, has_data).operand.symbol;
  }

  void volatility() {
    Inst& inst = dice_.pick(fn_.code, is_access);
    inst.is_volatile = !inst.is_volatile;
  }

  void branch_sense() {
    Inst& inst = dice_.pick(fn_.code, [](const Inst& any) { return any.mode == Mode::relative; });
    constexpr uint8_t kSenseBit = 0x20;
    inst.op = cpu::opcodes()[*cpu::encode(inst.op, inst.mode) ^ kSenseBit].op;
  }

  void branch_target() {
    const mir::LabelId label = pick_label();
    dice_.pick(fn_.code, is_jump).operand.label = label;
  }

  void table_entry() {
    const mir::LabelId label = pick_label();
    dice_.pick(dice_.pick(fn_.jump_tables)) = label;
  }

  void drop() {
    const Inst& inst = dice_.pick(fn_.code, [](const Inst& any) { return !is_label(any); });
    fn_.code.erase(fn_.code.begin() + (&inst - fn_.code.data()));
  }

  void insert() {
    const Inst inst = dice_.one_in(2) ? Inst{.op = pick_op(Mode::implied, dice_.one_in(4))}
                                      : dice_.pick(fn_.code, is_instruction);
    fn_.code.insert(fn_.code.begin() + dice_.below(fn_.code.size()), inst);
  }

  void stray_store() {
    const SymbolId object =
        pick_symbol(symbols_, dice_.one_in(3) ? Symbol::Kind::global : Symbol::Kind::local, dice_);
    const Inst store{.op = Op::sta, .mode = Mode::absolute, .operand = {.symbol = object}};
    fn_.code.insert(fn_.code.begin() + dice_.below(fn_.code.size()), store);
  }

  void echo() {
    const Inst& inst = dice_.pick(fn_.code, [](const Inst& any) { return any.is_volatile; });
    Inst plain = inst;
    plain.is_volatile = false;
    fn_.code.insert(fn_.code.begin() + (&inst - fn_.code.data()), plain);
  }

  void swap() {
    const size_t at = dice_.below(fn_.code.size() - 1);
    std::swap(fn_.code[at], fn_.code[at + 1]);
  }

  void input() { move_one(fn_.contract.inputs); }
  void output() { move_one(fn_.contract.outputs); }
  void preserved() { fn_.contract.preserved.push_back(pick_register(mir::kRegisterCount)); }
  void recursion() { fn_.is_recursive = !fn_.is_recursive; }
  void floor() { fn_.stack_floor = dice_.below(fn_.stack_floor); }
  void local() { dice_.drop_one(fn_.locals); }
  void stacked() {
    uint32_t& offset = dice_.pick(fn_.stacked).offset;
    offset = dice_.nudge(offset, 4);
  }

 private:
  Op pick_op(Mode mode, bool is_control) {
    return dice_
        .pick(cpu::opcodes(),
              [&](const cpu::Opcode& any) {
                return any.is_documented && any.mode == mode &&
                       (any.kind == cpu::Kind::control) == is_control;
              })
        .op;
  }
  mir::LabelId pick_label() { return dice_.pick(fn_.code, is_label).operand.label; }
  mir::Register pick_register(size_t count) {
    return static_cast<mir::Register>(dice_.below(count));
  }

  void borrow_operand(bool (*fits)(const Inst&)) {
    const mir::Operand operand = dice_.pick(fn_.code, fits).operand;
    dice_.pick(fn_.code, fits).operand = operand;
  }

  void move_one(std::vector<mir::Location>& locations) {
    const mir::Location place =
        dice_.one_in(2) ? dice_.pick(locations) : mir::Location{.reg = pick_register(3)};
    dice_.pick(locations) = place;
  }

  mir::Function& fn_;
  const SymbolTable& symbols_;
  Dice& dice_;
};

constexpr auto kCodeChanges = std::to_array<Change<MachineChanger>>({
    {"opcode", &MachineChanger::opcode},
    {"addressing mode", &MachineChanger::mode},
    {"operand", &MachineChanger::operand},
    {"callee", &MachineChanger::callee},
    {"constant", &MachineChanger::constant},
    {"part of an address", &MachineChanger::address_part},
    {"provenance", &MachineChanger::provenance},
    {"volatile flag", &MachineChanger::volatility},
    {"branch sense", &MachineChanger::branch_sense},
    {"branch target", &MachineChanger::branch_target},
    {"jump table", &MachineChanger::table_entry},
    {"dropped instruction", &MachineChanger::drop},
    {"added instruction", &MachineChanger::insert},
    {"stray store", &MachineChanger::stray_store},
    {"plain copy of a volatile access", &MachineChanger::echo},
    {"swapped instructions", &MachineChanger::swap},
});

constexpr auto kInterfaceChanges = std::to_array<Change<MachineChanger>>({
    {"contract's input", &MachineChanger::input},
    {"contract's output", &MachineChanger::output},
    {"preserved register", &MachineChanger::preserved},
    {"recursive flag", &MachineChanger::recursion},
    {"stack floor", &MachineChanger::floor},
    {"dropped local", &MachineChanger::local},
    {"stacked local", &MachineChanger::stacked},
});

std::string_view make(const Change<MachineChanger>& change, mir::Function& fn,
                      const SymbolTable& symbols, Dice& dice) {
  const mir::Function before = fn;
  (MachineChanger(fn, symbols, dice).*change.make)();
  if (fn == before || fn.code.empty() || mir::falls_through(fn.code.back())) throw NoChoice{};
  return change.name;
}

}  // namespace

std::string_view change_code(mir::Function& fn, const SymbolTable& symbols, Dice& dice) {
  return make(dice.pick(kCodeChanges), fn, symbols, dice);
}

std::string_view change_interface(mir::Function& fn, const SymbolTable& symbols, Dice& dice) {
  return make(dice.pick(kInterfaceChanges), fn, symbols, dice);
}

std::string_view change_data(SymbolTable& symbols, Dice& dice) {
  Symbol& symbol = dice.pick(symbols, [](const Symbol& any) { return !any.data.empty(); });
  uint8_t& byte = dice.pick(symbol.data);
  byte = dice.nudge(byte, 8);
  return "initial data";
}

}  // namespace xcc::fuzz
