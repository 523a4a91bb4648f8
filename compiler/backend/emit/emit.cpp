// Runs the chosen plans once more, this time keeping the instructions.
#include "compiler/backend/emit/emit.h"

#include <algorithm>
#include <cmath>

#include "compiler/backend/emit/pieces.h"

namespace xcc::backend {
namespace {

using mir::Mode;
using mir::Op;

constexpr float kHighestFrequency = 1 << 24;

class Emitter final : public Sink {
 public:
  Emitter(const Graph& graph, const IdVector<BlockId, Plan>& plans, bool is_plain, Homes& homes,
          mir::Function& fn)
      : graph_(graph),
        plans_(plans),
        is_plain_(is_plain),
        homes_(homes),
        fn_(fn),
        pieces_(graph.blocks.size()) {}

  // A piece's label has the piece's number. Other labels come after those of all possible pieces.
  void run() {
    fn_.label_count = static_cast<uint32_t>(pieces_.size());
    for (size_t i = 0; i < graph_.order.size(); ++i) {
      pieces_[graph_.order[i].index].rank = 2 * i;
      fn_.label_count += static_cast<uint32_t>(graph_.blocks[graph_.order[i]].edges.size());
    }
    for (const BlockId id : graph_.order) emit_block(id);
    std::vector<size_t> order = chain_pieces(pieces_);
    if (!is_plain_) order = improve_order(pieces_, std::move(order), byte_weight_at(graph_, 1));
    for (size_t i = 0; i < order.size(); ++i) {
      place(order[i], i + 1 < order.size() ? order[i + 1] : SIZE_MAX);
    }
  }

  void instruction(Op op, const Address& address) override {
    mir::Inst& inst = add(op, address.mode, operand_of(address));
    if (address.place != nullptr) {
      inst.is_volatile = address.place->is_volatile;
      if (address.place->is_indirect()) inst.object = address.place->object;
    }
    if (skip_to_) add_label(std::exchange(skip_to_, {}));
  }

  void skip(Op branch) override {
    skip_to_ = fn_.new_label();
    add(branch, Mode::relative, {.label = skip_to_});
  }

  void inline_asm(uint32_t block) override {
    add(Op::nop, Mode::implied, {.offset = static_cast<int32_t>(block)}).kind =
        mir::Inst::Kind::inline_asm;
  }

 private:
  mir::Inst& add(Op op, Mode mode, mir::Operand operand = {}) {
    mir::Inst& inst = code_.emplace_back(model_);
    inst.op = op;
    inst.mode = mode;
    inst.operand = operand;
    return inst;
  }

  void add_label(mir::LabelId label) {
    code_.push_back({.kind = mir::Inst::Kind::label, .operand = {.label = label}});
  }

  mir::Operand operand_of(const Address& address) {
    if (address.place != nullptr && address.place->holder) return {.symbol = address.place->holder};
    const Var var = address.place != nullptr ? address.place->low : address.var;
    if (var && graph_.is_constant(var)) return graph_.vars[var].value;
    if (var) {
      const mir::Location home = homes_.of(var);
      return {.symbol = home.symbol, .offset = home.offset};
    }
    if (address.place == nullptr) return {.symbol = address.routine};
    return {.symbol = address.place->symbol, .offset = address.place->offset};
  }

  void set_frequency(float frequency) {
    model_.frequency =
        static_cast<uint32_t>(std::clamp(std::round(frequency), 1.0F, kHighestFrequency));
  }

