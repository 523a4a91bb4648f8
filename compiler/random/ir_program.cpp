#include "compiler/random/ir_program.h"

#include <algorithm>
#include <random>

#include "semantics/image/ports.h"

namespace xcc::ir {
namespace {

class RandomProgram {
 public:
  explicit RandomProgram(uint32_t seed) : random_(seed) {
    for (int i = 0; i < 3; ++i) {
      Symbol array{.name = "array" + std::to_string(i), .size = kArraySize, .is_exposed = i != 0};
      while (array.data.size() < kArraySize) array.data.push_back(static_cast<uint8_t>(below(256)));
      arrays_.push_back(module_.symbols.add(array));
    }
    for (int i = 0; i < 3; ++i) add_function("f" + std::to_string(i), false);
    add_function("main", true);
  }

  Module take() && { return std::move(module_); }

 private:
  static constexpr uint32_t kArraySize = 320;
  using Values = std::vector<ValueId>;

  size_t below(size_t count) { return random_() % count; }
  template <class T>
  T one_of(const std::vector<T>& items) {
    return items[below(items.size())];
  }
  Type any_type() {
    return one_of<Type>(
        {kI1, kI8, kI8, kI8, kI8, kI16, kI16, kI16, kI16, Type{24}, kI32, kI32, kI64});
  }
  Type byte_type() { return std::max(any_type(), kI8); }

  ValueId emit(Op op, Type type, Values operands, uint64_t imm = 0) {
    return fn_.append(block_,
                      {.op = op, .type = type, .operands = std::move(operands), .imm = imm});
  }
  ValueId with(Op op, ValueId left, uint64_t right) {
    const Type type = fn_[left].type;
    return emit(op, is_comparison(op) ? kI1 : type, {left, fn_.constant(type, right)});
  }

  ValueId value(Type type) {
    if (below(6) == 0) {
      return fn_.constant(
          type, one_of<uint64_t>({0, 1, 1, 2, ~0ULL, 0x80, 0x100, random_() * random_()}));
    }
    for (int tries = 0; tries < 4; ++tries) {
      const ValueId recent = pool_[pool_.size() - 1 - below(std::min<size_t>(pool_.size(), 8))];
      if (fn_[recent].type == type) return recent;
    }
    if (type == kI1 && below(4) != 0) return comparison();
    const ValueId any = one_of(pool_);
    const unsigned width = fn_[any].type.width;
    if (width == type.width) return any;
    if (width < type.width) return emit(below(2) == 0 ? Op::zext : Op::sext, type, {any});
    return emit(Op::extract, type, {any}, below(2) == 0 ? 0 : below(width - type.width + 1));
  }

  ValueId comparison() {
    const Type type = byte_type();
    return emit(one_of<Op>({Op::eq, Op::ne, Op::ult, Op::ule, Op::slt, Op::sle}), kI1,
                {value(type), value(type)});
  }

  ValueId expression(Type type) {
    const ValueId left = value(type);
    const uint64_t count = below(type.width);
    const Op shift = one_of<Op>({Op::shl, Op::lshr, Op::ashr});
    switch (below(type == kI1 ? 3 : 12)) {
      case 0:
        return emit(Op::select, type, {value(kI1), left, value(type)});
      case 3:
      case 4:
        return with(shift, left, count);
      case 5:
        return emit(shift, type, {left, with(Op::and_, value(kI8), 7)});
      case 6:
        return emit(one_of<Op>({Op::mul, Op::udiv, Op::sdiv, Op::urem, Op::srem}), type,
                    {left, with(Op::or_, value(type), 1)});
      case 7:
        if (count == 0) return left;
        return emit(Op::or_, type,
                    {with(Op::shl, left, count), with(Op::lshr, left, type.width - count)});
      default:
        return emit(one_of<Op>({Op::add, Op::add, Op::sub, Op::and_, Op::or_, Op::xor_}), type,
                    {left, value(type)});
    }
  }

