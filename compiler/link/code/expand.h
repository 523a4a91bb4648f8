// Turns a function into the exact instructions and bytes that it is encoded as.
#pragma once

#include <vector>

#include "compiler/link/storage/storage.h"

namespace xcc::linker {

// Relocatable code: every mode is final, and every branch reaches.
struct Code {
  struct Line {
    mir::Inst inst;        // a real instruction or a label
    bool is_byte = false;  // only the immediate operand is emitted, as part of a jump table
    bool is_assembly = false;
    uint32_t offset = 0;
    uint32_t size() const;
  };
  SymbolId symbol;
  std::vector<Line> lines;
  std::vector<uint32_t> inst_offsets;  // for each entry of the function's code
  IdVector<mir::LabelId, uint32_t> label_offsets;
  uint32_t size = 0;
};

// Whether an instruction's pointer found no room in page zero, and is copied there to be used.
bool copies_pointer(const mir::Inst& inst, const Storage& storage);

// `scratch` is a pair of bytes in page zero that holds nothing between instructions.
Code expand(const mir::Function& fn, const mir::Program& program, const Storage& storage,
            SymbolId scratch);

}  // namespace xcc::linker
