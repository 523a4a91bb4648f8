// The passes that only other compilers' code gives work to. Each is described in its file.
#pragma once

#include "compiler/machine/passes.h"

namespace xcc::peep {

mir::Rewritten stack_pairs(const mir::Function& fn, const mir::Program& program, const Options&);
mir::Rewritten decide_branches(const mir::Function& fn, const mir::Program& program,
                               const Options&);

// What one use of a pattern saves. Its branches count as taken.
struct Idiom {
  std::string_view name;
  int64_t bytes = 0, cycles = 0;
};

// Offers each idiom that it finds, with the line where it starts, and applies those accepted.
mir::Rewritten apply_idioms(const mir::Function& fn, const mir::Program& program,
                            const std::function<bool(const Idiom&, uint32_t line)>& accept);

}  // namespace xcc::peep