  Inst access(Type type) {
    Inst inst{.op = Op::load, .type = type, .imm = below(3), .is_volatile = below(10) == 0};
    ValueId pointer = fn_.address(one_of(arrays_), below(4));
    if (below(4) == 0) {
      pointer =
          emit(Op::select, kPtr, {value(kI1), fn_.address(arrays_[1]), fn_.address(arrays_[2])});
    }
    if (below(3) == 0)
      pointer = emit(Op::ptr_add, kPtr, {pointer, with(Op::and_, value(kI16), 31)});
    inst.operands = {pointer};
    if (below(3) == 0) inst.operands.push_back(value(kI8));
    return inst;
  }

  void store(Inst access, ValueId stored) {
    access.op = Op::store;
    access.type = kVoid;
    access.operands.insert(access.operands.begin(), stored);
    fn_.append(block_, std::move(access));
  }

  void update() {
    const Inst place = access(byte_type());
    const Op op = one_of<Op>({Op::add, Op::add, Op::sub, Op::shl, Op::lshr});
    pool_.push_back(with(op, fn_.append(block_, place), 1));
    store(place, pool_.back());
    if (below(2) == 0) pool_.pop_back();
  }

  void print(ValueId printed) {
    if (fn_[printed].type == kI1) printed = emit(Op::zext, kI8, {printed});
    const Inst port{.operands = {fn_.constant(kPtr, kOutputPort)}, .is_volatile = true};
    if (fn_[printed].type == kI8) return store(port, printed);
    for (unsigned bit = 0; bit < fn_[printed].type.width; bit += 8) {
      store(port, emit(Op::extract, kI8, {printed}, bit));
    }
  }

  // The first argument bounds the depth of recursion.
  void call(const Function& callee, ValueId depth) {
    Inst inst{.op = Op::call, .type = callee.result, .operands = {depth}, .symbol = callee.symbol};
    for (const ValueId parameter :
         Values(callee[kEntry].parameters.begin() + 1, callee[kEntry].parameters.end())) {
      inst.operands.push_back(value(callee[parameter].type));
    }
    if (module_.symbols[callee.symbol].is_exposed && below(2) == 0) {
      inst.op = Op::call_indirect;
      inst.operands.insert(inst.operands.begin(), fn_.address(std::exchange(inst.symbol, {})));
    }
    pool_.push_back(fn_.append(block_, std::move(inst)));
  }

  BlockId join_block() {
    const BlockId block = fn_.blocks.add({});
    for (size_t count = below(4); count > 0; --count) fn_.add_parameter(block, any_type());
    return block;
  }

  Edge edge_to(BlockId target) {
    Edge edge{target};
    for (const ValueId parameter : Values(fn_[target].parameters)) {
      edge.arguments.push_back(value(fn_[parameter].type));
    }
    return edge;
  }

  void enter(BlockId block) {
    block_ = block;
    pool_.insert(pool_.end(), fn_[block].parameters.begin(), fn_[block].parameters.end());
  }

  void end(Terminator terminator) { fn_[block_].terminator = std::move(terminator); }

  // Each arm either goes straight to the join or runs `body` first.
  template <class Body>
  void fork(Terminator terminator, size_t arms, Body body) {
    const BlockId from = block_, join = join_block();
    const size_t visible = pool_.size();
    for (size_t i = 0; i < arms; ++i) {
      block_ = from;
      if (i != 0 && below(2) == 0) {
        terminator.edges.push_back(edge_to(join));
        continue;
      }
      terminator.edges.push_back({block_ = fn_.blocks.add({})});
      body(i);
      end({.kind = Terminator::Kind::jump, .edges = {edge_to(join)}});
      pool_.resize(visible);
    }
    block_ = from;
    end(std::move(terminator));
    enter(join);
  }

  void switch_statement() {
    Terminator choice{.kind = Terminator::Kind::switch_, .value = value(byte_type())};
    if (below(4) != 0) choice.value = with(Op::and_, choice.value, below(2) == 0 ? 15 : 0x107);
    for (uint64_t key = below(3), count = below(14); count > 0; --count, key += 1 + below(4) / 3) {
      choice.cases.push_back(key);
    }
    if (fn_[choice.value].type != kI8) choice.cases.push_back(0x100 + below(4));
    fork(choice, choice.cases.size() + 1, [&](size_t) { statements(1, 0); });
  }

