// The values of expressions, and branches on them.
#include "compiler/frontend/lowering/function_builder.h"
#include "compiler/frontend/source/limits.h"
#include "semantics/ir/meaning.h"
#include "semantics/support/error.h"

namespace xcc::c {

using ir::Op;
using Kind = Expr::Kind;

void FunctionBuilder::discard(const Expr& expr) {
  if (expr.is(Kind::assign) || expr.is(Kind::update)) {
    assignment(expr, false);
  } else if (expr.is(Kind::comma)) {
    discard(expr[0]);
    discard(expr[1]);
  } else {
    value(expr);
  }
}

// Evaluates arm(true) or arm(false), as the test says.
template <class Arm>
ValueId FunctionBuilder::choice(const Expr& test, ir::Type type, Arm arm) {
  const BlockId yes = out_.new_block(), no = out_.new_block(), join = out_.new_block();
  branch(test, yes, no);
  for (const BlockId block : {yes, no}) {
    out_.block = block;
    const ValueId result = arm(block == yes);
    out_.jump(join, type == ir::kVoid ? std::vector<ValueId>{} : std::vector{result});
  }
  out_.block = join;
  return type == ir::kVoid ? ValueId{} : fn_.add_parameter(join, type);
}

ValueId FunctionBuilder::value(const Expr& expr) {
  const ir::Type type = ir_type(*expr.type);
  switch (expr.kind) {
    case Kind::constant:
      return out_.constant(type, expr.value);
    case Kind::address_of:
      return memory_.address(place(expr[0]));
    case Kind::load: {
      if (expr.type->is_record()) return memory_.address(place(expr));
      const Place source = place(expr[0]);
      return type == ir::kVoid ? ValueId{} : memory_.load(source);
    }
    case Kind::convert:
      return conversion(expr);
    case Kind::binary:
      return out_.coerce(binary(expr), type);
    case Kind::logical_not:
      return out_.coerce(truth(expr), type);
    case Kind::logical_and:
    case Kind::logical_or:
      return choice(expr, type, [&](bool holds) { return out_.constant(type, holds); });
    case Kind::conditional:
      return choice(expr[0], type, [&](bool holds) { return value(expr[holds ? 1 : 2]); });
    case Kind::comma:
      discard(expr[0]);
      return value(expr[1]);
    case Kind::assign:
    case Kind::update:
      return assignment(expr, true);
    case Kind::old_value:
      return updates_.back().old = memory_.load(updates_.back().place);
    case Kind::call:
      return call(expr);
    case Kind::statements: {
      for (const Stmt* child : expr.body->children) statement(*child);
      const ValueId result = expr.operands.empty() ? ValueId{} : value(expr[0]);
      clean_up(*expr.body);
      return result;
    }
    case Kind::variadic_area:
      return variadic_pointer_;
    case Kind::unreachable:
      out_.terminate({});
      return {};
    default:
      throw InternalError("an lvalue was not converted to a value");
  }
}

ValueId FunctionBuilder::conversion(const Expr& expr) {
  if (expr.type->is_void()) {
    discard(expr[0]);
    return {};
  }
  if (expr.type->is_bool()) return out_.coerce(truth(expr[0]), ir::kI8);
  return convert(value(expr[0]), *expr[0].type, *expr.type);
}

ValueId FunctionBuilder::convert(ValueId source, const Type& from, const Type& to) {
  if (from.is_floating() || to.is_floating()) return floats_.convert(source, from, to);
  return out_.coerce(source, ir_type(to), from.is_signed());
}

// Marks the multiplication that scales an index as one that cannot overflow. In a small array of
// arrays the limit is so low that the sum of the offsets cannot either.
static void limit_index(ir::Function& fn, const SymbolTable& symbols, const Type& element,
                        ValueId pointer, ValueId distance) {
  constexpr uint32_t kSmallArray = 0x2000, kMostDimensions = 4, kWordLimit = 0xF000 / 2;
  const uint32_t size = element.size();
  if (size < 2 || fn[distance].op != Op::mul || fn.known(fn[distance].operands[1]) != size) return;
  const bool is_nested = element.is_array() || fn[pointer].op == Op::ptr_add;
  for (unsigned i = 0; i < kMostDimensions && fn[pointer].op == Op::ptr_add; ++i)
    pointer = fn[pointer].operands[0];
  const Symbol* array = fn[pointer].op == Op::address ? &symbols[fn[pointer].symbol] : nullptr;
  const bool is_small = array != nullptr && array->is_defined && !array->is_placed() &&
                        array->size >= size && array->size <= kSmallArray;
  // A long array of words is split only if its whole index is known, so that gets a limit too.
  const uint32_t limit = size == 2 ? kWordLimit : ir::index_limit(size);
  // A row that a constant picks looks like the start of one long array.
  const bool has_rows = is_small && (is_nested || array->size > 256 * size);
  fn[distance].imm = has_rows ? 2 * kSmallArray / size : limit;
}

// A comparison gives an i1.
ValueId FunctionBuilder::binary(const Expr& expr) {
  ValueId right = expr.is_reversed ? value(expr[1]) : ValueId{};
  const ValueId left = value(expr[0]);
  if (!right) right = value(expr[1]);
  if (expr[0].type->is_floating()) return floats_.binary(expr.op, left, right);
  if (expr.op == Op::ptr_add && fn_.known(right)) return out_.advance(left, *fn_.known(right));
  if (expr.op == Op::ptr_add)
    limit_index(fn_, module_.module.symbols, *expr.type->target, left, right);
  if (ir::is_shift(expr.op) && expr.type->is_fixed && !fn_.known(right)) {
    return shift_by_any_count(expr.op, left, right);
  }
  return out_.binary(expr.op, left, right);
}

// In the dialect a count of the width or more shifts every bit out; in the IR it is undefined.
ValueId FunctionBuilder::shift_by_any_count(Op op, ValueId shifted, ValueId count) {
  const ir::Type type = out_.type_of(shifted), count_type = out_.type_of(count);
  const unsigned last = type.width - 1;
  const ValueId fits = out_.with_constant(Op::ule, count, last);
  if (op == Op::ashr) {
    return out_.binary(
        op, shifted,
        out_.emit({Op::select, count_type, {fits, count, out_.constant(count_type, last)}}));
  }
  const ValueId result = out_.binary(op, shifted, out_.with_constant(Op::and_, count, last));
  return out_.emit({Op::select, type, {fits, result, out_.constant(type, 0)}});
}

// Widening keeps a value's truth.
static const Expr& without_widening(const Expr& expr) {
  const bool widens = expr.is(Kind::convert) && expr.type->is_integer() &&
                      !expr[0].type->is_floating() &&
                      (expr.type->is_bool() || expr.type->size() >= expr[0].type->size());
  return widens ? without_widening(expr[0]) : expr;
}

// Whether a scalar is not zero, as an i1.
ValueId FunctionBuilder::truth(const Expr& wide) {
  const Expr& expr = without_widening(wide);
  if (expr.is(Kind::constant)) return out_.constant(ir::kI1, expr.value != 0);
  if (expr.is_comparison()) return binary(expr);
  if (expr.is(Kind::logical_not)) return out_.with_constant(Op::eq, value(expr[0]), 0);
  return out_.with_constant(Op::ne, value(expr), 0);
}

void FunctionBuilder::branch(const Expr& wide, BlockId yes, BlockId no) {
  const Expr& test = without_widening(wide);
  if (test.is(Kind::logical_not)) return branch(test[0], no, yes);
  if (test.is(Kind::comma)) {
    discard(test[0]);
    return branch(test[1], yes, no);
  }
  if (!test.is(Kind::logical_and) && !test.is(Kind::logical_or)) {
    at(test.location);
    return out_.branch(truth(test), yes, no);
  }
  const BlockId second = out_.new_block();
  const bool is_and = test.is(Kind::logical_and);
  branch(test[0], is_and ? second : yes, is_and ? no : second);
  out_.block = second;
  branch(test[1], yes, no);
}

// Also an update.
ValueId FunctionBuilder::assignment(const Expr& expr, bool is_used) {
  const Place target = place(expr[0]);
  const bool is_volatile = target.type->holds(kVolatile);
  if (expr.type->is_record()) {
    const Place source = place(expr[1]);
    memory_.copy(target, source,
                 is_volatile ? Memory::Volatile::destination : Memory::Volatile::neither);
    return is_used ? memory_.address(is_volatile ? source : target) : ValueId{};
  }
  if (expr.is(Kind::update)) updates_.push_back({target});
  const ValueId stored = value(expr[1]);
  const ValueId old = expr.is_postfix ? updates_.back().old : ValueId{};
  if (expr.is(Kind::update)) updates_.pop_back();
  memory_.store(target, stored, is_volatile);
  return old || !is_used ? old : memory_.as_stored(target, stored);
}

ValueId FunctionBuilder::variadic_area(std::span<const Expr* const> arguments) {
  if (arguments.empty()) return out_.constant(ir::kPtr, 0);
  size_t size = 0;
  for (const Expr* argument : arguments) size += argument->type->size();
  if (size > kMaxObjectSize) {
    module_.diagnostics.fail(arguments[0]->location,
                             "these arguments are too large: the limit is {} bytes",
                             kMaxObjectSize);
  }
  const ValueId area = add_local("arguments", size);
  uint32_t offset = 0;
  for (const Expr* argument : arguments) {
    put({{argument->type, offset}, area}, *argument);
    offset += argument->type->size();
  }
  return area;
}

ValueId FunctionBuilder::call(const Expr& expr) {
  const Type& signature = *expr[0].type->target;
  const Entity* callee = expr[0].is(Kind::address_of) ? expr[0][0].entity : nullptr;
  ir::Inst inst{callee ? Op::call : Op::call_indirect,
                expr.type->is_record() ? ir::kVoid : ir_type(*expr.type)};
  if (callee) {
    inst.symbol = module_.symbol_of(*callee, expr.location);
  } else {
    inst.operands.push_back(value(expr[0]));
  }
  const ValueId record = expr.type->is_record() ? temporary(expr.type).base : ValueId{};
  if (record) inst.operands.push_back(record);

  const auto arguments = std::span(expr.operands).subspan(1);
  const size_t fixed = signature.is_variadic ? signature.parameters.size() : arguments.size();
  for (const Expr* argument : arguments.first(fixed)) {
    if (argument->type->is_record()) {
      const Place copy = temporary(argument->type);
      put(copy, *argument);
      inst.operands.push_back(copy.base);
    } else {
      inst.operands.push_back(value(*argument));
    }
  }
  if (signature.is_variadic) inst.operands.push_back(variadic_area(arguments.subspan(fixed)));

  at(expr.location);
  const ValueId result = out_.emit(std::move(inst));
  if (callee && callee->never_returns) out_.terminate({});
  return expr.type->is_record() ? record : expr.type->is_void() ? ValueId{} : result;
}

}  // namespace xcc::c
