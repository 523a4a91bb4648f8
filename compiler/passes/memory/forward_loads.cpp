// Replaces a load by the value that a dominating access stored or loaded there.
//
// Beyond its own block, a value waits in page zero, which is no quicker to read than an array. So
// only constants, pointers and what was read through a pointer are carried that far. A pointer that
// already lies in page zero is loaded again, but is known to be the same. Sound because nothing on
// any path between the two may write those bytes. Runs after value numbering, which gives equal
// addresses one name.
#include <algorithm>
#include <ranges>

#include "compiler/analysis/loops.h"
#include "compiler/passes/editing/memory_facts.h"
#include "compiler/passes/memory/passes.h"

namespace xcc {

using namespace ir;

namespace {

// Bounds on the search for each load.
constexpr size_t kMostCandidates = 24, kMostBlocks = 32, kMostInstructions = 400;

struct Position {
  BlockId block;
  size_t index;
};

class Forwarder {
 public:
  Forwarder(Editor& editor, const Aliasing& aliasing, const SymbolTable& symbols)
      : editor_(editor),
        fn_(editor.source()),
        cfg_(editor.cfg()),
        aliasing_(aliasing),
        symbols_(symbols),
        loops_(fn_, cfg_) {}

  void visit(BlockId block) {
    size_t index = 0;
    editor_.rewrite(block, [&](ValueId id) {
      const Position here{block, index++};
      if (!is_access(fn_[id].op) || fn_[id].is_volatile) return ValueId{};
      const Location where = location_of(id);
      auto& earlier = accesses_[{where.object, where.base, where.index}];
      const ValueId value = fn_[id].op == Op::load ? find_value(earlier, here, where) : ValueId{};
      if (!value && !twins_.contains(id)) earlier.push_back(here);
      return value;
    });
  }

 private:
  ValueId at(Position position) const { return fn_[position.block].insts[position.index]; }

  // The access through the first of the values that its pointer repeats. Past the pointer's own
  // block, the checker no longer knows that they are the same.
  Inst through_original(ValueId id) const {
    Inst access = fn_[id];
    const auto twin = twins_.find(access.pointer());
    if (twin != twins_.end() && cfg_.block_of(twin->first) == cfg_.block_of(id))
      access.operands[access.pointer_position()] = twin->second;
    return access;
  }
  Location location_of(ValueId access) const {
    return aliasing_.location(through_original(access));
  }

  // A pointer in page zero is used where it lies.
  bool is_resident(const Location& where) const {
    return where.object && symbols_[where.object].in_zero_page;
  }

  ValueId find_value(const std::vector<Position>& earlier, Position here, const Location& where) {
    for (const Position there : earlier | std::views::reverse | std::views::take(kMostCandidates)) {
      const Location known = location_of(at(there));
      if (known.covers(where) && cfg_.dominates(there.block, here.block))
        return forward(there, here, known, static_cast<uint16_t>(where.offset - known.offset));
    }
    return {};
  }

  ValueId forward(Position there, Position here, const Location& known, unsigned offset) {
    const Inst first = through_original(at(there)), &load = fn_[at(here)];
    const ValueId value = editor_.resolve(first.op == Op::store ? first.operands[0] : at(there));
    const Type held = fn_.access_type(first);
    if (held != load.type && (held.is_pointer || load.type.is_pointer)) return {};
    // Keeping a byte on every trip of a loop costs more than reading it again after the last.
    const LoopId loop = loops_.loop_of(there.block);
    const bool has_left = loop && !loops_.contains(loop, here.block) && held == kI8;
    const bool is_at_hand = there.block == here.block || is_constant(editor_.fn()[value].op);
    const bool pays = is_at_hand || held.is_pointer || (known.base && !has_left);
    const auto between = pays ? undisturbed_blocks(there, here, known) : std::nullopt;
    if (!between) return {};
    relate_accessed_memory(editor_, *between, first, value);
    if (held.is_pointer && is_resident(known) && !is_at_hand) {
      twins_[at(here)] = first.op == Op::store ? first.operands[0] : at(there);
      return {};
    }
    return held == load.type ? value : editor_.emit(Op::extract, load.type, {value}, 8 * offset);
  }

  // The blocks that are entered on the way, if no way may write to the location.
  std::optional<std::vector<BlockId>> undisturbed_blocks(Position from, Position to,
                                                         const Location& where) const {
    size_t budget = kMostInstructions;
    const auto is_quiet = [&](BlockId block, size_t first, size_t last) {
      for (size_t i = first; i < std::min(last, fn_[block].insts.size()); ++i) {
        if (--budget == 0 || aliasing_.may_write(fn_[at({block, i})], where)) return false;
      }
      return true;
    };
    std::vector<BlockId> entered;
    if (!is_quiet(from.block, from.index + 1, from.block == to.block ? to.index : SIZE_MAX))
      return std::nullopt;
    if (from.block == to.block) return entered;
    bool comes_round = false;
    entered.push_back(to.block);
    for (size_t i = 0; i < entered.size(); ++i) {
      for (const BlockId block : cfg_.predecessors(entered[i])) {
        comes_round |= block == to.block;
        if (block == from.block || std::ranges::count(entered, block) != 0) continue;
        if (entered.size() == kMostBlocks || !is_quiet(block, 0, SIZE_MAX)) return std::nullopt;
        entered.push_back(block);
      }
    }
    if (!is_quiet(to.block, 0, comes_round ? SIZE_MAX : to.index)) return std::nullopt;
    return entered;
  }

  Editor& editor_;
  const Function& fn_;
  const Cfg& cfg_;
  const Aliasing& aliasing_;
  const SymbolTable& symbols_;
  Loops loops_;
  std::map<std::tuple<SymbolId, ValueId, ValueId>, std::vector<Position>> accesses_;
  std::map<ValueId, ValueId>
      twins_;  // loads of pointers that stay, and the values that they repeat
};

}  // namespace

PassResult forward_loads(const Function& fn, PassContext& context) {
  Editor editor(fn, context);
  const Aliasing aliasing = aliasing_of(editor, context);
  Forwarder forwarder(editor, aliasing, context.module.symbols);
  for (const BlockId block : editor.cfg().order()) forwarder.visit(block);
  return editor.finish();
}

}  // namespace xcc
