#include "compiler/passes/narrowing/guess_encodings.h"

#include <algorithm>
#include <numeric>

#include "compiler/analysis/demand.h"

namespace xcc {

using namespace ir;
using witness::Channel;
using witness::Passage;
using Encoding = witness::Narrowing::Encoding;

namespace {

// The values of a channel: numbers, or with an object, addresses in it.
struct Values {
  SymbolId object;
  Spacing spacing;
  bool operator==(const Values&) const = default;
};

constexpr Values kAnything{{}, {0, 1}};

struct Traffic {
  Type type;
  bool is_fixed = false;  // it cannot be narrowed
  bool is_read = false;
  unsigned used_bits = 0;
  bool may_hold_one_byte = true;  // as the high byte of small numbers does
  std::optional<Values> values;
  std::vector<std::pair<Channel, Offset>> followers;  // they are passed what is read here
};

class Guesser {
 public:
  Guesser(const Module& module, const Options& options) : module_(module), options_(options) {}

  witness::Narrowing::Encodings run() {
    for (const auto& [symbol, fn] : module_.functions) study(fn);
    spread();
    // Such a channel is written only by code that never runs, but that has to be proved too.
    for (const auto& [channel, traffic] : traffic_) {
      if (!traffic.values) add_values(channel, kAnything);
    }
    spread();
    witness::Narrowing::Encodings encodings;
    for (const auto& [channel, traffic] : traffic_) {
      if (traffic.is_fixed) continue;
      const auto encoding = channel.position == Channel::kContents
                                ? for_object(module_.symbols[channel.symbol], traffic)
                                : for_call(traffic);
      if (encoding) encodings[channel] = *encoding;
    }
    return encodings;
  }

 private:
  Traffic& note(const Function& fn, const Passage& passage) {
    const auto [entry, is_new] = traffic_.try_emplace(passage.channel);
    Traffic& traffic = entry->second;
    const SymbolId symbol = passage.channel.symbol;
    if (is_new) {
      traffic.type = fn[passage.value].type;
      traffic.is_fixed = !may_reshape(module_, options_, symbol);
      if (passage.channel.position != Channel::kContents) {
        const auto callee = module_.functions.find(symbol);
        traffic.is_fixed |=
            callee == module_.functions.end() || callee->second.kind != Function::Kind::ordinary;
      }
    }
    traffic.is_fixed |= traffic.type != fn[passage.value].type;
    if (traffic.is_fixed) add_values(passage.channel, kAnything);
    return traffic;
  }

  static IdVector<ValueId, unsigned> find_used_bits(const Function& fn) {
    IdVector<ValueId, unsigned> bits(fn.values.size());
    for (const Block& block : fn.blocks) {
      for (const ValueId id : block.insts) {
        const Inst& user = fn[id];
        const unsigned used = user.op == Op::extract ? user.imm + user.type.width : 64;
        for (const ValueId operand : user.operands) bits[operand] = std::max(bits[operand], used);
      }
      for_each_operand(block.terminator, [&](ValueId operand) { bits[operand] = 64; });
    }
    return bits;
  }

  void study(const Function& fn) {
    const auto used_bits = find_used_bits(fn);
    std::map<ValueId, Channel> passed_in;
    for (const Passage& read : witness::reads_of(fn)) {
      Traffic& traffic = note(fn, read);
      traffic.is_read = true;
      traffic.is_fixed |= fn[read.value].is_volatile;
      traffic.used_bits = std::max(traffic.used_bits, used_bits[read.value]);
      if (read.channel.position != Channel::kContents) passed_in[read.value] = read.channel;
    }
    for (const Passage& write : witness::writes_of(fn)) {
      Traffic& traffic = note(fn, write);
      const Inst& value = fn[write.value];
      if (write.channel.position == Channel::kContents) {
        traffic.is_fixed |= fn[write.user].is_volatile;
        traffic.may_hold_one_byte &=
            value.op == Op::constant || (value.op == Op::extract && value.imm != 0);
        continue;
      }
      const Offset offset =
          value.type.is_pointer ? offset_of(fn, write.value) : Offset{write.value};
      if (const auto from = passed_in.find(offset.root); from != passed_in.end()) {
        traffic_[from->second].followers.emplace_back(write.channel, offset);
        changed_.push_back(from->second);
      } else {
        add_values(write.channel, values_of(fn[offset.root], offset));
      }
    }
  }

