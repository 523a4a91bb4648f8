// Splits a block parameter that is either null or points into one object into a flag and a pointer.
//
//     best = 0; ... best = &a[i]; ...            found = 0; ... found = 1; best = &a[i]; ...
//     if (best) use(best->x);            =>      if (found) use(best->x);
//
// Sound because each use that is not a test for null comes after one. A pointer that merges with
// null names no object, so this runs before the passes that need the object to be private.
#include <algorithm>
#include <set>

#include "compiler/analysis/offsets.h"
#include "compiler/analysis/operations.h"
#include "compiler/passes/editor.h"
#include "compiler/passes/objects/passes.h"

namespace xcc {

using namespace ir;

namespace {

struct Pointer {
  std::vector<Incoming> arriving;
  std::vector<BlockId> tested;     // it is not null in what these dominate
  std::optional<SymbolId> object;  // none if it can have several
  int start = 0;                   // the offset of some value that it can have
  bool may_be_null = false;
  ValueId flag, within;  // the new parameters
};

class Separator {
 public:
  explicit Separator(Editor& editor) : editor_(editor), fn_(editor.source()), cfg_(editor.cfg()) {}

  void run() {
    find_pointers();
    for (bool changed = true; std::exchange(changed, false);) {
      for (auto& [id, pointer] : pointers_) {
        for (const Incoming& source : pointer.arriving) changed |= take_in(pointer, source);
      }
    }
    drop_unfit();
    if (pointers_.empty()) return;
    for (const BlockId block : cfg_.order()) {
      for (const ValueId id : fn_[block].parameters) {
        if (!pointers_.contains(id)) continue;
        pointers_.at(id).flag = editor_.fn().add_parameter(block, kI1);
        pointers_.at(id).within = editor_.fn().add_parameter(block, kPtr);
      }
    }
    for (const BlockId block : cfg_.order()) rewrite(block);
    for (const auto& [id, pointer] : pointers_) describe(id, pointer);
  }

 private:
  bool is_null(ValueId id) const { return fn_[id].type.is_pointer && fn_.known(id) == 0U; }

  // The pointer that the instruction compares with null, if it does.
  ValueId tested_by(const Inst& inst) const {
    if (!is_equality(inst.op)) return {};
    return is_null(inst.operands[1])   ? inst.operands[0]
           : is_null(inst.operands[0]) ? inst.operands[1]
                                       : ValueId{};
  }

  bool is_tested(const Pointer& pointer, BlockId block) const {
    return std::ranges::any_of(pointer.tested,
                               [&](BlockId region) { return cfg_.dominates(region, block); });
  }

  void find_pointers() {
    const auto incoming = incoming_values(fn_, cfg_);
    for (const BlockId block : cfg_.order()) {
      for (const ValueId id : fn_[block].parameters) {
        if (block != kEntry && fn_[id].type.is_pointer) pointers_[id].arriving = incoming[id];
      }
      const Terminator& end = fn_[block].terminator;
      if (end.kind != Terminator::Kind::branch) continue;
      const auto pointer = pointers_.find(tested_by(fn_[end.value]));
      const BlockId region = end.edges[fn_[end.value].op == Op::ne ? 0 : 1].target;
      if (pointer != pointers_.end() && cfg_.predecessors(region).size() == 1)
        pointer->second.tested.push_back(region);
    }
  }

  // Whether that told anything new.
  bool take_in(Pointer& pointer, const Incoming& source) const {
    const auto before = std::pair(pointer.object, pointer.may_be_null);
    const Offset offset = offset_of(fn_, source.value);
    std::optional<SymbolId> object;
    int start = offset.start;
    if (is_null(source.value)) {
      pointer.may_be_null = true;
    } else if (const auto root = pointers_.find(offset.root); root != pointers_.end()) {
      object = root->second.object;
      start += root->second.start;
      pointer.may_be_null |= root->second.may_be_null && !is_tested(root->second, source.from);
    } else {
      object = fn_[offset.root].op == Op::address ? fn_[offset.root].symbol : SymbolId{};
    }
    if (object && !pointer.object) pointer.start = start;
    if (object) pointer.object = pointer.object.value_or(*object) == object ? *object : SymbolId{};
    return before != std::pair(pointer.object, pointer.may_be_null);
  }

