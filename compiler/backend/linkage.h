// What the functions of a program share: the runtime, calling conventions, and the memory that
// recursion needs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/analysis/calls.h"
#include "compiler/backend/call_graph.h"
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
  const CallGraph& call_graph() const { return call_graph_; }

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
  std::string name_in_thread(std::string_view name, SymbolId function) const;
  void join_assembly_file(SymbolId segment);
  SymbolId global(Symbol symbol);

  const ir::Module& module_;
  const Target& target_;
  bool is_for_size_;
  const HandlerStacks& handlers_;
  mir::Program& program_;
  Runtime runtime_;
  CallGraph call_graph_;
  IdVector<SymbolId, CallCounts> call_counts_;  // empty if nothing counts as hot
  bool has_assembly_file_ = false;
  std::map<std::string, SymbolId> globals_;
  std::map<std::vector<uint8_t>, SymbolId> tables_;
};

}  // namespace xcc::backend
