// The slips that a pass could make in a function of the IR.
#include <algorithm>
#include <array>

#include "fuzz/mutation/changes.h"
#include "semantics/domain/bits.h"
#include "semantics/ir/check.h"

namespace xcc::fuzz {
namespace {

using ir::BlockId;
using ir::Inst;
using ir::Op;
using ir::ValueId;

class IrChanger {
 public:
  IrChanger(ir::Function& fn, const SymbolTable& symbols, Dice& dice)
      : fn_(fn), symbols_(symbols), dice_(dice), cfg_(fn) {
    for (const BlockId block : cfg_.order()) {
      std::ranges::copy(fn[block].insts, std::back_inserter(insts_));
      std::ranges::copy(fn[block].parameters, std::back_inserter(defined_));
      for (const ValueId id : fn[block].insts) {
        defined_.push_back(id);
        for (ValueId& operand : fn[id].operands) uses_.push_back(&operand);
      }
      ir::for_each_operand(fn[block].terminator, [&](ValueId& use) { uses_.push_back(&use); });
    }
  }

  void opcode() {
    using Family = std::pair<Op, Op>;
    static constexpr std::array<Family, 5> kFamilies{{{Op::add, Op::ashr},
                                                      {Op::eq, Op::sle},
                                                      {Op::zext, Op::sext},
                                                      {Op::adc, Op::sbc_less},
                                                      {Op::rol, Op::ror}}};
    Inst& inst = pick_inst([](const Inst& any) { return ir::is_pure(any.op); });
    const auto [first, last] = dice_.pick(
        kFamilies, [&](Family any) { return inst.op >= any.first && inst.op <= any.second; });
    const auto lowest = static_cast<size_t>(first);
    set(inst.op, static_cast<Op>(lowest + dice_.below(static_cast<size_t>(last) - lowest + 1)));
  }

  void operand() {
    ValueId& use = *dice_.pick(uses_);
    set(use, dice_.pick(defined_, [&](ValueId id) { return fn_[id].type == fn_[use].type; }));
  }

  void operand_order() {
    Inst& inst = pick_inst([](const Inst& any) { return any.operands.size() > 1; });
    const size_t at = dice_.below(inst.operands.size() - 1);
    std::swap(inst.operands[at], inst.operands[at + 1]);
  }

  void constant() {
    ValueId& use = pick_use(ir::is_constant);
    Inst other = fn_[use];
    const unsigned width = other.symbol ? 16 : other.type.width;
    other.imm = dice_.nudge(other.imm, width) & low_mask(width);
    use = fn_.values.add(other);
  }

  void object() {
    ValueId& use = pick_use([](Op op) { return op != Op::constant && ir::is_constant(op); });
    Inst other = fn_[use];
    set(other.symbol, pick_symbol(symbols_, symbols_[other.symbol].kind, dice_));
    use = fn_.values.add(other);
  }

  void offset() {
    Inst& inst =
        pick_inst([](const Inst& any) { return ir::is_access(any.op) || any.op == Op::extract; });
    inst.imm = dice_.nudge(inst.imm, 4) & low_mask(16);
  }

  void callee() {
    set(pick_inst([](const Inst& any) { return any.op == Op::call; }).symbol,
        pick_symbol(symbols_, Symbol::Kind::function, dice_));
  }

  void provenance() {
    set(pick_inst([](const Inst& any) { return any.op == Op::to_ptr; }).symbol,
        dice_.one_in(2) ? SymbolId{} : pick_symbol(symbols_, Symbol::Kind::global, dice_));
  }

  void volatility() {
    Inst& inst = pick_inst([](const Inst& any) { return ir::is_access(any.op); });
    inst.is_volatile = !inst.is_volatile;
  }

  void branch_sense() {
    auto& edges = pick_end(2).edges;
    std::swap(edges[dice_.below(edges.size() - 1)], edges.back());
  }

  void branch_target() {
    ir::Edge& edge = dice_.pick(pick_end(1).edges);
    set(edge, dice_.pick(pick_end(1).edges));
  }

