// Applies algebraic identities, and brings operations into the forms that other passes expect:
// constants on the right and outermost, `x + -c` for `x - c`, and `x < c` or `c <= x` for bounds.
//
// Sound because each rule is an identity of bit vectors. A rule that would keep an inner value
// alive beside its user applies only if nothing else uses it. Runs between most other passes.
#include <algorithm>
#include <bit>
#include <set>

#include "compiler/analysis/range.h"
#include "compiler/analysis/sum.h"
#include "compiler/analysis/uses.h"
#include "compiler/passes/editing/fold.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/scalar/passes.h"
#include "semantics/domain/bits.h"

namespace xcc {

using namespace ir;

namespace {

// A value's definition, copied so that it outlives additions to the function.
struct Node {
  ValueId id;
  Op op = Op::parameter;
  Type type;
  ValueId left, right;
  uint64_t imm = 0;
  std::optional<uint64_t> bits;        // if it is a constant
  std::optional<uint64_t> right_bits;  // if its second operand is

  bool is(Op wanted) const { return op == wanted; }
  bool is_with_constant(Op wanted) const { return op == wanted && right_bits; }
};

class Simplifier {
 public:
  explicit Simplifier(Editor& editor)
      : editor_(editor), fn_(editor.fn()), uses_(editor.source(), editor.cfg()) {}

  void visit(BlockId block) {
    editor_.rewrite(block, [&](ValueId id) {
      const ValueId image = is_pure(fn_[id].op) ? simplified(Inst(fn_[id])) : ValueId{};
      if (image && (uses_.count(id) > 1 || editor_.source().values.contains(image)))
        shared_.insert(image);
      return image;
    });
    Terminator& end = fn_[block].terminator;
    if (end.kind == Terminator::Kind::branch) simplify_branch(end);
    if (end.kind == Terminator::Kind::switch_) simplify_switch(end);
  }

 private:
  static constexpr unsigned kDeepest = 16;

  Node node(ValueId id) const {
    const Inst& inst = fn_[id];
    Node found{.id = id, .op = inst.op, .type = inst.type, .imm = inst.imm, .bits = fn_.known(id)};
    if (!inst.operands.empty()) found.left = inst.operands[0];
    if (inst.operands.size() > 1) found.right_bits = fn_.known(found.right = inst.operands[1]);
    return found;
  }
  bool is_unshared(const Node& value) const {
    return uses_.count(value.id) <= 1 && !shared_.contains(value.id);
  }
  bool is_used_whole(const Node& value) const {
    return uses_.count(value.id) != 0 &&
           std::ranges::any_of(uses_.of(value.id), [&](const Use& use) {
             const Op op = use.user ? editor_.source()[use.user].op : Op::parameter;
             return op != Op::extract && !is_comparison(op);
           });
  }
  bool is_unshared_sum(const Node& value) const {
    return value.is_with_constant(Op::add) && is_unshared(value);
  }

  ValueId make(Op op, Type type, std::vector<ValueId> operands, uint64_t imm = 0) {
    Inst inst{.op = op, .type = type, .operands = std::move(operands), .imm = imm};
    const ValueId simpler = ++depth_ < kDeepest ? simplified(inst) : ValueId{};
    --depth_;
    return simpler ? simpler : editor_.emit(std::move(inst));
  }
  ValueId make(Op op, ValueId left, ValueId right) {
    return make(op, is_comparison(op) ? kI1 : fn_[left].type, {left, right});
  }
  ValueId make(Op op, ValueId left, uint64_t right) {
    const Type type = is_shift(op) ? kI8 : Type::integer(fn_[left].type.width);
    return make(op, left, fn_.constant(type, right));
  }
  ValueId resized(ValueId value, Type type, Op extension) {
    if (fn_[value].type == type) return value;
    return make(fn_[value].type.width < type.width ? extension : Op::extract, type, {value});
  }

