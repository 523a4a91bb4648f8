// Replaces short runs of instructions with cheaper ones, by the table of rules below.
//
//     lda @count
//     clc
//     adc #1       =>     inc @count       (if A, C and V are dead)
//     sta @count
//
// Sound because each rule's two sides leave the same memory, and the same registers and flags but
// for those that the rule needs dead. No rule matches a volatile access or spans a label.
// Runs after register tracking and dead instructions, whose deletions bring the runs together.
#include "compiler/machine/passes.h"

namespace xcc::mir {
namespace {

using enum Register;
using enum Op;

enum Slot : uint8_t {
  none,
  any,  // the same operand throughout a rule
  zero,
  one,
  skip,  // a branch over the rest of the replacement
};

struct Step {
  Op op;
  Slot slot = none;
};

struct Rule {
  std::vector<Step> from, to;
  Registers dead;
};

std::vector<Rule> make_rules() {
  std::vector<Rule> rules;
  struct Count {
    Op prepare, add, memory, of_x, of_y, no_carry;
  };
  for (const auto& [prepare, add, memory, of_x, of_y, no_carry] :
       {Count{clc, adc, inc, inx, iny, bcc}, {sec, sbc, dec, dex, dey, bcs}}) {
    rules.push_back({{{lda, any}, {prepare}, {add, one}, {sta, any}}, {{memory, any}}, {a, c, v}});
    rules.push_back({{{prepare}, {lda, any}, {add, one}, {sta, any}}, {{memory, any}}, {a, c, v}});
    rules.push_back({{{ldx, any}, {of_x}, {stx, any}}, {{memory, any}}, {x}});
    rules.push_back({{{ldy, any}, {of_y}, {sty, any}}, {{memory, any}}, {y}});
    rules.push_back({{{txa}, {prepare}, {add, one}, {tax}}, {{of_x}}, {a, c, v}});
    rules.push_back({{{tya}, {prepare}, {add, one}, {tay}}, {{of_y}}, {a, c, v}});
    rules.push_back({{{lda, any}, {add, zero}, {sta, any}},
                     {{no_carry, skip}, {memory, any}},
                     {a, c, z, n, v}});
  }
  for (const Op shift : {asl, lsr, rol, ror})
    rules.push_back({{{lda, any}, {shift}, {sta, any}}, {{shift, any}}, {a}});
  struct Index {
    Register reg;
    Op from_a, to_a, load, store, compare;
  };
  for (const auto& [reg, from_a, to_a, load, store, compare] :
       {Index{x, tax, txa, ldx, stx, cpx}, {y, tay, tya, ldy, sty, cpy}}) {
    rules.push_back({{{lda, any}, {from_a}}, {{load, any}}, {a}});
    rules.push_back({{{load, any}, {to_a}}, {{lda, any}}, {reg}});
    rules.push_back({{{to_a}, {sta, any}}, {{store, any}}, {a, z, n}});
    rules.push_back({{{from_a}, {store, any}}, {{sta, any}}, {reg, z, n}});
    rules.push_back({{{to_a}, {cmp, any}}, {{compare, any}}, {a}});
  }
  return rules;
}

bool same_operand(const Inst& left, const Inst& right) {
  return left.mode == right.mode && left.operand == right.operand && left.object == right.object;
}

// Gives the instruction that has the rule's `any` operand, or else the first one.
const Inst* match(const Rule& rule, std::span<const Inst> code) {
  if (code.size() < rule.from.size()) return nullptr;
  const Inst* bound = nullptr;
  for (size_t i = 0; i < rule.from.size(); ++i) {
    const auto [op, slot] = rule.from[i];
    const Inst& inst = code[i];
    if (!is(inst, op) || inst.is_volatile || (slot == none) != (inst.mode == Mode::implied))
      return nullptr;
    if (slot == any && bound == nullptr) bound = &inst;
    if (slot == any && !same_operand(inst, *bound)) return nullptr;
    const Inst constant{.mode = Mode::immediate, .operand = {.offset = slot == one ? 1 : 0}};
    if ((slot == zero || slot == one) && !same_operand(inst, constant)) return nullptr;
  }
  return bound != nullptr ? bound : &code.front();
}

// The new instructions must have the mode. Memory is modified in place only inside a symbol,
// because such an instruction writes twice.
bool suits(const Rule& rule, const Inst& bound) {
  const auto is_valid = [&](const Step& step) {
    const Effects effects = effects_of({.op = step.op, .mode = bound.mode});
    const bool writes_twice = effects.reads_memory && effects.writes_memory;
    return step.slot != any ||
           (cpu::encode(step.op, bound.mode) && (!writes_twice || bound.operand.symbol));
  };
  return std::ranges::all_of(rule.to, is_valid);
}

std::vector<Inst> instantiate(const Rule& rule, const Inst& bound, Editor& editor) {
  std::vector<Inst> code;
  Operand end;
  for (const auto [op, slot] : rule.to) {
    if (slot == skip) end.label = editor.new_label();
    code.push_back(slot == any    ? bound
                   : slot == skip ? Inst{.mode = Mode::relative, .operand = end}
                                  : Inst{});
    code.back().op = op;
  }
  if (end.label) code.push_back({.kind = Inst::Kind::label, .operand = end});
  return code;
}

}  // namespace

Rewritten peephole(const Function& fn, const Program& program, const Options& /*options*/) {
  static const std::vector<Rule> rules = make_rules();
  Editor editor(fn, program);
  for (size_t i = 0; i < fn.code.size(); ++i) {
    for (const Rule& rule : rules) {
      const Inst* bound = match(rule, std::span(fn.code).subspan(i));
      const size_t last = i + rule.from.size() - 1;
      if (bound == nullptr || !suits(rule, *bound) ||
          !(editor.live_after(last) & rule.dead).empty())
        continue;
      editor.replace(i, instantiate(rule, *bound, editor));
      while (i < last) editor.erase(++i);
      break;
    }
  }
  return editor.finish();
}

}  // namespace xcc::mir
