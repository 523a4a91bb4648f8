// Replaces a block parameter that points to elements of one private array by an element's number.
//
//     loop(%p: ptr):                         loop(%n: i16):
//       %next = ptr_add ptr %p, 6     =>       %p = ptr_add ptr @array, (mul %n, 6)
//       jump loop(%next)                       jump loop(add %n, 1)
//
// Sound because the pointer is the same. Runs before split-objects, which needs to see an index in
// each access.
#include <algorithm>
#include <numeric>

#include "compiler/passes/editing/emit_sum.h"
#include "compiler/passes/editing/reshaping.h"
#include "compiler/passes/objects/passes.h"
#include "semantics/ir/check.h"

namespace xcc {

using namespace ir;

namespace {

struct Walker {
  SymbolId object;
  std::vector<Offset> arriving;
  std::optional<Spacing> spacing;
  ValueId number;  // its new parameter, if it gets one
};

using Walkers = std::map<ValueId, Walker>;

// A step only ever falls to a divisor of itself, so this ends soon.
void find_spacings(const Function& fn, Walkers& walkers) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto& [parameter, walker] : walkers) {
      for (const Offset& offset : walker.arriving) {
        std::optional<Spacing> root = Spacing{0, fn[offset.root].op == Op::address ? 0U : 1U};
        if (walkers.contains(offset.root)) root = walkers.at(offset.root).spacing;
        if (!root) continue;
        const Spacing arriving = advanced(*root, offset);
        const Spacing both = join(walker.spacing.value_or(arriving), arriving);
        changed |= std::exchange(walker.spacing, both) != both;
      }
    }
  }
}

Walkers find_walkers(const Function& fn, const PassContext& context) {
  const Cfg cfg(fn);
  const auto objects = pointer_objects(fn, cfg);
  Walkers walkers;
  for (const BlockId block : cfg.order()) {
    for (const Edge& edge : fn[block].terminator.edges) {
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        const ValueId parameter = fn[edge.target].parameters[i];
        const SymbolId object = objects[parameter];
        if (!object || !may_reshape(context.module, context.options, object)) continue;
        walkers[parameter].object = object;
        walkers[parameter].arriving.push_back(offset_of(fn, edge.arguments[i]));
      }
    }
  }
  find_spacings(fn, walkers);
  return walkers;
}

// The steps by which a program moves through an object.
struct Steps {
  unsigned common = 0, largest = 0;

  void add(unsigned step) {
    common = std::gcd(common, step);
    largest = std::max(largest, step);
  }
};

std::map<SymbolId, Steps> find_steps(const PassContext& context) {
  std::map<SymbolId, Steps> steps;
  for (const auto& [symbol, fn] : context.module.functions) {
    const Walkers walkers = find_walkers(fn, context);
    for (const auto& [pointer, walker] : walkers)
      steps[walker.object].add(walker.spacing.value_or(Spacing{}).step);
    for (const Inst& inst : fn.values) {
      if (!is_access(inst.op)) continue;
      const Offset offset = offset_of(fn, inst.pointer());
      const auto walker = walkers.find(offset.root);
      const SymbolId object =
          walker == walkers.end() ? fn[offset.root].symbol : walker->second.object;
      for (const Offset::Part& part : offset.parts) steps[object].add(std::abs(part.scale));
    }
  }
  return steps;
}

// Whether split-objects is likely to cut the object at this step: bytes that are taken two or four
// at a time are no records.
bool is_record_size(PassContext& context, SymbolId object, uint64_t step) {
  const uint32_t size = context.module.symbols[object].size;
  if (step < 2 || size > step * kMostElements) return false;
  const Steps steps =
      context.cached<std::map<SymbolId, Steps>>([&] { return find_steps(context); })[object];
  return (steps.common > 1 && size <= steps.common * kMostElements) ||
         (step == steps.largest && step > 4);
}

int64_t first_offset(Spacing spacing) {
  return spacing.step == 0 ? spacing.start
                           : floor_remainder(spacing.start, static_cast<int64_t>(spacing.step));
}

ValueId emit_number(Editor& editor, const Walkers& walkers, Spacing spacing, ValueId pointer) {
  Offset offset = offset_of(editor.source(), pointer);
  if (const auto root = walkers.find(offset.root); root != walkers.end()) {
    const Walker& from = root->second;
    offset.start += static_cast<int>(first_offset(*from.spacing));
    if (from.number)
      offset.parts.insert(offset.parts.begin(),
                          {from.number, static_cast<int>(from.spacing->step)});
  }
  const int64_t whole = floor_quotient(offset.start, static_cast<int64_t>(spacing.step));
  return emit_sum(editor, offset.terms(spacing.step), whole, kI16);
}

}  // namespace

PassResult index_elements(const Function& fn, PassContext& context) {
  Walkers walkers = find_walkers(fn, context);
  const auto is_wanted = [&](const auto& entry) {
    return is_record_size(context, entry.second.object,
                          entry.second.spacing.value_or(Spacing{}).step);
  };
  if (std::ranges::none_of(walkers, is_wanted)) return std::nullopt;
  Editor editor(fn, context);
  for (const BlockId block : editor.cfg().order()) {
    for (const ValueId pointer : fn[block].parameters) {
      const auto walker = walkers.find(pointer);
      if (walker != walkers.end() && is_wanted(*walker))
        walker->second.number = editor.fn().add_parameter(block, kI16);
    }
  }
  for (const BlockId block : editor.cfg().order()) {
    editor.move_to_end(block);
    for (size_t way = 0; way < fn[block].terminator.edges.size(); ++way) {
      const Edge& edge = fn[block].terminator.edges[way];
      for (size_t i = 0; i < edge.arguments.size(); ++i) {
        const auto walker = walkers.find(fn[edge.target].parameters[i]);
        if (walker == walkers.end() || !walker->second.number) continue;
        const ValueId number =
            emit_number(editor, walkers, *walker->second.spacing, edge.arguments[i]);
        editor.fn()[block].terminator.edges[way].arguments.push_back(number);
      }
    }
  }
  for (const auto& [pointer, walker] : walkers) {
    if (!walker.number) continue;
    const ValueId start = editor.fn().address(walker.object, first_offset(*walker.spacing));
    const ValueId step = editor.fn().constant(kI16, walker.spacing->step);
    const ValueId offset = editor.ghost(Op::mul, kI16, {walker.number, step});
    const ValueId image = editor.ghost(Op::ptr_add, kPtr, {start, offset});
    editor.prepend(editor.cfg().block_of(pointer), image);
    editor.prepend(editor.cfg().block_of(pointer), offset);
    editor.replace(pointer, image);
  }
  return editor.finish();
}

}  // namespace xcc