  Values values_of(const Inst& root, const Offset& offset) const {
    if (root.op == Op::constant) return {{}, advanced({static_cast<int64_t>(root.imm)}, offset)};
    if (root.op != Op::address || module_.symbols[root.symbol].kind == Symbol::Kind::local)
      return kAnything;
    return {root.symbol, advanced({}, offset)};
  }

  void add_values(Channel channel, Values more) {
    std::optional<Values>& values = traffic_[channel].values;
    if (values)
      more = values->object == more.object
                 ? Values{more.object, join(values->spacing, more.spacing)}
                 : kAnything;
    if (std::exchange(values, more) != more) changed_.push_back(channel);
  }

  void spread() {
    while (!changed_.empty()) {
      const Traffic& traffic = traffic_[changed_.back()];
      changed_.pop_back();
      if (!traffic.values) continue;
      for (const auto& [channel, offset] : traffic.followers)
        add_values(channel, {traffic.values->object, advanced(traffic.values->spacing, offset)});
    }
  }

  std::optional<Encoding> for_call(const Traffic& traffic) const {
    const Type type = traffic.type;
    const Inst zero{.op = Op::constant, .type = type};
    const auto [object, spacing] = *traffic.values;
    if (traffic.used_bits == 0) return Encoding{.base = zero, .is_lossy = true};
    Inst base{.op = object ? Op::address : Op::constant, .type = type, .symbol = object};
    if (spacing.step == 0) {
      base.imm = type.is_pointer ? spacing.start & 0xFFFF : spacing.start;
      return Encoding{base};
    }
    if (type.is_integer()) {
      if (type.width <= 8) return std::nullopt;
      const unsigned used = whole_bytes(traffic.used_bits);
      if (used >= type.width) return Encoding{zero, kI8};
      return Encoding{.base = zero, .narrow = Type::integer(used), .is_lossy = true};
    }
    // In a large object the callee would have to make a pointer again.
    const uint32_t size = object ? module_.symbols[object].size : 0;
    const uint64_t step = std::gcd(spacing.step, uint64_t{size});
    if (size == 0 || size > 0x7FFF || size > step * kMostElements) return std::nullopt;
    base.imm = floor_remainder(spacing.start, static_cast<int64_t>(step));
    return Encoding{base, kI8, static_cast<uint16_t>(step)};
  }

  static std::optional<Encoding> for_object(const Symbol& object, const Traffic& traffic) {
    const Type type = traffic.type;
    if (object.kind != Symbol::Kind::global || !object.relocations.empty() || !traffic.is_read ||
        !type.is_integer())
      return std::nullopt;
    std::vector<uint8_t> data = object.data;
    while (!data.empty() && data.back() == 0) data.pop_back();
    if (type == kI8) {
      const uint8_t first = data.empty() ? 0 : data[0];
      const bool is_uniform = data.empty() || std::ranges::count(data, first) == object.size;
      if (!is_uniform || !traffic.may_hold_one_byte) return std::nullopt;
      return Encoding{{.op = Op::constant, .type = type, .imm = first}};
    }
    if (object.size != type.bytes() || data.size() == object.size) return std::nullopt;
    return Encoding{{.op = Op::constant, .type = type},
                    Type::integer(whole_bytes(8 * data.size()))};
  }

  const Module& module_;
  const Options& options_;
  std::map<Channel, Traffic> traffic_;
  std::vector<Channel> changed_;
};

}  // namespace

witness::Narrowing::Encodings guess_encodings(const Module& module, const Options& options) {
  return Guesser(module, options).run();
}

}  // namespace xcc
