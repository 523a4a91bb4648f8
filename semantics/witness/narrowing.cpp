#include <algorithm>

#include "semantics/ir/check.h"
#include "semantics/witness/reshaping.h"

namespace xcc::witness {

using namespace ir;

std::vector<Passage> reads_of(const Function& fn) {
  const Cfg cfg(fn);
  const auto objects = pointer_objects(fn, cfg);
  std::vector<Passage> reads;
  for (int position = 0; const ValueId parameter : fn[kEntry].parameters)
    reads.push_back({{fn.symbol, position++}, kEntry, parameter});
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const Inst& inst = fn[id];
      if (inst.op == Op::call && inst.type != kVoid)
        reads.push_back({{inst.symbol, Channel::kResult}, block, id});
      if (inst.op == Op::load && objects[inst.pointer()])
        reads.push_back({{objects[inst.pointer()], Channel::kContents}, block, id});
    }
  }
  return reads;
}

std::vector<Passage> writes_of(const Function& fn) {
  const Cfg cfg(fn);
  const auto objects = pointer_objects(fn, cfg);
  std::vector<Passage> writes;
  for (const BlockId block : cfg.order()) {
    for (const ValueId id : fn[block].insts) {
      const Inst& inst = fn[id];
      for (size_t i = 0; inst.op == Op::call && i < inst.operands.size(); ++i)
        writes.push_back({{inst.symbol, static_cast<int>(i)}, block, inst.operands[i], id});
      if (inst.op == Op::store && objects[inst.pointer()])
        writes.push_back(
            {{objects[inst.pointer()], Channel::kContents}, block, inst.operands[0], id});
    }
    const Terminator& end = fn[block].terminator;
    if (end.kind == Terminator::Kind::return_ && end.value)
      writes.push_back({{fn.symbol, Channel::kResult}, block, end.value});
  }
  return writes;
}

Inst decoded(Function& fn, BlockId block, const Narrowing::Encoding& encoding, ValueId number) {
  const Inst& base = encoding.base;
  const Type type = Type::integer(base.type.width);
  if (!number) number = fn.constant(type, 0);
  if (fn[number].type != type) number = fn.append(block, {Op::zext, type, {number}});
  if (encoding.scale != 1) {
    const ValueId scale = fn.constant(type, encoding.scale);
    number = fn.append(block, {Op::mul, type, {number, scale}, encoding.limit});
  }
  const ValueId start =
      base.op == Op::address ? fn.address(base.symbol, base.imm) : fn.constant(base.type, base.imm);
  return {base.type.is_pointer ? Op::ptr_add : Op::add, base.type, {start, number}};
}

// Puts the narrow form of a read, and its decoding, at the end of the block.
static void narrow_read(Function& fn, BlockId block, ValueId read,
                        const Narrowing::Encoding& encoding) {
  Inst narrow = fn[read];
  narrow.type = encoding.narrow;
  ValueId number;
  if (narrow.op == Op::parameter) {
    auto& parameters = fn[kEntry].parameters;
    if (narrow.type != kVoid) number = fn.values.add(narrow);
    std::ranges::replace(parameters, read, number);
    std::erase(parameters, ValueId{});
  } else if (narrow.type != kVoid) {
    number = fn.append(block, narrow);
  } else if (narrow.op == Op::call) {
    fn.append(block, narrow);
  }
  Inst value = decoded(fn, block, encoding, number);
  value.line = narrow.line;
  fn[read] = std::move(value);
  fn[block].insts.push_back(read);
}

Function with_narrow_reads(Function fn, const Narrowing::Encodings& encodings) {
  std::map<ValueId, const Narrowing::Encoding*> reads;
  for (const Passage& read : reads_of(fn)) {
    const auto found = encodings.find(read.channel);
    if (found != encodings.end() && found->second.base.type == fn[read.value].type)
      reads[read.value] = &found->second;
  }
  for (const BlockId block : fn.blocks.ids()) {
    std::vector<ValueId> values = std::exchange(fn[block].insts, {});
    if (block == kEntry)
      values.insert(values.begin(), fn[block].parameters.begin(), fn[block].parameters.end());
    for (const ValueId id : values) {
      if (const auto read = reads.find(id); read != reads.end()) {
        narrow_read(fn, block, id, *read->second);
      } else if (fn[id].op != Op::parameter) {
        fn[block].insts.push_back(id);
      }
    }
  }
  return fn;
}

void apply(Narrowing narrowing, Module& module) {
  for (const auto& [channel, encoding] : narrowing.encodings) {
    std::string& description = module.symbols[channel.symbol].description;
    if (channel.position == Channel::kContents && !description.empty()) description += "\nencoded";
  }
  for (auto& [symbol, revision] : narrowing.revisions) {
    Function& fn = module.functions.at(symbol) = std::move(revision.function);
    // A store of what an object always holds was there only for the proof.
    for (const Passage& write : writes_of(fn)) {
      const auto found = narrowing.encodings.find(write.channel);
      if (write.channel.position == Channel::kContents && found != narrowing.encodings.end() &&
          found->second.narrow == kVoid)
        std::erase(fn[write.block].insts, write.user);
    }
    compact(fn);
  }
}

}  // namespace xcc::witness