  // Keeps the pointers that may be null, of the objects whose every such pointer can be split.
  void drop_unfit() {
    const Uses uses(fn_, cfg_);
    std::set<std::optional<SymbolId>> unfit{std::nullopt, SymbolId{}};
    for (const auto& [id, pointer] : pointers_) {
      const auto is_fit = [&, &self = pointer](const Use& use) {
        if (!use.user || is_tested(self, use.block)) return is_tested(self, use.block);
        const auto next = pointers_.find(use.user);
        return next != pointers_.end() ? next->second.object == self.object
                                       : static_cast<bool>(tested_by(fn_[use.user]));
      };
      const auto is_fed = [&](const Incoming& source) {
        const auto from = pointers_.find(source.value);
        return from == pointers_.end() || from->second.object;
      };
      if (pointer.may_be_null && !(std::ranges::all_of(uses.of(id), is_fit) &&
                                   std::ranges::all_of(pointer.arriving, is_fed)))
        unfit.insert(pointer.object);
    }
    std::erase_if(pointers_, [&](const auto& entry) {
      return !entry.second.may_be_null || unfit.contains(entry.second.object);
    });
  }

  void rewrite(BlockId block) {
    Function& fn = editor_.fn();
    const auto use_within = [&](ValueId& value) {
      if (const auto found = pointers_.find(value); found != pointers_.end())
        value = found->second.within;
    };
    editor_.rewrite(block, [&](ValueId id) {
      const auto tested = pointers_.find(tested_by(fn_[id]));
      if (tested == pointers_.end()) {
        std::ranges::for_each(fn[id].operands, use_within);
        return ValueId{};
      }
      const ValueId flag = tested->second.flag;
      return fn_[id].op == Op::ne ? flag : editor_.emit_with(Op::xor_, flag, 1);
    });
    for (size_t way = 0; way < fn_[block].terminator.edges.size(); ++way) {
      const Edge& edge = fn_[block].terminator.edges[way];
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        const auto target = pointers_.find(fn_[edge.target].parameters[i]);
        if (target == pointers_.end()) continue;
        const auto [flag, within] = halves_of(edge.arguments[i], target->second);
        std::vector<ValueId>& arguments = fn[block].terminator.edges[way].arguments;
        arguments.insert(arguments.end(), {flag, within});
      }
    }
    for_each_operand(fn[block].terminator, use_within);
  }

  std::pair<ValueId, ValueId> halves_of(ValueId value, const Pointer& target) {
    Function& fn = editor_.fn();
    if (is_null(value)) return {fn.constant(kI1, 0), fn.address(*target.object, target.start)};
    if (const auto found = pointers_.find(value); found != pointers_.end())
      return {found->second.flag, found->second.within};
    return {editor_.emit(Op::ne, kI1, {value, fn.constant(kPtr, 0)}), value};
  }

  void describe(ValueId id, const Pointer& pointer) {
    const ValueId null = editor_.fn().constant(kPtr, 0);
    editor_.replace(id, editor_.ghost(Op::select, kPtr, {pointer.flag, pointer.within, null}));
    if (!editor_.needs_witness()) return;
    const ValueId is_real = editor_.ghost(Op::ne, kI1, {pointer.within, null});
    editor_.add_invariant(cfg_.block_of(id), editor_.ghost(Op::ule, kI1, {pointer.flag, is_real}));
    for (std::vector<BlockId> open = pointer.tested; !open.empty();) {
      const BlockId block = open.back();
      open.pop_back();
      editor_.relate_at(block, id, pointer.within);
      open.insert(open.end(), cfg_.dominated(block).begin(), cfg_.dominated(block).end());
    }
  }

  Editor& editor_;
  const Function& fn_;
  const Cfg& cfg_;
  std::map<ValueId, Pointer> pointers_;  // the parameters of blocks that are pointers
};

}  // namespace

PassResult separate_null(const Function& fn, PassContext& context) {
  if (!fn.constants.contains({Op::constant, kPtr, {}, 0})) return std::nullopt;
  Editor editor(fn, context);
  Separator(editor).run();
  return editor.finish();
}

}  // namespace xcc
