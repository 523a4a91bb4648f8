// The one way in which passes change a function. It keeps track of the image of each source value,
// and derives the witness from that.
//
// Ids mean the same on both sides, so a value or block that a pass leaves alone is its own image.
// A value that no block lists is a ghost. It serves to describe things, and stands for its
// definition.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "compiler/pipeline/pass.h"
#include "semantics/ir/cfg.h"

namespace xcc {

using PassResult = std::optional<Rewrite<ir::Function>>;

class Editor {
 public:
  Editor(const ir::Function& source, const Options& options);
  Editor(const ir::Function& source, const PassContext& context)
      : Editor(source, context.options) {}

  const ir::Function& source() const { return source_; }
  // The shape of the source.
  const ir::Cfg& cfg() const { return cfg_; }
  // The target. Call `mark_changed` after a direct edit. New values invalidate references into it.
  ir::Function& fn() { return fn_; }
  const ir::Function& fn() const { return fn_; }
  void mark_changed() { is_changed_ = true; }

  // Visits a block's instructions in order, with their operands resolved. What `visit` emits goes
  // before the instruction, and a value that it returns replaces it. Afterwards the terminator is
  // resolved too, and `emit` appends to the block.
  template <class Visit>
  void rewrite(ir::BlockId block, Visit visit) {
    move_to_end(block);
    for (const ir::ValueId id : std::exchange(fn_[block].insts, {})) {
      for (ir::ValueId& operand : fn_[id].operands) operand = resolve(operand);
      line_ = fn_[id].line;
      if (const ir::ValueId image = visit(id)) replace(id, image);
      if (resolve(id) == id) fn_[block].insts.push_back(id);
    }
    ir::for_each_operand(fn_[block].terminator, [&](ir::ValueId& id) { id = resolve(id); });
    move_to_end(block);
  }
  template <class Visit>
  void rewrite_all(Visit visit) {
    for (const ir::BlockId block : cfg_.order()) rewrite(block, visit);
  }

  void move_to_end(ir::BlockId block);
  // Until the next move, `emit` makes ghosts.
  void emit_ghosts() { block_ = {}; }
  // Where `emit` puts instructions.
  ir::BlockId block() const { return block_; }
  // These fold constants.
  ir::ValueId emit(ir::Inst inst);
  ir::ValueId emit(ir::Op op, ir::Type type, std::vector<ir::ValueId> operands, uint64_t imm = 0);
  // An operation on a value and a constant of its type.
  ir::ValueId emit_with(ir::Op op, ir::ValueId left, uint64_t right);
  // Truncates or extends an integer, and looks through an extension that made it.
  ir::ValueId resize(ir::ValueId value, ir::Type type, ir::Op extension = ir::Op::zext);
  ir::ValueId ghost(ir::Op op, ir::Type type, std::vector<ir::ValueId> operands, uint64_t imm = 0);
  // Moves an instruction and all after it to a new block, and goes to the end of the old one, which
  // then needs a terminator.
  ir::BlockId split_before(ir::BlockId block, ir::ValueId inst);
  // Puts a new block on an edge.
  ir::BlockId split_edge(ir::BlockId from, size_t edge);
  // Puts a ghost at the start of a block that is not being rewritten.
  void prepend(ir::BlockId block, ir::ValueId ghost);

  // Gives a block of the source a further parameter. For each edge into it, `argument(edge, from)`
  // says what to pass, and can emit at the end of the edge's block.
  template <class Argument>
  ir::ValueId add_parameter(ir::BlockId block, ir::Type type, Argument argument) {
    const ir::ValueId parameter = fn_.add_parameter(block, type);
    for (const ir::BlockId from : cfg_.predecessors(block)) {
      move_to_end(from);
      for (ir::Edge& edge : fn_[from].terminator.edges) {
        if (edge.target == block && edge.arguments.size() < fn_[block].parameters.size())
          edge.arguments.push_back(argument(edge, from));
      }
    }
    return parameter;
  }

  // Uses get the image, and the instruction or parameter goes. If no use is left, the image may be
  // a ghost.
  void replace(ir::ValueId old, ir::ValueId image);
  // Deletes an instruction or parameter that nothing needs.
  void remove(ir::ValueId id);
  // What now stands for the value; none if it was removed.
  ir::ValueId resolve(ir::ValueId id) const;

  // Goals for the witness. Values are the target's, and may be ghosts.

  // Only this many low bits of a source value equal those of its image.
  void relate_low_bits(ir::ValueId source, unsigned width) { low_bits_[source] = width; }
  // An access of the source starts where this one of the target does.
  void relate_access(ir::ValueId source, ir::ValueId image) { accesses_[source] = image; }
  // On entry to the block, the source's memory holds the value.
  void relate_memory(ir::BlockId block, ir::ValueId pointer, ir::ValueId value);
  // The same, while the target's memory may hold anything there.
  void relate_stale_memory(ir::BlockId block, ir::ValueId pointer, ir::ValueId value);
  // The proof needs the contents of this constant.
  void open_table(SymbolId table) { opened_tables_.insert(table); }
  // An i1 that is true on entry to the block.
  void add_invariant(ir::BlockId block, ir::ValueId condition);
  // A new block that does what one of the source does.
  ir::BlockId add_copy_of(ir::BlockId source);
  // What a block is a copy of, or else the block.
  ir::BlockId origin(ir::BlockId block) const;
  // At this block of the target, the source value has another image than elsewhere.
  void relate_at(ir::BlockId block, ir::ValueId source, ir::ValueId image);
  // Whether the goals will be read.
  bool needs_witness() const { return needs_witness_; }

  // Nothing if nothing changed.
  PassResult finish();

 private:
  friend class WitnessWriter;

  struct BlockGoals {
    ir::BlockId origin;
    std::vector<std::pair<ir::ValueId, ir::ValueId>> memory, stale_memory;
    std::vector<ir::ValueId> invariants;
    std::map<ir::ValueId, ir::ValueId> images;
  };

  void apply_replacements();

  const ir::Function& source_;
  ir::Cfg cfg_;
  ir::Function fn_;
  mutable IdVector<ir::ValueId, ir::ValueId> images_;
  std::map<ir::ValueId, unsigned> low_bits_;
  std::map<ir::ValueId, ir::ValueId> accesses_;
  std::map<ir::BlockId, BlockGoals> goals_;
  std::set<SymbolId> opened_tables_;
  ir::BlockId block_ = ir::kEntry;
  SourceLine line_;
  bool needs_witness_;
  bool is_changed_ = false;
};

}  // namespace xcc
