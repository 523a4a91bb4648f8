// What a program's entry reaches, who calls whom, and how each symbol is used.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "semantics/image/memory_map.h"
#include "semantics/mir/mir.h"

namespace xcc::linker {

// The weights are estimates of cycles in one run of the program.
struct Usage {
  bool is_reached = false;
  bool is_named = false;  // by code or by a pointer, and not only by its placement
  bool is_named_by_assembly = false;
  bool needs_zero_page = false;
  bool is_indexed = false;  // an indexed mode can reach it, directly or through a pointer
  double zero_page_gain = 0;
  unsigned zero_page_savings = 0;  // in bytes of code
  double reads = 0;
  double indexed_reads = 0;   // each costs a cycle more if it crosses a page
  int32_t lowest_base = 0;    // of the indexed accesses, if that is below the symbol
  std::set<int32_t> vectors;  // the offsets that JMP goes through
  std::set<size_t> threads;   // those of the functions that name it
  std::set<size_t> users;     // for a local: the functions whose code or contract names it
};

struct Node {
  const mir::Function* fn = nullptr;
  std::vector<size_t> callees, callers;
  std::set<size_t> threads;  // that it can run in, each known by its root: the entry or a handler
  double runs = 0;
};

class Survey {
 public:
  // Throws InputError if a symbol that is reached has no definition.
  // For size, page zero's gains are only those in bytes.
  Survey(const mir::Program& program, bool is_for_size);

  // The functions that an instruction can enter.
  std::vector<size_t> callees_of(const mir::Inst& inst) const;
  // Whether it goes through a vector or into data, and so to any function whose address is taken.
  bool is_computed(const mir::Inst& inst) const;

  bool is_for_size() const { return worth_of_cycle_ == 0; }

  bool has_assembly_file = false;
  IdVector<SymbolId, Usage> usage;
  std::vector<Node> nodes;  // the functions that are reached; the entry is the first
  std::vector<size_t> handlers;
  std::optional<size_t> hook;     // of the stack-overflow trap, which does not count as its caller
  std::vector<size_t> postorder;  // callees first, as far as cycles allow

 private:
  void find_reached();
  void link_nodes();
  bool is_callable(SymbolId id) const;
  void add_to_thread(size_t thread, std::vector<size_t> pending);
  void trace_handler(size_t handler);
  void find_threads();
  void estimate_runs();
  void note_use(const mir::Inst& inst, double weight, bool is_assembly);

  const mir::Program& program_;
  double worth_of_cycle_;
  IdVector<SymbolId, size_t> node_of_;
  std::set<size_t> exposed_;
};

// Calls visit(inst, frequency, is_assembly) for a function's code, with its assembly in place.
template <class Visit>
void for_each_expanded(const mir::Program& program, const mir::Function& fn, Visit visit) {
  for (const mir::Inst& inst : fn.code) {
    if (inst.kind != mir::Inst::Kind::inline_asm) {
      visit(inst, inst.frequency, false);
      continue;
    }
    for (const mir::Inst& inner : program.asm_blocks[inst.operand.offset].code)
      visit(inner, inst.frequency, true);
  }
}

}  // namespace xcc::linker