  void loop(unsigned depth) {
    const BlockId header = join_block(), after = fn_.blocks.add({});
    Edge in = edge_to(header);
    const Type type = below(2) == 0 ? kI8 : kI16;
    const uint64_t start = one_of<uint64_t>({0, 3, 0xFE, 0x101}), step = below(2) == 0 ? 1 : ~0ULL;
    in.arguments.push_back(fn_.constant(type, start));
    const ValueId counter = fn_.add_parameter(header, type);
    end({.kind = Terminator::Kind::jump, .edges = {in}});
    enter(header);
    statements(4, depth);
    Edge back = edge_to(header);
    back.arguments.back() = with(Op::add, counter, step);
    const ValueId more = with(Op::ne, back.arguments.back(), start + 3 * step);
    end({.kind = Terminator::Kind::branch, .value = more, .edges = {back, {after}}});
    enter(after);
  }

  void statements(size_t most, unsigned depth) {
    for (size_t count = 1 + below(most); count > 0; --count) {
      const size_t kind = below(depth == 0 ? 12 : 18);
      if (kind < 6) pool_.push_back(expression(any_type()));
      if (kind == 6 || kind == 7) pool_.push_back(fn_.append(block_, access(byte_type())));
      if (kind == 8) {
        const ValueId stored = value(byte_type());
        store(access(kI8), stored);
      }
      if (kind == 9) update();
      if (kind == 10 || kind == 11) print(pool_.back());
      if (kind == 12 || kind == 13) {
        fork({.kind = Terminator::Kind::branch, .value = value(kI1)}, 2,
             [&](size_t) { statements(3, depth - 1); });
      }
      if (kind == 14 || kind == 15) loop(depth - 1);
      if (kind == 16 && below(2) == 0) switch_statement();
      if (kind == 17 && !callees_.empty())
        call(module_.functions[one_of(callees_)], fn_.constant(kI8, 1));
    }
  }

  void recurse() {
    const ValueId depth = fn_[kEntry].parameters[0];
    fork({.kind = Terminator::Kind::branch, .value = with(Op::ne, depth, 0)}, 2, [&](size_t arm) {
      if (arm == 0) call(fn_, with(Op::sub, depth, 1));
    });
  }

  void add_function(const std::string& name, bool is_entry) {
    fn_ = {.symbol = module_.symbols.add(
               {.name = name, .kind = Symbol::Kind::function, .is_exposed = below(4) == 0}),
           .result = is_entry ? kI16 : any_type()};
    block_ = fn_.blocks.add({});
    for (size_t i = 0, count = is_entry ? 0 : 1 + below(4); i < count; ++i) {
      fn_.add_parameter(kEntry, i == 0 ? kI8 : any_type());
    }
    pool_ = fn_[kEntry].parameters;
    pool_.push_back(emit(Op::load, kI16, {fn_.address(arrays_[1])}));
    statements(6, 2);
    if (!is_entry && below(3) == 0) recurse();
    if (is_entry) {
      for (const SymbolId callee : callees_) call(module_.functions[callee], fn_.constant(kI8, 2));
    }
    statements(4, 1);
    for (int i = 0; i < 3; ++i) print(one_of(pool_));
    end({.kind = Terminator::Kind::return_, .value = value(fn_.result)});
    compact(fn_);
    callees_.push_back(fn_.symbol);
    if (is_entry) module_.entry = fn_.symbol;
    module_.functions[fn_.symbol] = fn_;
  }

  std::mt19937_64 random_;
  Module module_;
  std::vector<SymbolId> arrays_, callees_;
  Function fn_;
  BlockId block_;
  Values pool_;  // the values that are available in `block_`
};

}  // namespace

Module random_program(uint32_t seed) { return RandomProgram(seed).take(); }

}  // namespace xcc::ir
