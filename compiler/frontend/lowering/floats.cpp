#include "compiler/frontend/lowering/floats.h"

namespace xcc::c {

using ir::Op;

ValueId Floats::call(unsigned width, std::string_view name, ir::Type result,
                     std::vector<ValueId> arguments) {
  const std::string routine = fmt::format("__f{}_{}", width, name);
  return out_.emit({.op = Op::call,
                    .type = result,
                    .operands = std::move(arguments),
                    .symbol = module_.library_routine(routine, out_.line)});
}

ValueId Floats::binary(Op op, ValueId left, ValueId right) {
  if (op == Op::xor_) return out_.binary(op, left, right);  // a negation
  if (ir::is_comparison(op)) return compare(op, left, right);
  const ir::Type type = out_.type_of(left);
  return call(type.width, op == Op::udiv ? "div" : ir::name_of(op), type, {left, right});
}

ValueId Floats::compare(Op op, ValueId left, ValueId right) {
  const unsigned width = out_.type_of(left).width;
  const bool is_equality = op == Op::eq || op == Op::ne;
  if (is_equality && out_.fn().known(right) == 0) {
    return out_.with_constant(op, out_.with_constant(Op::and_, left, low_mask(width - 1)), 0);
  }
  // -1, 0 or 1, or 2 if they are unordered.
  const ValueId order = call(width, "compare", ir::kI8, {left, right});
  return out_.with_constant(is_equality ? op : op == Op::ult ? Op::slt : Op::sle, order, 0);
}

// The library converts only integers of 32 and 64 bits.
static ir::Type carrier_of(const Type& integer) { return integer.size() > 4 ? ir::kI64 : ir::kI32; }

static std::string routine_for(std::string_view direction, const Type& integer) {
  return fmt::format("{}_{}{}", direction, integer.is_signed() ? 'i' : 'u',
                     carrier_of(integer).width);
}

ValueId Floats::convert(ValueId value, const Type& from, const Type& to) {
  const ir::Type result = ir::Type::integer(to.width());
  if (from.is_integer()) {
    return call(to.width(), routine_for("from", from), result,
                {out_.coerce(value, carrier_of(from), from.is_signed())});
  }
  if (to.is_integer()) {
    return out_.coerce(call(from.width(), routine_for("to", to), carrier_of(to), {value}), result);
  }
  if (from.size() == to.size()) return value;
  return call(from.width(), fmt::format("to_f{}", to.width()), result, {value});
}

}  // namespace xcc::c
