// Turns what an Editor recorded into a witness: a cut at each block that has a counterpart, where
// every live value of the source equals its image.
#pragma once

#include <unordered_map>

#include "compiler/analysis/liveness.h"
#include "compiler/passes/editor.h"

namespace xcc {

class WitnessWriter {
 public:
  explicit WitnessWriter(const Editor& editor);
  witness::Witness write();

 private:
  // An expression for a value of the target on entry to a block, or with no block, wherever the
  // value is computed. None if it depends on something that the target does not have there.
  witness::ExprId express(ir::ValueId value, ir::BlockId block);
  witness::ExprId expand(ir::ValueId value, ir::BlockId block);
  witness::ExprId in_source(ir::ValueId value);
  // Whether only the low bits of a source value have an image.
  bool is_partial(ir::ValueId value) const { return editor_.low_bits_.contains(value); }
  // Those bits of the image, under the other bits of `whole`.
  witness::ExprId completed(ir::ValueId partial, witness::ExprId image, witness::ExprId whole);
  void relate(witness::Cut& cut, ir::ValueId source, ir::ValueId image);
  void add_cut(ir::BlockId block, const Editor::BlockGoals& goals);
  void hint_at_partial_sum(ir::ValueId id);
  void add_hints(ir::ValueId id);
  witness::ExprId accessed_pointer(const ir::Inst& access);

  const Editor& editor_;
  const ir::Function &source_, &target_;
  ir::Cfg target_cfg_;
  Liveness liveness_;
  witness::Witness witness_;
  IdVector<ir::ValueId, witness::ExprId> source_variables_, target_variables_;
  std::unordered_map<ir::ValueId, witness::ExprId> expansions_;  // at the current block
};

}  // namespace xcc
