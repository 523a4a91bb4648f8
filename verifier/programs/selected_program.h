// The machine code that was selected for an IR function, seen through its calling convention, so
// that it can be compared with the IR. proofs-notes/selection.md lists its promises.
#pragma once

#include "verifier/module/summaries.h"
#include "verifier/programs/convention.h"
#include "verifier/programs/joins.h"
#include "verifier/programs/machine_program.h"

namespace xcc::verifier {

class SelectedProgram final : public MachineProgram {
 public:
  SelectedProgram(World& world, const Summaries& summaries, const ir::Module& module,
                  const mir::Program& program, SymbolId function, const witness::Witness& witness);

  Thread start(std::optional<Point> point) const override;
  Stop advance(Thread& thread, Watcher& watcher) const override;
  std::optional<Point> take(Thread& thread, size_t way) const override;
  void resume(Thread& thread, uint32_t number, const Stop& of_source) const override;
  Stop conform(const Thread& thread, Stop own, const Stop& of_source) const override;
  std::vector<Term> promises(const Thread& thread, Stop::Kind at) const override;

  // After the registers come the IR function's parameters, as they were on entry.
  ir::Type type_of(uint32_t variable) const override;
  Term read(const Thread& thread, uint32_t variable) const override;
  bool is_available(uint32_t variable, Point /*point*/) const override {
    return variable < kStackPointer;
  }
  std::vector<uint32_t> implicit_variables(bool at_entry) const override;

 private:
  class Guard;
  static constexpr uint32_t kFirstParameter = kStackPointer + 1;
  using MachineProgram::read;

  void check_interface() const;
  void check_frame();
  void note_operands();

  Term on_entry(uint32_t variable) const { return MachineProgram::read(Thread{}, variable); }
  Term frame_end() const;
  Term frame_pointer(const Thread& thread) const;
  Term slot_in(SymbolId table) const;  // the offset of this activation's two bytes
  Term has_room() const;
  std::vector<Term> as_words(std::span<const Term> bytes, std::span<const Term> models) const;
  bool is_trampoline(const mir::Inst& call) const;
  bool can_reenter(const mir::Inst& call) const;
  void check_assembly(const mir::Inst& inst, const Stop& of_source) const;

  bool run_routine(Thread& thread, Watcher& watcher, const Stop& call) const;
  void clobber(Thread& thread, const mir::Contract& contract, bool reenters) const;
  void run_to(Thread& thread, Watcher& watcher, uint32_t join) const;
  void merge_ways(Thread& thread, Watcher& watcher, const Stop& fork, uint32_t join) const;

  const Summaries& summaries_;
  const ir::Module& module_;
  const ir::Function& source_;
  Convention convention_;
  std::set<Point> cuts_;
  mutable Joins joins_;
  std::array<Footprint, 2> scratch_;  // of a call that cannot come back, and of one that can
  std::set<SymbolId> frames_in_reach_, save_tables_;
  SymbolId frame_pointer_;
  Term frame_;  // its address, if the function has one
  uint32_t frame_size_ = 0;
};

}  // namespace xcc::verifier