  ValueId simplified(const Inst& inst) {
    if (const ValueId constant = fold(fn_, inst, inst.operands)) return constant;
    const Node a = node(inst.operands[0]), b = node(inst.operands.back());
    const bool is_binary = inst.operands.size() == 2;
    if (is_binary && is_commutative(inst.op) && a.bits && !b.bits) return make(inst.op, b.id, a.id);
    if (is_comparison(inst.op)) return comparison(inst.op, a, b);
    if (is_shift(inst.op)) return shift(inst.op, a, b);
    switch (inst.op) {
      case Op::add:
        return sum(a, b);
      case Op::sub:
        return difference(a, b);
      case Op::mul:
        return product(a, b);
      case Op::udiv:
      case Op::sdiv:
        return b.bits == 1 ? a.id : ValueId{};
      case Op::and_:
      case Op::or_:
      case Op::xor_:
        return bitwise(inst.op, a, b);
      case Op::zext:
      case Op::sext:
        return a.is(Op::zext) || a.is(inst.op) ? make(a.op, inst.type, {a.left}) : ValueId{};
      case Op::extract:
        return part(a, inst.type, inst.imm);
      case Op::concat:
        return rejoined(inst);
      case Op::select:
        if (a.bits || inst.operands[1] == b.id) return inst.operands[a.bits == 0 ? 2 : 1];
        return {};
      case Op::ptr_add:
        return moved(a, b);
      case Op::to_int:
        return a.is(Op::to_ptr) ? a.left : ValueId{};
      default:
        return {};
    }
  }

  ValueId sum(const Node& a, const Node& b) {
    if (b.bits == 0) return a.id;
    if (b.bits && a.is_with_constant(Op::add))
      return make(Op::add, a.left, *a.right_bits + *b.bits);
    if (b.bits && a.is(Op::sub) && fn_.known(a.left))
      return make(Op::sub, make(Op::add, a.left, b.id), a.right);
    if (b.bits) return {};
    if (a.id == b.id && a.type != kI1) return make(Op::shl, a.id, 1);
    if (b.is(Op::sub) && fn_.known(b.left) == 0) return make(Op::sub, a.id, b.right);
    if (is_unshared_sum(a)) return make(Op::add, make(Op::add, a.left, b.id), a.right);
    if (is_unshared_sum(b)) return make(Op::add, make(Op::add, a.id, b.left), b.right);
    return {};
  }

  ValueId difference(const Node& a, const Node& b) {
    if (a.id == b.id) return fn_.constant(a.type, 0);
    if (b.bits) return make(Op::add, a.id, -*b.bits);
    if (a.is(Op::add) && (a.left == b.id || a.right == b.id))
      return a.left == b.id ? a.right : a.left;
    if (is_unshared_sum(a)) return make(Op::add, make(Op::sub, a.left, b.id), a.right);
    if (is_unshared_sum(b)) return make(Op::sub, make(Op::sub, a.id, b.left), b.right);
    if (a.is(Op::to_int) && b.is(Op::to_int) && share_a_root(a.left, b.left))
      return make(Op::sub, offset_from_root(a.left), offset_from_root(b.left));
    return {};
  }

  ValueId product(const Node& a, const Node& b) {
    if (b.bits == 0 || b.bits == 1) return b.bits == 0 ? b.id : a.id;
    if (b.bits && a.is(Op::zext) && fn_[a.left].type == kI1 && !std::has_single_bit(*b.bits))
      return make(Op::select, a.type, {a.left, b.id, fn_.constant(a.type, 0)});
    if (b.bits && a.is_with_constant(Op::mul))
      return make(Op::mul, a.left, *a.right_bits * *b.bits);
    return {};
  }

  ValueId bitwise(Op op, const Node& a, const Node& b) {
    const uint64_t ones = low_mask(a.type.width);
    if (a.id == b.id) return op == Op::xor_ ? fn_.constant(a.type, 0) : a.id;
    if (b.bits == 0) return op == Op::and_ ? b.id : a.id;
    if (b.bits == ones && op != Op::xor_) return op == Op::and_ ? a.id : b.id;
    if (b.bits && a.is_with_constant(op)) return make(op, a.left, make(op, a.right, b.id));
    if (b.bits && is_comparison(a.op)) return make(negated_comparison(a.op), a.right, a.left);
    if (op == Op::and_ && b.bits && a.is_with_constant(Op::lshr)) return field(a, *b.bits);
    if (!a.is(Op::zext)) return {};
    const Type narrow = fn_[a.left].type;
    if (b.bits && (op == Op::and_ || *b.bits <= low_mask(narrow.width)))
      return make(Op::zext, a.type, {make(op, a.left, *b.bits)});
    if (b.is(Op::zext) && fn_[b.left].type == narrow)
      return make(Op::zext, a.type, {make(op, a.left, b.left)});
    return {};
  }

  // A bit-field that lies within one byte needs only that byte.
  ValueId field(const Node& shifted, uint64_t mask) {
    const uint64_t low = *shifted.right_bits;
    if (shifted.type.width <= 8 || low >= shifted.type.width || low % 8 + std::bit_width(mask) > 8)
      return {};
    const ValueId byte = make(Op::extract, kI8, {shifted.left}, low / 8 * 8);
    return make(Op::zext, shifted.type, {make(Op::and_, make(Op::lshr, byte, low % 8), mask)});
  }