  void drop() {
    const ValueId id = dice_.pick(insts_);
    std::erase(fn_[cfg_.block_of(id)].insts, id);
    const Inst inst = fn_[id];
    if (inst.type == ir::kVoid) return;
    const bool passes_on = !inst.operands.empty() && fn_[inst.operands[0]].type == inst.type;
    const ValueId stand_in = passes_on ? inst.operands[0] : fn_.constant(inst.type, 0);
    for (ValueId* use : uses_) *use = *use == id ? stand_in : *use;
  }

  void repeat() {
    const Inst copy = pick_inst([](const Inst& any) { return !ir::is_pure(any.op); });
    const ValueId id = fn_.values.add(copy);
    auto& insts = fn_[dice_.pick(cfg_.order())].insts;
    insts.insert(insts.begin() + dice_.below(insts.size() + 1), id);
  }

  void echo() {
    const ValueId id = dice_.pick(insts_, [&](ValueId any) { return fn_[any].is_volatile; });
    Inst plain = fn_[id];
    plain.is_volatile = false;
    auto& insts = fn_[cfg_.block_of(id)].insts;
    insts.insert(std::ranges::find(insts, id) + 1, fn_.values.add(plain));
  }

  // Pure instructions commute, so the one that moves is an access, a call or a division.
  void swap() {
    const ValueId id = pick_effect();
    auto& insts = fn_[cfg_.block_of(id)].insts;
    const auto at = std::ranges::find(insts, id);
    const auto next =
        std::find_if(at + 1, insts.end(), [&](ValueId any) { return has_effect(any); });
    if (next == insts.end()) throw NoChoice{};
    std::rotate(at, at + 1, next + 1);
  }

  void hoist() {
    const ValueId id = pick_effect();
    const BlockId home = cfg_.block_of(id);
    if (home == ir::kEntry) throw NoChoice{};
    std::erase(fn_[home].insts, id);
    fn_[cfg_.dominator(home)].insts.push_back(id);
  }

 private:
  template <class T>
  static void set(T& place, const T& value) {
    if (place == value) throw NoChoice{};
    place = value;
  }

  template <class Test>
  Inst& pick_inst(Test fits) {
    return fn_[dice_.pick(insts_, [&](ValueId id) { return fits(fn_[id]); })];
  }
  ValueId& pick_use(bool (*fits)(Op)) {
    return *dice_.pick(uses_, [&](const ValueId* use) { return fits(fn_[*use].op); });
  }
  ir::Terminator& pick_end(size_t least_edges) {
    const auto fits = [&](BlockId id) { return fn_[id].terminator.edges.size() >= least_edges; };
    return fn_[dice_.pick(cfg_.order(), fits)].terminator;
  }
  bool has_effect(ValueId id) const {
    return !ir::is_pure(fn_[id].op) || ir::is_division(fn_[id].op);
  }
  ValueId pick_effect() {
    return dice_.pick(insts_, [&](ValueId id) { return has_effect(id); });
  }

  ir::Function& fn_;
  const SymbolTable& symbols_;
  Dice& dice_;
  ir::Cfg cfg_;
  std::vector<ValueId> insts_, defined_;
  std::vector<ValueId*> uses_;  // these stay valid when `values` grows, which moves each list whole
};

constexpr auto kChanges = std::to_array<Change<IrChanger>>({
    {"opcode", &IrChanger::opcode},
    {"operand", &IrChanger::operand},
    {"operand order", &IrChanger::operand_order},
    {"constant", &IrChanger::constant},
    {"object", &IrChanger::object},
    {"offset", &IrChanger::offset},
    {"callee", &IrChanger::callee},
    {"provenance", &IrChanger::provenance},
    {"volatile flag", &IrChanger::volatility},
    {"branch sense", &IrChanger::branch_sense},
    {"branch target", &IrChanger::branch_target},
    {"dropped instruction", &IrChanger::drop},
    {"repeated instruction", &IrChanger::repeat},
    {"plain copy of a volatile access", &IrChanger::echo},
    {"swapped instructions", &IrChanger::swap},
    {"hoisted instruction", &IrChanger::hoist},
});

}  // namespace

std::string_view change_code(ir::Function& fn, const ir::Module& module, Dice& dice) {
  const auto& change = dice.pick(kChanges);
  (IrChanger(fn, module.symbols, dice).*change.make)();
  if (ir::find_fault(module, fn)) throw NoChoice{};
  return change.name;
}

}  // namespace xcc::fuzz
