// A well-formed IR function as one side of a proof. Its points are its blocks.
#pragma once

#include "semantics/ir/cfg.h"
#include "verifier/module/summaries.h"
#include "verifier/programs/program.h"

namespace xcc::verifier {

class IrProgram final : public Program {
 public:
  // At a cut, a pure value is its definition, unless it is the source's and an equation sets it. In
  // SSA form, a definition holds wherever the value is available.
  IrProgram(World& world, const Summaries& summaries, const ir::Function& fn, witness::Side side);

  Thread start(std::optional<Point> point) const override { return {.block = point.value_or(0)}; }
  Stop advance(Thread& thread, Watcher& watcher) const override;
  std::optional<Point> take(Thread& thread, size_t way) const override;
  void resume(Thread& thread, uint32_t number, const Stop& of_source) const override;

  ir::Type type_of(uint32_t variable) const override;
  Term read(const Thread& thread, uint32_t variable) const override;
  void assign(Thread& thread, uint32_t variable, Term value) const override;
  bool is_available(uint32_t variable, Point point) const override {
    return cfg_.is_available(fn_, ir::ValueId(variable), ir::BlockId(point));
  }
  std::vector<uint32_t> implicit_variables(bool at_entry) const override;

  bool has_point(Point point) const override { return cfg_.is_reachable(ir::BlockId(point)); }
  size_t fork_count() const override { return cfg_.order().size(); }
  std::string describe(Point point) const override { return "block " + std::to_string(point); }

  bool is_ssa() const override { return true; }
  std::optional<Point> dominator(Point point) const override;
  Term entry_condition(Point point) const override;

 private:
  Term read(const Thread& thread, ir::ValueId id, unsigned depth) const;
  std::vector<Term> read_all(const Thread& thread, const std::vector<ir::ValueId>& ids) const;
  Term evaluate(ir::ValueId id, std::span<const Term> operands) const;
  Term in_its_object(ir::ValueId id, Term value) const;
  void execute(Thread& thread, Watcher& watcher, ir::ValueId id) const;
  Stop stop_at(const Thread& thread, const ir::Inst& event) const;
  Stop stop_at(const Thread& thread, const ir::Terminator& end) const;

  World& world_;
  const Summaries& summaries_;
  const ir::Function& fn_;
  ir::Cfg cfg_;
  IdVector<ir::ValueId, SymbolId> objects_;
  Sort sort_;
  mutable IdVector<ir::ValueId, Term> at_cuts_;  // filled as values are asked for
  mutable FlatMap<Point, std::vector<Term>> ways_out_;
};

}  // namespace xcc::verifier
