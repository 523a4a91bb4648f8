#include "semantics/ir/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "semantics/domain/bits.h"

namespace xcc::ir {

IdVector<ValueId, SymbolId> pointer_objects(const Function& fn, const Cfg& cfg) {
  // A parameter starts with no opinion, so that a pointer that walks round a loop keeps its object.
  constexpr SymbolId kUnset{SymbolId::kNone - 1};
  IdVector<ValueId, SymbolId> objects(fn.values.size());
  for (const ValueId id : fn.values.ids()) {
    const Inst& inst = fn[id];
    if (!inst.type.is_pointer) continue;
    if (inst.op == Op::address || inst.op == Op::to_ptr) objects[id] = inst.symbol;
    const bool derived =
        inst.op == Op::ptr_add || inst.op == Op::select || inst.op == Op::parameter;
    if (derived && cfg.block_of(id) && (inst.op != Op::parameter || cfg.block_of(id) != kEntry))
      objects[id] = kUnset;
  }
  for (bool changed = true; changed;) {
    changed = false;
    const auto flow = [&](ValueId from, ValueId to) {
      if (!objects[to] || objects[from] == kUnset || objects[from] == objects[to]) return;
      objects[to] = objects[to] == kUnset ? objects[from] : SymbolId{};
      changed = true;
    };
    for (const BlockId block : cfg.order()) {
      for (const ValueId id : fn[block].insts) {
        if (fn[id].op != Op::ptr_add && fn[id].op != Op::select) continue;
        for (const ValueId operand : fn[id].operands) {
          if (fn[operand].type.is_pointer) flow(operand, id);
        }
      }
      for (const Edge& edge : fn[block].terminator.edges) {
        const auto& parameters = fn[edge.target].parameters;
        for (size_t i = 0; i < parameters.size(); ++i) flow(edge.arguments[i], parameters[i]);
      }
    }
  }
  return objects;
}

std::vector<SymbolId> escaping_objects(const Function& fn, const Cfg& cfg,
                                       const IdVector<ValueId, SymbolId>& objects) {
  std::vector<SymbolId> escaping;
  const auto escape = [&](ValueId value) {
    if (value && objects[value]) escaping.push_back(objects[value]);
  };
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const Inst& inst = fn[id];
      if (inst.op == Op::store) escape(inst.operands[0]);
      if (is_call(inst.op) || inst.op == Op::inline_asm ||
          (inst.op == Op::select && !objects[id])) {
        std::ranges::for_each(inst.operands, escape);
      }
    }
    escape(fn[block].terminator.value);
    for (const Edge& edge : fn[block].terminator.edges) {
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        if (!objects[fn[edge.target].parameters[i]]) escape(edge.arguments[i]);
      }
    }
  }
  return escaping;
}

// Whether the result can depend on where an object lies. Even `g + k < g` tells if the sum wraps.
static bool reads_address(const Function& fn, const Inst& inst,
                          const IdVector<ValueId, SymbolId>& objects) {
  if (inst.op != Op::eq && inst.op != Op::ne)
    return inst.op == Op::to_int || is_comparison(inst.op);
  const auto is_start_and_null = [&](ValueId one, ValueId other) {
    return fn[one].op == Op::address && fn[one].imm == 0 && fn.known(other) == 0U;
  };
  const ValueId left = inst.operands[0], right = inst.operands[1];
  return objects[left] != objects[right] && !is_start_and_null(left, right) &&
         !is_start_and_null(right, left);
}

std::vector<SymbolId> revealed_objects(const Function& fn, const Cfg& cfg,
                                       const IdVector<ValueId, SymbolId>& objects) {
  std::vector<SymbolId> revealed = escaping_objects(fn, cfg, objects);
  const auto use = [&](ValueId value) {
    if (fn[value].op == Op::address_low || fn[value].op == Op::address_high)
      revealed.push_back(fn[value].symbol);
  };
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const std::vector<ValueId>& in = fn[id].operands;
      std::ranges::for_each(in, use);
      if (!reads_address(fn, fn[id], objects)) continue;
      for (const ValueId pointer : in) {
        if (objects[pointer]) revealed.push_back(objects[pointer]);
      }
    }
    for_each_operand(fn[block].terminator, use);
  }
  return revealed;
}