  void emit_block(BlockId id) {
    const Block& block = graph_.blocks[id];
    const Plan& plan = plans_[id];
    set_frequency(block.frequency);
    Machine machine(graph_, plan.in, 0, this);
    for (size_t i = 0; i < block.nodes.size(); ++i) {
      if (block.nodes[i].line.line != 0) model_.line = block.nodes[i].line;
      Choices choices(plan.choices[i]);
      machine.run(block.nodes[i], choices);
      if (is_plain_) end_statement(machine, block.nodes[i]);
    }
    machine.flush(plan.flushed);
    Piece piece{.code = std::exchange(code_, {}), .last = model_, .rank = pieces_[id.index].rank};
    for (size_t i = 0; i < block.edges.size(); ++i) {
      piece.exits.push_back({emit_edge(id, i, machine.state()), block.edges[i].frequency});
    }
    model_ = piece.last;
    code_ = std::move(piece.code);
    end_piece(block, piece);
    if (machine.state().is_mirrored) piece.branch = mir::opposite_branch(piece.branch);
    piece.code = std::exchange(code_, {});
    pieces_[id.index] = std::move(piece);
  }

  // Gives the piece at which the edge starts: its target, unless it has moves to make.
  size_t emit_edge(BlockId from, size_t index, const State& out) {
    const Block& block = graph_.blocks[from];
    const Edge& edge = block.edges[index];
    set_frequency(edge.frequency);
    Machine(graph_, state_on_edge(graph_, block, index, out), 0, this)
        .enter(plans_[edge.target].in);
    if (code_.empty()) return edge.target.index;
    pieces_.push_back({.code = std::exchange(code_, {}),
                       .exits = {{edge.target.index, edge.frequency}},
                       .last = model_,
                       .rank = pieces_[from.index].rank + 1});
    return pieces_.size() - 1;
  }

  void end_piece(const Block& block, Piece& piece) {
    const Node& last = block.nodes.back();
    if (last.kind == Node::Kind::if_carry) piece.branch = Op::bcs;
    if (last.kind == Node::Kind::if_negative) piece.branch = Op::bmi;
    if (last.kind == Node::Kind::if_equal) piece.branch = Op::beq;
    if (last.kind == Node::Kind::table) {
      const auto index = static_cast<int32_t>(fn_.jump_tables.size());
      add(Op::nop, Mode::implied, {.offset = index}).kind = mir::Inst::Kind::jump_table;
      std::vector<mir::LabelId>& labels = fn_.jump_tables.emplace_back();
      for (const uint32_t edge : block.table) labels.emplace_back(piece.exits[edge].target);
      for (const Piece::Exit& exit : std::exchange(piece.exits, {}))
        piece.table.push_back(exit.target);
    } else if (last.place.symbol) {
      add(Op::jmp, Mode::absolute, {.symbol = last.place.symbol});
    } else if (block.edges.empty()) {
      add(Op::rts, Mode::implied);
    }
  }

  void place(size_t index, size_t next) {
    Piece& piece = pieces_[index];
    add_label(mir::LabelId(index));
    code_.insert(code_.end(), piece.code.begin(), piece.code.end());
    model_ = piece.last;
    std::vector<Piece::Exit>& exits = piece.exits;
    if (exits.size() == 2) {
      const bool is_swapped = taken_exit(piece, next) == 1;
      if (is_swapped) std::swap(exits[0], exits[1]);
      add(is_swapped ? mir::opposite_branch(piece.branch) : piece.branch, Mode::relative,
          {.label = mir::LabelId(exits[0].target)});
    }
    if (!exits.empty() && exits.back().target != next) {
      add(Op::jmp, Mode::absolute, {.label = mir::LabelId(exits.back().target)});
    }
    fn_.code.insert(fn_.code.end(), code_.begin(), code_.end());
    code_.clear();
  }

  const Graph& graph_;
  const IdVector<BlockId, Plan>& plans_;
  bool is_plain_;
  Homes& homes_;
  mir::Function& fn_;
  std::vector<Piece> pieces_;  // the blocks, then the edges that have moves
  std::vector<mir::Inst> code_;
  mir::Inst model_;  // the frequency and line of the next instruction
  mir::LabelId skip_to_;
};

}  // namespace

void emit_code(const Graph& graph, const IdVector<BlockId, Plan>& plans, bool is_plain,
               Homes& homes, mir::Function& fn) {
  Emitter(graph, plans, is_plain, homes, fn).run();
}

}  // namespace xcc::backend
