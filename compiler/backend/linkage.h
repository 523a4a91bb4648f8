// What the functions of a program share: the runtime, calling conventions, and the memory that
// recursion needs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/analysis/calls.h"
#include "compiler/link/routines/runtime.h"
#include "compiler/link/target.h"
#include "compiler/pipeline/options.h"
#include "semantics/image/interrupts.h"

namespace xcc::backend {

class Linkage {
 public:
  Linkage(const ir::Module& module, const Target& target, const Options& options,
          const HandlerStacks& handlers, mir::Program& program);

  const ir::Module& module() const { return module_; }
  const Target& target() const { return target_; }
  bool is_for_size() const { return is_for_size_; }
  mir::Program& program() { return program_; }
  Runtime& runtime() { return runtime_; }

  // The module's functions, each after those that it calls, but for cycles.
  const std::vector<SymbolId>& callees_first() const { return order_; }
  bool is_recursive(SymbolId function) const { return nodes_[function].is_recursive; }
  // Whether `caller` can run again during its call or assembly block.
  bool reenters(SymbolId caller, const ir::Inst& call) const;
  // The least value of S with which a recursive function can still make its calls.
  unsigned stack_floor(SymbolId function) const;

  // Whether some caller cannot know this function's own convention.
  bool has_shared_convention(SymbolId function) const;
  // A, X and Y, then one global for each further byte; and the same for the result.
  mir::Contract shared_contract(size_t argument_bytes, size_t result_bytes);
  // Throws InputError if nothing defines the function.
  mir::Contract contract_of(SymbolId function, size_t argument_bytes, size_t result_bytes);
  SymbolId routine(std::string_view name);
  // Whether code that runs so often in each call of its function is worth a large routine.
  bool is_hot(SymbolId function, double frequency) const;

  // The software stack of a function's thread, and the global that points at its newest frame.
  SymbolId frame_stack(SymbolId function);
  SymbolId frame_pointer(SymbolId function);
  // Whether a local lies in a frame of the software stack.
  bool is_on_stack(const ir::Function& fn, SymbolId local) const;
  // Where an activation keeps its nth live byte during a recursive call, when indexed by S.
  mir::Operand save_slot(size_t n);
  // A constant table, shared by all who ask for the same bytes.
  SymbolId table(const std::vector<uint8_t>& bytes);

 private:
  struct CallNode {
    std::vector<SymbolId> callees;
    uint32_t component = 0;
    unsigned height = 0;  // the longest chain of calls below it, outside its cycle
    SymbolId handler;     // the one that calls it, if any
    bool is_recursive = false;
    bool is_named_by_assembly = false;  // also of locals
  };

  void add_calls(const ir::Function& fn);
  void mark_thread(SymbolId handler);
  std::string name_in_thread(std::string_view name, SymbolId function) const;
  void find_cycles();
  void join_assembly_file(SymbolId segment);
  void close_component(const std::vector<SymbolId>& members);
  SymbolId global(Symbol symbol);

  const ir::Module& module_;
  const Target& target_;
  bool is_for_size_;
  const HandlerStacks& handlers_;
  mir::Program& program_;
  Runtime runtime_;
  IdVector<SymbolId, CallCounts> calls_;  // empty if nothing counts as hot
  IdVector<SymbolId, CallNode> nodes_;
  bool has_assembly_file_ = false;
  SymbolId unknown_;  // an extra node that calls every exposed function
  std::vector<SymbolId> order_;
  uint32_t component_count_ = 0;
  std::map<std::string, SymbolId> globals_;
  std::map<std::vector<uint8_t>, SymbolId> tables_;
};

}  // namespace xcc::backend
