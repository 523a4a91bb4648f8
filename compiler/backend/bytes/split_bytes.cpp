// Rewrites words as bytes with explicit carries, the way the 6502 computes them.
//
//     %s = add %a, %b      =>      %s0 = adc %a0, %b0, 0
//                                  %c  = adc_carry %a0, %b0, 0
//                                  %s1 = adc %a1, %b1, %c
//
// Words remain only where they enter and leave: parameters, calls, returns, switches, addresses,
// and the arithmetic that the runtime does. `extract` and `concat` connect those, and cost nothing.
//
// Sound because each word equals the concatenation of its bytes, which the witness states value by
// value. A volatile access is defined to touch its bytes once each, lowest first.
// Runs at every level, since selection knows only bytes. It runs twice: the first run gives the
// bytes of an indexed word their offsets, and the second adds those to the index, with a hint for
// each. It also runs last, in case a pass made a word.
#include <algorithm>

#include "compiler/backend/bytes/passes.h"
#include "compiler/backend/bytes/split_indexed.h"
#include "compiler/backend/bytes/words.h"
#include "compiler/passes/invariants.h"
#include "semantics/domain/bits.h"
#include "semantics/ir/check.h"

namespace xcc::backend {
namespace {

using namespace ir;

// More accesses than this share a whole pointer, and leave Y free.
constexpr size_t kMostSharers = 4;

bool is_word(Type type) { return type.width > 8; }

// Whether selection takes the instruction as it is.
bool is_split(const Function& fn, const Inst& inst) {
  const auto operand_is = [&](Type type) { return fn[inst.operands[0]].type == type; };
  if (is_shift(inst.op)) return inst.type != kI1 && !fn.known(inst.operands[1]);
  if (inst.op == Op::mul || is_division(inst.op)) return inst.type != kI1;
  if (is_access(inst.op)) {
    const bool needs_sum = inst.index() && inst.imm != 0 && !is_constant(fn[inst.pointer()].op);
    return fn.access_type(inst) == kI8 && !needs_sum;
  }
  switch (inst.op) {
    case Op::and_:
    case Op::or_:
    case Op::xor_:
    case Op::select:
      return !is_word(inst.type);
    case Op::eq:
    case Op::ne:
      return operand_is(kI8);
    case Op::zext:
      return true;
    case Op::sext:
      return inst.type == kI8;
    case Op::extract:
      return inst.type == kI1 ? !operand_is(kI1) : inst.type == kI8 && inst.imm % 8 == 0;
    case Op::concat:
      return std::ranges::all_of(inst.operands, [&](ValueId id) { return fn[id].type == kI8; });
    default:
      return inst.op > Op::ptr_add;
  }
}

bool is_split(const Function& fn) {
  return std::ranges::all_of(reverse_postorder(fn), [&](BlockId block) {
    const auto is_byte = [&](ValueId id) { return block == kEntry || !is_word(fn[id].type); };
    return std::ranges::all_of(fn[block].parameters, is_byte) &&
           std::ranges::all_of(fn[block].insts, [&](ValueId id) { return is_split(fn, fn[id]); });
  });
}

// A pointer of unknown origin has an object that its bytes do not show. So the witness only moves
// it to their address: v = ptr_add(v, bytes - to_int(v)).
void keep_pointer_objects(witness::Witness& witness) {
  const auto moved = [&](witness::ExprId pointer, witness::ExprId image) {
    const witness::Expr expr = witness.exprs[image];
    if (expr.operation.op != Op::to_ptr || expr.operation.symbol) return image;
    const witness::ExprId address = witness.apply(Op::to_int, kI16, {pointer});
    return witness.apply(Op::ptr_add, kPtr,
                         {pointer, witness.apply(Op::sub, kI16, {expr.operands[0], address})});
  };
  for (witness::Cut& cut : witness.cuts) {
    for (auto& [place, value] : cut.equations) value = moved(place, value);
  }
  for (auto& [id, image] : witness.value_hints) {
    image = moved(witness.value(witness::Side::source, id), image);
  }
}

class Splitter {
 public:
  Splitter(const Function& source, PassContext& context)
      : editor_(source, context),
        fn_(editor_.fn()),
        source_(source),
        words_(editor_),
        is_for_size_(context.options.is_for_size()),
        objects_(pointer_objects(source, editor_.cfg())),
        uses_(source, editor_.cfg()) {}

  PassResult run() {
    for (const BlockId block : editor_.cfg().order()) {
      if (block != kEntry) split_parameters(block);
    }
    for (const BlockId block : editor_.cfg().order()) {
      editor_.rewrite(block, [&](ValueId id) { return split(id); });
      split_terminator(block);
    }
    if (ranges_) add_range_invariants(editor_, *ranges_, std::move(relied_on_));
    editor_.mark_changed();
    PassResult result = editor_.finish();
    keep_pointer_objects(result->witness);
    return result;
  }

