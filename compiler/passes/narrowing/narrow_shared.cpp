// Narrows what functions share: arguments, results and global variables. A constant is not passed
// at all, nor is a value that nothing uses; a small number is passed in fewer bytes; and a pointer
// into one small array is passed as an index, which keeps the array private.
//
//     void hit(struct ship *s, int by)     =>     void hit(u8 n, u8 by) { s = &ships[n]; ...
//
// Sound because each function, given that what it reads has its encoding, is proved to write only
// values that have theirs. Runs after inlining, again once arrays have been cut into bytes, and
// again when the choice of addresses has left high bytes unused.
#include <algorithm>
#include <memory>
#include <ranges>
#include <set>

#include "compiler/passes/editing/emit_sum.h"
#include "compiler/passes/narrowing/guess_encodings.h"
#include "compiler/passes/narrowing/passes.h"
#include "semantics/ir/meaning.h"

namespace xcc {

using namespace ir;
using witness::Channel;
using witness::Narrowing;
using witness::Passage;
using Encoding = Narrowing::Encoding;

namespace {

// A guess that fails can bring down others. After this many rounds, only the certain ones are kept.
constexpr unsigned kMostRounds = 8;

bool is_certain(Channel channel, const Encoding& encoding) {
  return encoding.is_lossy || (encoding.narrow == kVoid && channel.position != Channel::kContents);
}

// A function as it is under the present encodings.
struct View {
  View(Function narrowed, const SymbolTable& symbols)
      : fn(std::move(narrowed)), writes(witness::writes_of(fn)), bounds(fn, symbols) {}

  Function fn;
  std::vector<Passage> writes;
  Bounds bounds;
};

class Narrower {
 public:
  Narrower(const Module& module, const Options& options)
      : module_(module), options_(options), encodings_(guess_encodings(module, options)) {}

  Narrowing run() {
    if (encodings_.empty()) return {};
    for (const auto& [symbol, fn] : module_.functions) {
      for (const Passage& read : witness::reads_of(fn)) readers_[read.channel].insert(symbol);
      for (const Passage& write : witness::writes_of(fn)) written_[symbol].insert(write.channel);
    }
    settle();
    std::set<SymbolId> users;
    for (const auto& [channel, encoding] : encodings_) {
      users.merge(readers_[channel]);
      if (channel.position != Channel::kContents) users.insert(channel.symbol);
    }
    Narrowing step;
    for (const auto& [symbol, fn] : module_.functions) {
      if (users.contains(symbol) || std::ranges::any_of(written_[symbol], [&](Channel channel) {
            return encodings_.contains(channel);
          }))
        step.revisions[symbol] = revise(view_of(symbol));
    }
    step.encodings = std::move(encodings_);
    return step;
  }

 private:
  View& view_of(SymbolId function) {
    std::unique_ptr<View>& view = views_[function];
    if (!view) {
      view = std::make_unique<View>(
          witness::with_narrow_reads(module_.functions.at(function), encodings_), module_.symbols);
    }
    return *view;
  }

  bool is_in_doubt(Channel channel) const {
    const auto found = encodings_.find(channel);
    return found != encodings_.end() && !is_certain(channel, found->second);
  }

  // Widens the guesses until every write fits. A function that has a view needs no second look.
  void settle() {
    const std::vector<SymbolId> order = callees_first(module_);
    for (unsigned round = 0; round < kMostRounds; ++round) {
      bool is_settled = true;
      for (const SymbolId function : order | std::views::reverse) {
        const auto in_doubt = [&](Channel channel) { return is_in_doubt(channel); };
        if (views_.contains(function) || std::ranges::none_of(written_[function], in_doubt))
          continue;
        for (const Channel channel : widen_for(view_of(function))) {
          for (const SymbolId reader : readers_[channel]) views_.erase(reader);
          is_settled = false;
        }
      }
      if (is_settled) return;
    }
    std::erase_if(encodings_, [&](const auto& entry) { return is_in_doubt(entry.first); });
    views_.clear();
  }

  // Gives the channels that it had to change.
  std::vector<Channel> widen_for(View& view) {
    std::vector<Channel> changed;
    for (const Passage& write : view.writes) {
      if (!is_in_doubt(write.channel)) continue;
      Encoding& encoding = encodings_.at(write.channel);
      const std::optional<Encoding> wider = encoding.base.type.is_pointer
                                                ? for_pointer(view, write, encoding)
                                                : for_integer(view, write, encoding);
      if (wider == encoding) continue;
      changed.push_back(write.channel);
      if (wider) {
        encoding = *wider;
      } else {
        encodings_.erase(write.channel);
      }
    }
    return changed;
  }

