// A channel may carry numbers if every value that enters it is the decoding of one. Each function
// may assume that of what it reads, and must prove it of what it writes.
#include <algorithm>

#include "semantics/ir/check.h"
#include "verifier/module/reshaping_rules.h"

namespace xcc::verifier {

using namespace ir;
using namespace witness;

namespace {

using Encoding = Narrowing::Encoding;

// The bytes that narrow stores leave alone must start as the encoding has them.
void check_contents(const Symbol& object, const Encoding& encoding) {
  const Inst& base = encoding.base;
  require(object.kind == Symbol::Kind::global && object.relocations.empty() &&
              base.type.is_integer() && base.type.width >= 8 &&
              (object.size == base.type.bytes() || base.type == kI8),
          "the object holds more than such values");
  require(!encoding.is_lossy && encoding.scale == 1 && (encoding.narrow == kVoid || base.imm == 0),
          "an object cannot have that encoding");
  for (uint32_t at = encoding.narrow.bytes(); at < object.size; ++at) {
    const uint8_t wanted = base.imm >> 8 * (at % base.type.bytes());
    require((at < object.data.size() ? object.data[at] : 0) == wanted,
            "the object starts with another value");
  }
}

void check_channel(const Module& module, Channel channel, const Encoding& encoding) {
  require_private(module, channel.symbol);
  const Inst& base = encoding.base;
  require((base.op == Op::constant || base.op == Op::address) && is_well_typed(base, {}) &&
              encoding.narrow.width % 8 == 0 && !encoding.narrow.is_pointer &&
              encoding.narrow.width < base.type.width + (base.type.is_pointer ? 1 : 0),
          "an encoding is malformed");
  // Each run of a function has locals of its own.
  require(!base.symbol || (module.symbols.contains(base.symbol) &&
                           module.symbols[base.symbol].kind != Symbol::Kind::local),
          "an encoding names a local");
  require(!encoding.is_lossy || encoding.narrow == kVoid ||
              (base.type.is_integer() && base.imm == 0 && encoding.scale == 1),
          "a lossy encoding must keep the low bits");
  if (channel.position == Channel::kContents)
    return check_contents(module.symbols[channel.symbol], encoding);
  const auto found = module.functions.find(channel.symbol);
  require(found != module.functions.end(), "a channel is of no function");
  const Function& fn = found->second;
  const auto& parameters = fn[kEntry].parameters;
  require(channel.position == Channel::kResult
              ? fn.result == base.type
              : static_cast<size_t>(channel.position) < parameters.size() &&
                    fn[parameters[channel.position]].type == base.type,
          "an encoding has another type than its channel");
}

class Narrower {
 public:
  Narrower(const Module& module, const Narrowing::Encodings& encodings)
      : module_(module), encodings_(encodings) {}

  const Encoding* find(Channel channel) const {
    const auto found = encodings_.find(channel);
    return found == encodings_.end() ? nullptr : &found->second;
  }

  // Whether the function uses any of the channels.
  bool check_uses(const Function& fn) const {
    bool uses_any = find({fn.symbol, Channel::kResult}) != nullptr;
    std::map<ValueId, unsigned> kept_bits;
    for (const Passage& read : reads_of(fn)) {
      const Encoding* encoding = find(read.channel);
      if (encoding == nullptr) continue;
      uses_any = true;
      require(!fn[read.value].is_volatile, "a load is volatile");
      if (encoding->is_lossy) kept_bits[read.value] = encoding->narrow.width;
    }
    for (const Passage& write : writes_of(fn)) {
      if (find(write.channel) == nullptr) continue;
      uses_any = true;
      require(!write.user || !fn[write.user].is_volatile, "a store is volatile");
    }
    const auto use = [&](ValueId value, uint64_t bits) {
      const auto kept = kept_bits.find(value);
      require(kept == kept_bits.end() || bits <= kept->second, "bits that are lost are used");
    };
    for (const BlockId block : reverse_postorder(fn)) {
      for (const ValueId id : fn[block].insts) {
        for (const ValueId operand : fn[id].operands)
          use(operand, fn[id].op == Op::extract ? fn[id].imm + fn[id].type.width : UINT64_MAX);
      }
      for_each_operand(fn[block].terminator, [&](ValueId value) { use(value, UINT64_MAX); });
    }
    return uses_any;
  }