  ValueId shift(Op op, const Node& a, const Node& count) {
    if (count.bits == 0 || a.bits == 0) return a.id;
    if (count.is(Op::zext) && fn_[count.left].type != kI1) return make(op, a.id, count.left);
    const unsigned width = a.type.width;
    if (!count.bits || *count.bits >= width) return {};
    if (a.is_with_constant(op) && *a.right_bits < width && is_unshared(a)) {
      const uint64_t total = *a.right_bits + *count.bits;
      if (total >= width && op != Op::ashr) return fn_.constant(a.type, 0);
      return make(op, a.left, std::min<uint64_t>(total, width - 1));
    }
    if (op == Op::shl || !a.is(Op::zext)) return {};
    if (*count.bits >= fn_[a.left].type.width) return fn_.constant(a.type, 0);
    return make(Op::zext, a.type, {make(Op::lshr, a.left, *count.bits)});
  }

  ValueId part(const Node& whole, Type type, uint64_t low) {
    if (type == whole.type) return whole.id;
    if (whole.is(Op::extract)) return make(Op::extract, type, {whole.left}, whole.imm + low);
    if (is_extension(whole.op)) {
      const unsigned inner = fn_[whole.left].type.width;
      if (low == 0) return resized(whole.left, type, whole.op);
      if (low + type.width <= inner) return make(Op::extract, type, {whole.left}, low);
      if (low >= inner && whole.is(Op::zext)) return fn_.constant(type, 0);
    }
    if (whole.is_with_constant(Op::lshr) || whole.is_with_constant(Op::ashr)) {
      const uint64_t count = *whole.right_bits;
      if (count % 8 == 0 && count < 64 && low + count + type.width <= whole.type.width)
        return make(Op::extract, type, {whole.left}, low + count);
    }
    if (!whole.is(Op::concat)) return {};
    for (const ValueId piece : fn_[whole.id].operands) {
      const unsigned width = fn_[piece].type.width;
      if (low + type.width <= width) return make(Op::extract, type, {piece}, low);
      if (low < width) break;
      low -= width;
    }
    return {};
  }

  // The pieces of one value, put together in their order.
  ValueId rejoined(const Inst& concat) const {
    const ValueId whole = node(concat.operands[0]).left;
    unsigned low = 0;
    for (const ValueId id : concat.operands) {
      const Node piece = node(id);
      if (!piece.is(Op::extract) || piece.left != whole || piece.imm != low) return {};
      low += piece.type.width;
    }
    return fn_[whole].type == concat.type ? whole : ValueId{};
  }

  ValueId moved(const Node& pointer, const Node& distance) {
    if (distance.bits == 0) return pointer.id;
    if (!pointer.is_with_constant(Op::ptr_add)) return {};
    if (distance.bits) return make(Op::ptr_add, pointer.left, *pointer.right_bits + *distance.bits);
    return make(Op::ptr_add, make(Op::ptr_add, pointer.left, distance.id), pointer.right);
  }

  bool share_a_root(ValueId a, ValueId b) const {
    const ValueId x = sum_of(fn_, a).root, y = sum_of(fn_, b).root;
    if (fn_[x].op == Op::ptr_add) return false;  // the chain is too long to follow
    return x == y ||
           (fn_[x].op == Op::address && fn_[y].op == Op::address && fn_[x].symbol == fn_[y].symbol);
  }

  ValueId offset_from_root(ValueId pointer) {
    const Node step = node(pointer);
    if (step.is(Op::ptr_add)) return make(Op::add, offset_from_root(step.left), step.right);
    return fn_.constant(kI16, step.is(Op::address) ? step.imm : 0);
  }

  ValueId comparison(Op op, const Node& a, const Node& b) {
    if (a.id == b.id) return fn_.constant(kI1, op == Op::eq || op == Op::ule || op == Op::sle);
    if (a.type.is_pointer) {
      if (!is_equality(op) || !share_a_root(a.id, b.id)) return {};
      return make(op, offset_from_root(a.id), offset_from_root(b.id));
    }
    if (const ValueId narrower = narrowed_comparison(op, a, b)) return narrower;
    if (const ValueId direct = sign_of_difference(op, a, b)) return direct;
    if (is_equality(op)) return b.bits ? equality(op, a, *b.bits) : ValueId{};
    return a.bits || b.bits ? bound(op, a, b) : ValueId{};
  }