static bool is_value_type(Type type) {
  if (type.is_pointer) return type == kPtr;
  return type == kI1 || (type.width != 0 && type.width % 8 == 0 && type.width <= 64);
}

bool is_well_typed(const Inst& inst, std::span<const Type> in) {
  const Type type = inst.type;
  if (!is_value_type(type) || !std::ranges::all_of(in, is_value_type)) return false;
  const auto is = [&](Type result, std::initializer_list<Type> operands) {
    return type == result && std::ranges::equal(in, operands);
  };
  const bool integers = type.is_integer() && std::ranges::all_of(in, &Type::is_integer);
  if (is_shift(inst.op)) return integers && in.size() == 2 && in[0] == type;
  if (is_comparison(inst.op)) return type == kI1 && in.size() == 2 && in[0] == in[1];
  switch (inst.op) {
    case Op::constant:
      return in.empty() && inst.imm <= low_mask(type.width);
    case Op::address:
      return is(kPtr, {}) && inst.symbol;
    case Op::address_low:
    case Op::address_high:
      return is(kI8, {}) && inst.symbol;
    case Op::zext:
    case Op::sext:
      return integers && in.size() == 1 && in[0].width < type.width;
    case Op::extract:
      return integers && in.size() == 1 && inst.imm < 64 && inst.imm + type.width <= in[0].width;
    case Op::concat: {
      size_t width = 0;
      for (const Type part : in) width += part.width;
      return integers && in.size() >= 2 && width == type.width;
    }
    case Op::select:
      return is(type, {kI1, type, type});
    case Op::ptr_add:
      return is(kPtr, {kPtr, kI16});
    case Op::to_int:
      return is(kI16, {kPtr});
    case Op::to_ptr:
      return is(kPtr, {kI16});
    case Op::adc:
    case Op::sbc:
      return is(kI8, {kI8, kI8, kI1});
    case Op::adc_carry:
    case Op::sbc_carry:
    case Op::sbc_less:
      return is(kI1, {kI8, kI8, kI1});
    case Op::rol:
    case Op::ror:
      return is(kI8, {kI8, kI1});
    default:
      return is_pure(inst.op) && integers && is(type, {type, type});
  }
}

namespace {

struct Fault {
  std::string text;
};

class Checker {
 public:
  Checker(const Module& module, const Function& fn)
      : module_(module),
        fn_(fn),
        locals_(fn.locals.begin(), fn.locals.end()),
        defined_(fn.values.size()) {}

  void run() {
    check_references();
    const Cfg cfg(fn_);
    require(cfg.predecessors(kEntry).empty(), "an edge enters the entry block");
    for (const BlockId block : cfg.order()) check_block(cfg, block);
    block_ = {};
    value_ = {};
    for (const SymbolId object : escaping_objects(fn_, cfg, pointer_objects(fn_, cfg))) {
      const Symbol& symbol = module_.symbols[object];
      if (!symbol.is_exposed) fail(fmt::format("a pointer to private @{} gets away", symbol.name));
    }
  }

 private:
  [[noreturn]] void fail(std::string_view rule) const {
    std::string place = "@" + module_.symbols[fn_.symbol].name;
    if (block_) place += fmt::format(", block {}", block_.index);
    if (value_) place += fmt::format(", {} %{}", name_of(fn_[value_].op), value_.index);
    throw Fault{fmt::format("in {}: {}", place, rule)};
  }

  void require(bool holds, std::string_view rule) const {
    if (!holds) fail(rule);
  }

  // What building the control-flow graph takes for granted.
  void check_references() const {
    require(module_.symbols[fn_.symbol].kind == Symbol::Kind::function, "it is no function");
    require(!fn_.blocks.empty(), "there is no entry block");
    require(locals_.size() == fn_.locals.size(), "a local is listed twice");
    for (const SymbolId local : fn_.locals) {
      require(module_.symbols.contains(local) && module_.symbols[local].kind == Symbol::Kind::local,
              "a listed local is not a local");
    }
    for (const Block& block : fn_.blocks) {
      for (const Edge& edge : block.terminator.edges)
        require(fn_.blocks.contains(edge.target), "an edge leads nowhere");
      for (const auto* list : {&block.parameters, &block.insts}) {
        for (const ValueId id : *list) require(fn_.values.contains(id), "a value does not exist");
      }
    }
  }