  // The old function, but reading numbers, and clearing the bits that no reader sees.
  Function source(const Function& old) const {
    return with_writes(with_narrow_reads(old, encodings_), false);
  }

  // The new function, but decoding what it writes.
  Function target(Function fn) const {
    if (const Encoding* result = find({fn.symbol, Channel::kResult})) {
      require(fn.result == result->narrow, "a result has the wrong type");
      fn.result = result->base.type;
    }
    return with_writes(std::move(fn), true);
  }

 private:
  // Makes each write whole. Where it `is_narrow`, it is a number, or is left out.
  Function with_writes(Function fn, bool is_narrow) const {
    const Cfg cfg(fn);
    const auto objects = pointer_objects(fn, cfg);
    for (const BlockId block : cfg.order()) {
      const auto mend = [&](const Encoding* encoding, ValueId value) {
        if (encoding == nullptr || (!is_narrow && !encoding->is_lossy)) return value;
        if (encoding->narrow == kVoid) value = {};
        if (value && !is_narrow) value = fn.append(block, {Op::extract, encoding->narrow, {value}});
        require((value ? fn[value].type : kVoid) == encoding->narrow, "a write has the wrong type");
        return fn.append(block, decoded(fn, block, *encoding, value));
      };
      for (const ValueId id : std::exchange(fn[block].insts, {})) {
        Inst inst = fn[id];
        if (inst.op == Op::call) mend_arguments(inst, is_narrow, mend);
        if (const Encoding* encoding = inst.op == Op::store
                                           ? find({objects[inst.pointer()], Channel::kContents})
                                           : nullptr) {
          require(!inst.is_volatile, "a store is volatile");
          inst.operands[0] = mend(encoding, inst.operands[0]);
          // So the proof must match each store of one side with one of the other.
          inst.is_volatile = true;
        }
        fn[id] = std::move(inst);
        fn[block].insts.push_back(id);
      }
      if (Terminator& end = fn[block].terminator; end.kind == Terminator::Kind::return_)
        end.value = mend(find({fn.symbol, Channel::kResult}), end.value);
    }
    return fn;
  }

  template <class Mend>
  void mend_arguments(Inst& call, bool is_narrow, Mend mend) const {
    const auto callee = module_.functions.find(call.symbol);
    if (callee == module_.functions.end()) return;
    std::vector<ValueId>& arguments = call.operands;
    for (size_t i = 0; i < callee->second[kEntry].parameters.size(); ++i) {
      const Encoding* encoding = find({call.symbol, static_cast<int>(i)});
      if (is_narrow && encoding != nullptr && encoding->narrow == kVoid)
        arguments.emplace(arguments.begin() + static_cast<ptrdiff_t>(i));
      require(i < arguments.size(), "a call lacks an argument");
      arguments[i] = mend(encoding, arguments[i]);
    }
  }

  const Module& module_;
  const Narrowing::Encodings& encodings_;
};

}  // namespace

void check_narrowing(const Module& module, const Narrowing& step, const Prove& prove) {
  for (const auto& [channel, encoding] : step.encodings) check_channel(module, channel, encoding);
  const Module bare{.symbols = module.symbols, .asm_blocks = module.asm_blocks};
  for (const auto& [symbol, revision] : step.revisions) {
    require(module.functions.contains(symbol) && revision.function.symbol == symbol,
            "a revision is of no function");
    if (const auto fault = find_fault(bare, revision.function))
      throw Failure{"a revision is malformed " + *fault};
  }
  const Narrower narrower(module, step.encodings);
  for (const auto& [symbol, fn] : module.functions) {
    const auto revision = step.revisions.find(symbol);
    const bool is_revised = revision != step.revisions.end();
    require(!narrower.check_uses(fn) || is_revised, "a function that uses a channel has no proof");
    if (is_revised)
      prove(narrower.source(fn), narrower.target(revision->second.function),
            revision->second.witness);
  }
}

}  // namespace xcc::verifier