  // The narrow value that `extension` would turn into this one.
  ValueId unextended(const Node& value, Op extension, Type type) {
    if (value.is(extension)) return fn_[value.left].type == type ? value.left : ValueId{};
    if (!value.bits) return {};
    const Range range = Range::exactly(value.type.width, *value.bits);
    const bool fits =
        extension == Op::zext ? range.fits_unsigned(type.width) : range.fits_signed(type.width);
    return fits ? fn_.constant(type, *value.bits) : ValueId{};
  }

  ValueId narrowed_comparison(Op op, const Node& a, const Node& b) {
    const Node& wide = a.bits ? b : a;
    if (!is_extension(wide.op)) return {};
    const Type type = fn_[wide.left].type;
    const ValueId left = unextended(a, wide.op, type), right = unextended(b, wide.op, type);
    if (!left || !right) return {};
    return make(wide.is(Op::zext) ? unsigned_form(op) : op, left, right);
  }

  // As in `strcmp(a, b) < 0`: the difference of two zero-extended values cannot overflow.
  ValueId sign_of_difference(Op op, const Node& a, const Node& b) {
    const Node &difference = a.bits ? b : a, &limit = a.bits ? a : b;
    if (!difference.is(Op::sub) || !limit.bits || *limit.bits > 1 || op == Op::ult || op == Op::ule)
      return {};
    if (!node(difference.left).is(Op::zext) || !node(difference.right).is(Op::zext)) return {};
    // A test of the difference itself bounds it for its other users, as in `abs(a - b)`.
    if (!is_equality(op) && is_used_whole(difference)) return {};
    const ValueId x = difference.left, y = difference.right;
    if (limit.bits == 0) return a.bits ? make(op, y, x) : make(op, x, y);
    if (op == Op::slt && b.bits) return make(Op::sle, x, y);
    return op == Op::sle && a.bits ? make(Op::slt, y, x) : ValueId{};
  }

  ValueId equality(Op op, const Node& a, uint64_t bits) {
    if (a.type == kI1) return (bits != 0) == (op == Op::eq) ? a.id : make(Op::xor_, a.id, 1);
    // A value that this pass made may yet be found equal to one with other uses.
    if (!is_unshared(a) || !editor_.source().values.contains(a.id)) return {};
    if (a.is_with_constant(Op::add)) return make(op, a.left, bits - *a.right_bits);
    if (bits == 0 && (a.is(Op::sub) || a.is(Op::xor_))) return make(op, a.left, a.right);
    return {};
  }

  ValueId bound(Op op, const Node& a, const Node& b) {
    const bool is_signed = heeds_sign(op);
    const bool is_strict = is_strict_order(op);
    const uint64_t least = is_signed ? uint64_t{1} << (a.type.width - 1) : 0;
    const uint64_t greatest = (least - 1) & low_mask(a.type.width);
    const uint64_t limit = a.bits ? *a.bits : *b.bits;
    const ValueId variable = a.bits ? b.id : a.id;
    if (is_strict == a.bits.has_value()) {  // c < x, or x <= c
      if (limit == greatest) return fn_.constant(kI1, !is_strict);
      const ValueId next = fn_.constant(a.type, limit + 1);
      const Op other = negated_comparison(op);
      return is_strict ? make(other, next, variable) : make(other, variable, next);
    }
    if (limit == least) return fn_.constant(kI1, !is_strict);
    if (limit == least + 1 && !is_signed) return make(is_strict ? Op::eq : Op::ne, variable, 0);
    return {};
  }

  void simplify_branch(Terminator& end) {
    const Node test = node(end.value);
    if (!test.is(Op::xor_) || test.right_bits != 1) return;
    end.value = test.left;
    std::swap(end.edges[0], end.edges[1]);
    editor_.mark_changed();
  }

  void simplify_switch(Terminator& end) {
    const Node test = node(end.value);
    if (!test.is(Op::zext) || fn_[test.left].type == kI1) return;
    end.value = test.left;
    drop_cases_above(end, low_mask(fn_[test.left].type.width));
    editor_.mark_changed();
  }

  Editor& editor_;
  Function& fn_;
  Uses uses_;
  std::set<ValueId> shared_;  // values that have taken over the uses of another
  unsigned depth_ = 0;
};

}  // namespace

PassResult simplify(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  Simplifier simplifier(editor);
  for (const BlockId block : editor.cfg().order()) simplifier.visit(block);
  return editor.finish();
}

}  // namespace xcc