 private:
  void split_parameters(BlockId block) {
    for (const ValueId parameter : source_[block].parameters) {
      if (!is_word(source_[parameter].type)) continue;
      Word word(source_[parameter].type.bytes());
      for (ValueId& part : word) part = fn_.add_parameter(block, kI8);
      editor_.replace(parameter, image_of(parameter, word));
    }
  }

  void split_terminator(BlockId block) {
    Terminator end = fn_[block].terminator;
    for (Edge& edge : end.edges) {
      for (const ValueId argument : std::vector(edge.arguments)) {
        if (!is_word(fn_[argument].type)) continue;
        for (const ValueId part : parts(argument)) edge.arguments.push_back(part);
      }
    }
    if (end.value) end.value = whole(end.value);
    fn_[block].terminator = std::move(end);
  }

  // What stands for a source value that has these bytes. For a word it is a ghost.
  ValueId image_of(ValueId id, const Word& word) {
    const Type type = source_[id].type;
    if (!is_word(type)) return type == kI1 ? words_.bit_of(word[0], 0) : word[0];
    ValueId image = editor_.ghost(Op::concat, Type::integer(type.width), word);
    if (type.is_pointer) {
      image = editor_.ghost(Op::to_ptr, kPtr, {image});
      fn_[image].symbol = objects_[id];
    }
    ghosts_[image] = word;
    return image;
  }

  // The bytes of a value of the target. An i1 is widened.
  Word parts(ValueId value, bool is_signed = false) {
    if (const auto ghost = ghosts_.find(value); ghost != ghosts_.end()) return ghost->second;
    const Inst inst = fn_[value];
    if (inst.type == kI1) return {words_.make(is_signed ? Op::sext : Op::zext, {value})};
    if (inst.type == kI8) return {value};
    if (inst.op == Op::constant) return words_.constant(inst.imm, inst.type.bytes());
    if (inst.op == Op::address) {
      return {fn_.address(inst.symbol, inst.imm, Op::address_low),
              fn_.address(inst.symbol, inst.imm, Op::address_high)};
    }
    if (inst.type.is_pointer)
      value = words_.make({.op = Op::to_int, .type = kI16, .operands = {value}});
    Word word;
    for (unsigned bit = 0; bit < inst.type.width; bit += 8) {
      word.push_back(
          words_.make({.op = Op::extract, .type = kI8, .operands = {value}, .imm = bit}));
    }
    return word;
  }

  ValueId join(const Word& word) {
    if (word.size() == 1) return word[0];
    return words_.make(
        {.op = Op::concat, .type = Type::integer(8 * word.size()), .operands = word});
  }

  ValueId pointer_to(const Word& address, SymbolId object) {
    const Inst low = fn_[address[0]];
    if (low.op == Op::address_low && low.symbol == object &&
        address[1] == fn_.address(object, low.imm, Op::address_high)) {
      return fn_.address(object, low.imm);
    }
    return words_.make(
        {.op = Op::to_ptr, .type = kPtr, .operands = {join(address)}, .symbol = object});
  }

  // A real value in the place of a ghost.
  ValueId whole(ValueId value) {
    const auto ghost = ghosts_.find(value);
    if (ghost == ghosts_.end()) return value;
    return fn_[value].type.is_pointer ? pointer_to(ghost->second, fn_[value].symbol)
                                      : join(ghost->second);
  }

  ValueId split(ValueId id) {
    Inst inst = fn_[id];
    if (is_access(inst.op)) return split_access(id, inst);
    const auto is_ghost = [&](ValueId operand) { return ghosts_.contains(operand); };
    const bool is_plumbing = inst.op >= Op::zext && inst.op <= Op::to_ptr;
    if (!is_split(fn_, inst) ||
        (is_plumbing && (is_word(inst.type) || std::ranges::any_of(inst.operands, is_ghost)))) {
      return is_comparison(inst.op) ? compare(inst) : image_of(id, compute(id, inst));
    }
    for (ValueId& operand : inst.operands) operand = whole(operand);
    fn_[id].operands = inst.operands;
    if (const Word rotated = as_rotation(id); !rotated.empty()) return rotated[0];
    return words_.simplify(inst);
  }

