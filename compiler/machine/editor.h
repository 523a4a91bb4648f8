// Collects a pass's changes to a function's machine code, and derives their witness.
//
// At each label that both sides have, the witness says that whatever is live in the source is equal
// in the target. So a pass may change any dead register, and any dead byte of a private local.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "compiler/machine/liveness.h"
#include "compiler/pipeline/pass.h"

namespace xcc::mir {

using Rewritten = std::optional<Rewrite<Function>>;

class Editor {
 public:
  Editor(const Function& source, const Program& program);

  // All three describe the source.
  const FlowGraph& graph() const { return graph_; }
  const Liveness& liveness();
  Registers live_after(size_t position);

  // Positions are those of the source. New instructions take the line and frequency of the old.
  void replace(size_t position, std::vector<Inst> replacement);
  void erase(size_t position) { replace(position, {}); }
  // Adds to a replacement an instruction that keeps its own line and frequency.
  void append(size_t position, const Inst& inst) { replacements_.at(position).push_back(inst); }
  // For an instruction whose result is never read, so that a byte that it wrote will differ.
  void erase_dead(size_t position);
  // For a replacement that leaves another value in a dead slot.
  void let_differ(size_t slot) { stale_slots_.insert(slot); }
  void replace_table(size_t table, std::vector<LabelId> labels);
  // Gives a branch, a jump or a jump table new targets, one for each of the old.
  void retarget(size_t position, const std::vector<LabelId>& labels);
  LabelId new_label() { return LabelId(label_count_++); }

  // Adds equations on the target that hold at a block of the source.
  using Facts = std::function<void(size_t block, witness::Witness&, witness::Cut&)>;

  // Gives nothing if nothing was changed.
  Rewritten finish(const Facts& facts = {});

 private:
  Function edited() const;
  witness::Witness witness_for(const Function& target, const Facts& facts);

  const Function& source_;
  const Program& program_;
  FlowGraph graph_;
  std::optional<Liveness> liveness_;
  std::vector<Registers> live_after_;
  std::map<size_t, std::vector<Inst>> replacements_;
  std::map<size_t, std::vector<LabelId>> tables_;
  std::set<size_t> stale_slots_;
  uint32_t label_count_;
};

}  // namespace xcc::mir
