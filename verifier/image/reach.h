// What a program's entry, handlers and placed symbols reach, and where control can go, worked out
// from the machine program.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "semantics/ir/handlers.h"
#include "semantics/mir/mir.h"
#include "verifier/image/graph.h"

namespace xcc::verifier {

// A function that is reached. A position is an index into its code.
struct Body {
  const mir::Function* fn = nullptr;
  IdVector<mir::LabelId, size_t> labels;  // their positions
  Graph flow;                             // positions; one that cannot run has no successors
  Graph calls;                            // for each position, the bodies that it can enter
};

class Reach {
 public:
  // Throws Failure if the program names something that it does not have.
  explicit Reach(const mir::Program& program);

  // The instructions of an asm block, or else the one instruction.
  std::span<const mir::Inst> contents(const mir::Inst& inst) const;
  const std::string& name_of(SymbolId id) const { return program.symbols[id].name; }
  const std::string& name_of(const Body& body) const { return name_of(body.fn->symbol); }
  bool is_exit_vector(SymbolId id) const;
  // Whether it calls or jumps to an address that the program does not know as a function.
  bool is_computed(const mir::Inst& inst) const;
  // The body of a function that is reached, unless it is a handler.
  std::optional<size_t> callable(SymbolId id) const;
  bool is_trap(const Body& body) const { return name_of(body) == ir::kOverflowTrap; }
  bool is_local(SymbolId id) const { return id && program.symbols[id].kind == Symbol::Kind::local; }

  const mir::Program& program;
  std::vector<SymbolId> objects;  // the globals and locals that are reached
  std::vector<Body> bodies;       // the entry is the first
  std::vector<size_t> handlers;
  std::optional<size_t> hook;  // of the trap, which never goes back to its callers
  std::vector<SymbolId> named_by_files;
  Graph callees;                      // of each body
  IdVector<SymbolId, bool> is_taken;  // its address is used as a value
  IdVector<SymbolId, bool> is_named;  // by code or by a pointer, and not only by its placement
  bool has_assembly_file = false;

 private:
  void reach(SymbolId id);
  void visit(SymbolId id);
  void trace_flow(Body& body) const;
  std::vector<size_t> entered_by(const mir::Inst& inst) const;

  std::vector<SymbolId> reached_;
  IdVector<SymbolId, bool> is_reached_;
  IdVector<SymbolId, size_t> body_of_;
  std::vector<size_t> taken_bodies_;
};

}  // namespace xcc::verifier