  Word compute(ValueId id, const Inst& inst) {
    if (Word rotated = as_rotation(id); !rotated.empty()) return rotated;
    const size_t size = inst.type.bytes();
    const auto operand = [&](size_t i) { return parts(inst.operands[i], inst.op == Op::sext); };
    if (inst.op == Op::select) return select(inst);
    const Word left = operand(0);
    const auto count = [&] {
      return static_cast<unsigned>(std::min<uint64_t>(fn_[inst.operands[1]].imm, 64));
    };
    if (inst.type == kI1 && (is_shift(inst.op) || is_division(inst.op))) {
      return inst.op == Op::urem || inst.op == Op::srem ? Word{words_.byte(0)} : left;
    }
    if (const ValueId back =
            inst.op == Op::ptr_add ? negation_in(source_[id].operands[1]) : ValueId{})
      return words_.subtract(left, parts(editor_.resolve(back)));
    switch (inst.op) {
      case Op::add:
      case Op::ptr_add:
        return words_.add(left, operand(1));
      case Op::sub:
        return words_.subtract(left, operand(1));
      case Op::mul:  // of two i1
        return words_.bitwise(Op::and_, left, operand(1));
      case Op::and_:
      case Op::or_:
      case Op::xor_:
        return words_.bitwise(inst.op, left, operand(1));
      case Op::shl:
        return words_.shift_left(left, count());
      case Op::lshr:
      case Op::ashr:
        return words_.shift_right(left, count(), inst.op == Op::ashr);
      case Op::extract:
        if (inst.type == kI1)
          return {words_.make(Op::zext, {words_.bit_of(left[inst.imm / 8], inst.imm % 8)})};
        return words_.resized(words_.shift_right(left, inst.imm, false), size);
      case Op::concat:
        return concatenate(inst);
      default:
        return words_.resized(left, size, inst.op == Op::sext);
    }
  }

  // The x of 0 - x.
  ValueId negation_in(ValueId value) const {
    const Inst& inst = source_[value];
    return inst.op == Op::sub && source_.known(inst.operands[0]) == 0 ? inst.operands[1]
                                                                      : ValueId{};
  }

  Word select(const Inst& inst) {
    Word word = parts(inst.operands[1]);
    const Word other = parts(inst.operands[2]);
    for (size_t i = 0; i < word.size(); ++i) {
      word[i] = words_.make(Op::select, {inst.operands[0], word[i], other[i]});
    }
    return word;
  }

  Word concatenate(const Inst& inst) {
    const size_t size = inst.type.bytes();
    Word word = words_.constant(0, size);
    unsigned position = 0;
    for (const ValueId part : inst.operands) {
      word = words_.bitwise(Op::or_, word,
                            words_.shift_left(words_.resized(parts(part), size), position));
      position += fn_[part].type.width;
    }
    return word;
  }

  // x << n | x >> (width - n)
  Word as_rotation(ValueId id) {
    const Inst& inst = source_[id];
    if (inst.op != Op::or_ && inst.op != Op::xor_ && inst.op != Op::add) return {};
    const Inst *up = &source_[inst.operands[0]], *down = &source_[inst.operands[1]];
    if (up->op != Op::shl) std::swap(up, down);
    if (up->op != Op::shl || down->op != Op::lshr || up->operands[0] != down->operands[0])
      return {};
    const uint64_t left = source_.known(up->operands[1]).value_or(0);
    const uint64_t right = source_.known(down->operands[1]).value_or(0);
    if (left == 0 || left >= inst.type.width || right != inst.type.width - left) return {};
    return words_.rotate_left(parts(editor_.resolve(up->operands[0])), left);
  }

  ValueId compare(const Inst& inst) {
    const bool is_signed = inst.op == Op::slt || inst.op == Op::sle;
    Word left = parts(inst.operands[0], is_signed), right = parts(inst.operands[1], is_signed);
    // A pointer that is not null hardly ever has a high byte of zero, and that is loaded last.
    if (inst.op <= Op::ne && fn_[inst.operands[1]].type.is_pointer &&
        fn_.known(inst.operands[1]) == 0)
      std::swap(left[0], left[1]);
    if (inst.op == Op::eq) return words_.equal(left, right, is_for_size_);
    if (inst.op == Op::ne) return words_.invert(words_.equal(left, right, is_for_size_));
    // a <= b is not b < a. A constant belongs on the right: k < x is not x < k + 1.
    bool is_inverted = inst.op == Op::ule || inst.op == Op::sle;
    if (is_inverted) std::swap(left, right);
    const ValueId first = inst.operands[is_inverted ? 1 : 0];
    const auto known =
        is_word(fn_[first].type) || fn_[first].type == kI8 ? fn_.known(first) : std::nullopt;
    if (known && *known != low_mask(fn_[first].type.width - (is_signed ? 1 : 0))) {
      left = std::exchange(right, words_.constant(*known + 1, right.size()));
      is_inverted = !is_inverted;
    }
    const ValueId less = words_.less(left, right, is_signed);
    return is_inverted ? words_.invert(less) : less;
  }

