// Most of these make the witness claim more, or demand less, as one would that hid a wrong step.
#include <array>

#include "fuzz/mutation/changes.h"
#include "semantics/domain/bits.h"

namespace xcc::fuzz {
namespace {

using witness::Cut;
using witness::Expr;
using witness::ExprId;
using witness::Side;

class WitnessChanger {
 public:
  WitnessChanger(witness::Witness& witness, const SymbolTable& symbols, Dice& dice)
      : witness_(witness), symbols_(symbols), dice_(dice) {}

  void drop_cut() { dice_.drop_one(witness_.cuts); }

  void move_cut() {
    const auto end = dice_.one_in(2) ? &Cut::source : &Cut::target;
    const witness::Point point = dice_.nudge(pick_cut().*end, 3);
    pick_cut().*end = point;
  }

  // A second cut at the same point, which demands nothing.
  void add_cut() {
    const Cut& model = pick_cut();
    witness_.cuts.insert(witness_.cuts.begin(), Cut{model.source, model.target});
  }

  void drop_equation() { dice_.drop_one(pick_cut().equations); }

  void add_equation() {
    const witness::Equation equation{dice_.pick(pick_cut().equations).place, pick_expr()};
    pick_cut().equations.push_back(equation);
  }

  void swap_sides() {
    auto& [place, value] = dice_.pick(pick_cut().equations);
    std::swap(place, value);
  }

  void variable() {
    Expr& expr = dice_.pick(witness_.exprs,
                            [](const Expr& any) { return any.kind == Expr::Kind::variable; });
    expr.variable = dice_.nudge(expr.variable, 3);
  }

  void side() {
    Expr& expr = dice_.pick(witness_.exprs,
                            [](const Expr& any) { return any.kind != Expr::Kind::operation; });
    expr.side = expr.side == Side::source ? Side::target : Side::source;
  }

  void constant() {
    ir::Inst& inst =
        dice_
            .pick(witness_.exprs,
                  [](const Expr& any) {
                    return any.kind == Expr::Kind::operation && ir::is_constant(any.operation.op);
                  })
            .operation;
    inst.imm = dice_.nudge(inst.imm, inst.type.width) & low_mask(inst.type.width);
  }

  void false_claim() {
    const ExprId never = witness_.constant(ir::kI1, 0);
    pick_claims().push_back(never);
  }

  void drop_claim() { dice_.drop_one(pick_claims()); }

  void excuse_memory() {
    const SymbolId global = pick_symbol(symbols_, Symbol::Kind::global, dice_);
    const ExprId byte = witness_.memory(
        Side::source, ir::kI8, witness_.address(global, dice_.below(symbols_[global].size)));
    for (Cut& cut : witness_.cuts) cut.differing.push_back(byte);
    if (witness_.cuts.empty()) throw NoChoice{};
  }

  void hint() {
    const ExprId other = pick_expr();
    dice_.pick(dice_.one_in(2) ? witness_.value_hints : witness_.pointer_hints).second = other;
  }

  void drop_inlining() { dice_.drop_one(witness_.inlinings); }

  void inlined_local() {
    const SymbolId other = pick_symbol(symbols_, Symbol::Kind::local, dice_);
    dice_.pick(dice_.pick(witness_.inlinings).locals) = other;
  }

 private:
  Cut& pick_cut() { return dice_.pick(witness_.cuts); }
  ExprId pick_expr() { return ExprId(dice_.below(witness_.exprs.size())); }
  std::vector<ExprId>& pick_claims() {
    Cut& cut = pick_cut();
    return dice_.one_in(2) ? cut.conditions : cut.invariants;
  }

  witness::Witness& witness_;
  const SymbolTable& symbols_;
  Dice& dice_;
};

constexpr auto kChanges = std::to_array<Change<WitnessChanger>>({
    {"dropped cut", &WitnessChanger::drop_cut},
    {"moved cut", &WitnessChanger::move_cut},
    {"added cut", &WitnessChanger::add_cut},
    {"dropped equation", &WitnessChanger::drop_equation},
    {"added equation", &WitnessChanger::add_equation},
    {"reversed equation", &WitnessChanger::swap_sides},
    {"witness's variable", &WitnessChanger::variable},
    {"witness's side", &WitnessChanger::side},
    {"witness's constant", &WitnessChanger::constant},
    {"false claim", &WitnessChanger::false_claim},
    {"dropped claim", &WitnessChanger::drop_claim},
    {"excused memory", &WitnessChanger::excuse_memory},
    {"hint", &WitnessChanger::hint},
    {"dropped inlining", &WitnessChanger::drop_inlining},
    {"inlined local", &WitnessChanger::inlined_local},
});

}  // namespace

std::string_view change_witness(witness::Witness& witness, const SymbolTable& symbols, Dice& dice) {
  const auto& change = dice.pick(kChanges);
  (WitnessChanger(witness, symbols, dice).*change.make)();
  return change.name;
}

std::string_view change_list(std::vector<witness::SymbolChange>& changes,
                             const SymbolTable& symbols, Dice& dice) {
  using Kind = witness::SymbolChange::Kind;
  if (dice.one_in(4)) {
    dice.drop_one(changes);
    return "dropped symbol change";
  }
  const Kind kind = dice.one_in(4) ? static_cast<Kind>(dice.below(3)) : dice.pick(changes).kind;
  const Symbol& symbol = dice.pick(symbols, [&](const Symbol& any) {
    return any.kind != Symbol::Kind::removed && (kind != Kind::make_private || any.is_exposed) &&
           (kind != Kind::make_constant || !any.is_constant);
  });
  const SymbolId id(&symbol - symbols.data());
  for (const witness::SymbolChange& change : changes) {
    if (change.kind == kind && change.symbol == id) throw NoChoice{};
  }
  changes.push_back({kind, id});
  return "added symbol change";
}

}  // namespace xcc::fuzz
