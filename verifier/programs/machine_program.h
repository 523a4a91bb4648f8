// A function of machine code as one side of a proof. Its points are its labels, and its variables
// are the registers and flags.
#pragma once

#include "verifier/programs/program.h"

namespace xcc::verifier {

class MachineProgram : public Program {
 public:
  MachineProgram(World& world, const mir::Program& program, const mir::Function& fn,
                 witness::Side side);

  Thread start(std::optional<Point> point) const override;
  Stop advance(Thread& thread, Watcher& watcher) const override;
  std::optional<Point> take(Thread& thread, size_t way) const override;
  void resume(Thread& thread, uint32_t number, const Stop& of_source) const override;

  ir::Type type_of(uint32_t variable) const override;
  Term read(const Thread& thread, uint32_t variable) const override;
  void assign(Thread& thread, uint32_t variable, Term value) const override {
    thread.variables[variable] = value;
  }
  bool is_available(uint32_t /*variable*/, Point /*point*/) const override { return true; }
  std::vector<uint32_t> implicit_variables(bool at_entry) const override;

  bool has_point(Point point) const override { return labels_.contains(point); }
  size_t fork_count() const override { return fn_.code.size(); }
  std::string describe(Point point) const override { return "label L" + std::to_string(point); }

 protected:
  // The variable after the registers that a witness usually names.
  static constexpr uint32_t kStackPointer = mir::kRegisterCount;
  static constexpr uint32_t variable_of(mir::Register name) { return static_cast<uint32_t>(name); }

  const mir::Contract& contract_of(const mir::Inst& call) const;
  Term read(const Thread& thread, const mir::Location& location) const;
  void write(Thread& thread, const mir::Location& location, Term value) const;
  // A value that nothing else on this path is known to equal.
  Term garbage(Thread& thread, uint32_t variable) const;
  Point go_to(Thread& thread, mir::LabelId label) const;

  World& world_;
  const mir::Program& program_;
  const mir::Function& fn_;
  FlatMap<Point, uint32_t> labels_;
  Footprint call_writes_;

 private:
  class Step;

  Term pointer_to(const mir::Location& location) const;
  std::vector<Term> read_all(const Thread& thread,
                             const std::vector<mir::Location>& locations) const;
  Stop stop_at_return(const Thread& thread) const;
  Stop stop_at_call(const Thread& thread, const mir::Inst& inst) const;
  Stop stop_at_table(const Thread& thread, const mir::Inst& inst) const;

  Sort sort_;
  std::vector<SymbolId> frame_;
};

}  // namespace xcc::verifier
