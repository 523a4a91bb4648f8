// What each interrupt handler saves, and the code that does it.
#pragma once

#include <map>
#include <vector>

#include "compiler/link/storage/survey.h"
#include "semantics/image/interrupts.h"
#include "semantics/mir/effects.h"

namespace xcc::linker {

struct Storage;

struct Saves {
  HandlerConvention convention;
  std::vector<mir::Register> registers;  // A first, since the rest goes through it
  std::vector<mir::Operand> bytes;       // of the frames and arguments that other threads use too
  bool has_scratch = false;

  // With what the processor and the system push.
  uint32_t stack_bytes() const {
    return convention.pushed + registers.size() + bytes.size() + (has_scratch ? 2 : 0);
  }
  std::vector<mir::Inst> entry_code(SymbolId scratch) const;
  std::vector<mir::Inst> exit_code(SymbolId scratch) const;
};

// For each handler, once all storage has its place. Throws InputError.
std::map<SymbolId, Saves> plan_saves(const mir::Program& program, const Survey& survey,
                                     const Storage& storage, Format format);

}  // namespace xcc::linker