  void check_block(const Cfg& cfg, BlockId block) {
    block_ = block;
    for (const ValueId id : fn_[block].parameters) {
      value_ = id;
      require(fn_[id].op == Op::parameter && is_value_type(fn_[id].type), "it is not a parameter");
      define(id);
    }
    for (const ValueId id : fn_[block].insts) {
      value_ = id;
      check_inst(fn_[id], types_of(cfg, fn_[id].operands));
      define(id);
    }
    value_ = {};
    check_terminator(cfg, fn_[block].terminator);
  }

  void define(ValueId id) {
    require(!defined_[id], "it is defined twice");
    defined_[id] = true;
  }

  void check_symbol(const Inst& inst) const {
    if (!inst.symbol) return;
    require(module_.symbols.contains(inst.symbol), "a symbol does not exist");
    const Symbol::Kind kind = module_.symbols[inst.symbol].kind;
    require(kind != Symbol::Kind::removed, "it names a removed symbol");
    require(kind != Symbol::Kind::local || locals_.contains(inst.symbol),
            "it names a local that the function lacks");
  }

  Type type_of(const Cfg& cfg, ValueId use) const {
    require(fn_.values.contains(use), "an operand does not exist");
    const Inst& inst = fn_[use];
    if (is_constant(inst.op)) {
      require(is_well_typed(inst, {}) && inst.operands.empty(), "a constant is malformed");
      check_symbol(inst);
    } else if (!defined_[use] || !cfg.dominates(cfg.block_of(use), block_)) {
      fail(fmt::format("%{} is used where it is not defined", use.index));
    }
    require(inst.type != kVoid, "an operand has no value");
    return inst.type;
  }

  std::span<const Type> types_of(const Cfg& cfg, const std::vector<ValueId>& uses) {
    types_.clear();
    for (const ValueId use : uses) types_.push_back(type_of(cfg, use));
    return types_;
  }

  static bool fit(std::span<const Type> types, const Function& owner, BlockId block) {
    return std::ranges::equal(types, owner[block].parameters, {}, {},
                              [&](ValueId id) { return owner[id].type; });
  }

  void check_inst(const Inst& inst, std::span<const Type> in) const {
    check_symbol(inst);
    require(!is_constant(inst.op) && inst.op != Op::parameter, "it cannot stand in a block");
    require(inst.type == kVoid || is_value_type(inst.type), "there is no such type");
    require(!inst.is_volatile || is_access(inst.op), "only an access can be volatile");
    if (is_pure(inst.op)) {
      require(is_well_typed(inst, in), "the types do not fit");
    } else if (is_access(inst.op)) {
      const size_t at = inst.pointer_position();
      require(in.size() > at && in[at] == kPtr, "it needs a pointer");
      require(in.size() == at + 1 || (in.size() == at + 2 && in.back() == kI8),
              "its index must be an i8");
      require(fn_.access_type(inst).width >= 8, "memory holds whole bytes");
      require(inst.op == Op::load || inst.type == kVoid, "a store gives no value");
    } else if (inst.op == Op::call) {
      check_call(inst, in);
    } else if (inst.op == Op::call_indirect) {
      require(!in.empty() && in[0] == kPtr, "it needs a pointer");
    } else {
      require(inst.imm < module_.asm_blocks.size() && inst.type == kVoid, "there is no such block");
      require(in.size() == module_.asm_blocks[inst.imm].names.size(),
              "it needs one operand for each name");
    }
  }

  void check_call(const Inst& call, std::span<const Type> arguments) const {
    require(call.symbol && module_.symbols[call.symbol].kind == Symbol::Kind::function,
            "it needs a function");
    const auto callee = module_.functions.find(call.symbol);
    if (callee == module_.functions.end() || callee->second.blocks.empty()) return;
    require(call.type == callee->second.result && fit(arguments, callee->second, kEntry),
            "the types are not the callee's");
  }