  static std::optional<Encoding> for_integer(View& view, const Passage& write, Encoding encoding) {
    const Range range = view.bounds.of(write.value, write.block);
    if (range.is_empty()) return std::nullopt;
    if (encoding.narrow == kVoid)
      return range == Range::exactly(8, encoding.base.imm) ? std::optional(encoding) : std::nullopt;
    while (encoding.narrow.width < range.width && !range.fits_unsigned(encoding.narrow.width))
      encoding.narrow.width += 8;
    return encoding.narrow.width < range.width ? std::optional(encoding) : std::nullopt;
  }

  static std::optional<Encoding> for_pointer(View& view, const Passage& write, Encoding encoding) {
    const Offset offset = offset_of(view.fn, write.value, -encoding.base.imm);
    const Inst& root = view.fn[offset.root];
    const int scale = encoding.scale;
    if (root.op != Op::address || root.symbol != encoding.base.symbol ||
        offset.start % scale != 0 || offset.step() % scale != 0)
      return std::nullopt;
    const Interval bytes = view.bounds.of(offset, write.block, Bounds::Need::rough);
    if (encoding.narrow == kI8) {
      if (bytes.is_within(0, Wide{255} * scale)) return encoding;
      encoding.narrow = kI16;
      encoding.limit = index_limit(scale);
    }
    const Wide furthest = Wide{encoding.limit} * scale;
    if (!bytes.is_within(-furthest, furthest)) encoding.limit = 0;
    return encoding;
  }

  witness::Revision revise(const View& view) {
    Editor editor(view.fn, options_);
    std::vector<ValueId> relied_on;
    std::map<ValueId, std::vector<const Passage*>> by_user;
    std::map<BlockId, const Passage*> returns;
    for (const Passage& write : view.writes) {
      if (!encodings_.contains(write.channel)) continue;
      if (write.user) {
        by_user[write.user].push_back(&write);
      } else {
        returns[write.block] = &write;
      }
    }
    Function& fn = editor.fn();
    for (const BlockId block : editor.cfg().order()) {
      editor.rewrite(block, [&](ValueId id) {
        const auto found = by_user.find(id);
        if (found == by_user.end()) return ValueId{};
        for (const Passage* write : found->second) {
          const ValueId number = emit_number(editor, *write, relied_on);
          if (write->channel.position != Channel::kContents) {
            fn[id].operands[write->channel.position] = number;
          } else if (number) {
            fn[id].operands[0] = number;
          }
        }
        std::erase(fn[id].operands, ValueId{});
        return ValueId{};
      });
      if (returns.contains(block))
        fn[block].terminator.value = emit_number(editor, *returns.at(block), relied_on);
    }
    if (const auto result = encodings_.find({fn.symbol, Channel::kResult});
        result != encodings_.end())
      fn.result = result->second.narrow;
    return finish_revision(editor, view.bounds, std::move(relied_on));
  }

  // None if nothing is passed.
  ValueId emit_number(Editor& editor, const Passage& write, std::vector<ValueId>& relied_on) const {
    const Encoding& encoding = encodings_.at(write.channel);
    if (encoding.base.type.is_integer() && !is_certain(write.channel, encoding))
      relied_on.push_back(write.value);
    if (encoding.narrow == kVoid) return {};
    if (encoding.base.type.is_integer()) return editor.resize(write.value, encoding.narrow);
    const Offset offset = offset_of(editor.source(), write.value, -encoding.base.imm);
    for (const Offset::Part& part : offset.parts) relied_on.push_back(part.value);
    return emit_sum(editor, offset.terms(encoding.scale), offset.start / encoding.scale,
                    encoding.narrow);
  }

  const Module& module_;
  const Options& options_;
  Narrowing::Encodings encodings_;
  std::map<Channel, std::set<SymbolId>> readers_;
  std::map<SymbolId, std::set<Channel>> written_;
  std::map<SymbolId, std::unique_ptr<View>> views_;
};

}  // namespace

witness::Reshaping narrow_shared(const Module& module, const Options& options) {
  Narrowing step = Narrower(module, options).run();
  if (step.encodings.empty()) return {};
  return {std::move(step)};
}

}  // namespace xcc