  // (zp),Y has room for an index or an offset. Their sum will do if it cannot wrap.
  std::pair<ValueId, ValueId> base_and_index(ValueId id, const Inst& access, size_t size) {
    const ValueId source_pointer = source_[id].pointer(), index = access.index();
    const SymbolId object = objects_[source_pointer];
    const auto has_room = [&](ValueId byte) {
      return words_.possible_bits(byte) + access.imm + size <= 0x100;
    };
    if (index && !is_constant(fn_[access.pointer()].op) && !has_room(index) &&
        !(size == 1 && range_has_room(id))) {
      return {pointer_to(words_.add(parts(access.pointer()), {index, words_.byte(0)}), object), {}};
    }
    if (!index && !access.is_volatile && is_only_an_address(source_pointer)) {
      // Y can add the low byte of a distance, which leaves one byte to add here.
      const Word base = parts(editor_.resolve(source_[source_pointer].operands[0]));
      const Word distance = parts(editor_.resolve(source_[source_pointer].operands[1]));
      if (has_room(distance[0])) {
        return {pointer_to(words_.add(base, {words_.byte(0), distance[1]}), object), distance[0]};
      }
    }
    return {whole(access.pointer()), index};
  }

  bool range_has_room(ValueId id) {
    if (!ranges_) ranges_.emplace(source_, editor_.cfg());
    if (!offset_fits_index(*ranges_, source_, id, editor_.block())) return false;
    relied_on_.push_back(source_[id].index());
    return true;
  }

  // Whether a pointer is a sum that serves only accesses. The first must be in its own block, so
  // that the others can share its work.
  bool is_only_an_address(ValueId pointer) const {
    const Inst& sum = source_[pointer];
    if (sum.op != Op::ptr_add || source_.known(sum.operands[0]) || source_.known(sum.operands[1]))
      return false;
    const std::span<const Use> uses = uses_.of(pointer);
    return uses.size() <= kMostSharers && std::ranges::all_of(uses, [&](const Use& use) {
             if (!use.user || uses[0].block != editor_.cfg().block_of(pointer)) return false;
             const Inst& user = source_[use.user];
             return is_access(user.op) && !user.index() &&
                    (user.op == Op::load || user.operands[0] != pointer);
           });
  }

  // From the sum for the offset before, if that was the last one made, so that INY will do.
  ValueId index_plus(ValueId index, uint64_t offset) {
    const bool follows = last_index_.block == editor_.block() && last_index_.base == index &&
                         last_index_.offset + 1 == offset;
    const ValueId sum =
        words_.add({follows ? last_index_.sum : index}, {words_.byte(follows ? 1 : offset)})[0];
    last_index_ = {editor_.block(), index, sum, offset};
    return sum;
  }

  ValueId split_access(ValueId id, const Inst& access) {
    const bool is_store = access.op == Op::store;
    const size_t size = fn_.access_type(access).bytes();
    Word word = is_store ? parts(access.operands[0]) : Word(size);
    const auto [pointer, index] = base_and_index(id, access, size);
    const bool adds_offset = size == 1 && index && !is_constant(fn_[pointer].op);
    for (size_t i = 0; i < size; ++i) {
      Inst part = access;
      part.operands = is_store ? Word{word[i], pointer} : Word{pointer};
      part.type = is_store ? kVoid : kI8;
      part.imm = adds_offset ? 0 : (access.imm + i) & 0xFFFF;
      if (index) part.operands.push_back(adds_offset ? index_plus(index, access.imm + i) : index);
      if (fn_.access_type(access) == kI8) {
        fn_[id] = std::move(part);
        editor_.relate_access(id, id);
        return {};
      }
      word[i] = editor_.emit(std::move(part));
    }
    editor_.relate_access(id, word[0]);
    if (!is_store) return image_of(id, word);
    editor_.remove(id);
    return {};
  }

  Editor editor_;
  Function& fn_;
  const Function& source_;
  WordBuilder words_;
  bool is_for_size_;
  IdVector<ValueId, SymbolId> objects_;
  Uses uses_;
  std::optional<Ranges> ranges_;
  std::vector<ValueId> relied_on_;
  std::map<ValueId, Word> ghosts_;
  struct {
    BlockId block;
    ValueId base, sum;
    uint64_t offset = 0;
  } last_index_;
};

}  // namespace

PassResult split_bytes(const Function& fn, PassContext& context) {
  if (is_split(fn)) return std::nullopt;
  return Splitter(fn, context).run();
}

}  // namespace xcc::backend