  void check_terminator(const Cfg& cfg, const Terminator& end) {
    const Type type = end.value ? type_of(cfg, end.value) : kVoid;
    const size_t edges = end.edges.size();
    switch (end.kind) {
      case Terminator::Kind::unreachable:
        require(edges == 0 && type == kVoid, "unreachable takes nothing");
        break;
      case Terminator::Kind::jump:
        require(edges == 1 && type == kVoid, "a jump needs one edge");
        break;
      case Terminator::Kind::branch:
        require(edges == 2 && type == kI1, "a branch needs an i1 and two edges");
        break;
      case Terminator::Kind::return_:
        require(edges == 0 && type == fn_.result, "it returns the wrong type");
        break;
      case Terminator::Kind::switch_: {
        require(edges == end.cases.size() + 1 && type.is_integer(),
                "a switch needs an integer and a default");
        const std::set<uint64_t> cases(end.cases.begin(), end.cases.end());
        require(cases.size() == end.cases.size(), "a case is repeated");
        require(cases.empty() || *cases.rbegin() <= low_mask(type.width), "a case is too wide");
        break;
      }
    }
    for (const Edge& edge : end.edges) {
      require(fit(types_of(cfg, edge.arguments), fn_, edge.target),
              "an edge's arguments do not fit its target");
    }
  }

  const Module& module_;
  const Function& fn_;
  std::set<SymbolId> locals_;
  IdVector<ValueId, bool> defined_;
  std::vector<Type> types_;
  BlockId block_;
  ValueId value_;
};

}  // namespace

std::optional<std::string> find_fault(const Module& module, const Function& fn) {
  try {
    Checker(module, fn).run();
  } catch (const Fault& fault) {
    return fault.text;
  }
  return std::nullopt;
}

static bool is_well_assembled(const Symbol& symbol) {
  const Assembled& assembled = symbol.assembled;
  if (!assembled) return assembled == Assembled{};
  const bool holds_value = assembled.role == Assembled::Role::label && symbol.is_defined;
  return symbol.kind == Symbol::Kind::global && symbol.is_exposed && !symbol.is_constant &&
         (!holds_value || symbol.size == 2) &&
         std::ranges::is_sorted(assembled.marks, {}, &Assembled::Mark::offset) &&
         (assembled.marks.empty() || assembled.marks.back().offset < symbol.size);
}

static std::optional<std::string> find_fault(const SymbolTable& symbols, const Symbol& symbol) {
  if (symbol.alignment == 0 || (symbol.alignment > 1 && symbol.kind != Symbol::Kind::global))
    return fmt::format("@{} cannot have that alignment", symbol.name);
  if (!is_well_assembled(symbol))
    return fmt::format("@{} cannot come from an assembly file", symbol.name);
  if (symbol.data.size() > symbol.size)
    return fmt::format("@{} has more data than room", symbol.name);
  for (const Relocation& relocation : symbol.relocations) {
    if (uint64_t{relocation.offset} + relocation.size() > symbol.size ||
        (relocation.part == Relocation::Part::byte && !symbol.assembled) ||
        !symbols.contains(relocation.target) ||
        symbols[relocation.target].kind == Symbol::Kind::local) {
      return fmt::format("@{} has an impossible address in its data", symbol.name);
    }
    // Half of an address is a number, as `address_low` is, and leads no pointer to the object.
    const bool is_pointer = relocation.part == Relocation::Part::word || symbol.assembled;
    if (is_pointer && !symbols[relocation.target].is_exposed) {
      return fmt::format("@{} holds a pointer to private @{}", symbol.name,
                         symbols[relocation.target].name);
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_fault(const Module& module) {
  for (const Symbol& symbol : module.symbols) {
    if (auto fault = find_fault(module.symbols, symbol)) return fault;
  }
  for (const auto& [symbol, fn] : module.functions) {
    if (auto fault = find_fault(module, fn)) return fault;
  }
  return std::nullopt;
}

}  // namespace xcc::ir
