#include "compiler/link/storage/stack.h"

#include <fmt/core.h>

#include <ranges>

#include "compiler/link/code/expand.h"
#include "compiler/link/linker.h"
#include "compiler/link/names.h"
#include "compiler/machine/flow.h"

namespace xcc::linker {
namespace {

using mir::Inst;

struct Need {
  bool is_known = false;
  int bytes = 0;
  std::optional<size_t> deepest_callee;
};

class StackMeter {
 public:
  StackMeter(const mir::Program& program, const Survey& survey, const Storage& storage)
      : needs(survey.nodes.size()), program_(program), survey_(survey), storage_(storage) {
    for (const size_t node : survey.postorder) needs[node] = measure(*survey.nodes[node].fn);
  }

  std::string deepest_calls(size_t first) const {
    constexpr size_t kListed = 8;
    std::string chain;
    std::optional<size_t> node = first;
    for (size_t i = 0; node && i < kListed; ++i, node = needs[*node].deepest_callee)
      chain += (i == 0 ? "" : " -> ") +
               source_name(program_.symbols[survey_.nodes[*node].fn->symbol].name);
    return node ? chain + " -> ..." : chain;
  }

  std::vector<Need> needs;
  bool has_cycle = false;

 private:
  // What an instruction puts on the stack for as long as it runs.
  int transient_bytes(const Inst& inst) const {
    if (copies_pointer(inst, storage_)) return 2;
    if (inst.kind != Inst::Kind::inline_asm)
      return (is(inst, mir::Op::jsr) ? kReturnAddress : 0) + used_by_files(inst);
    int pushed = 0, calls_out = 0, in_files = 0;
    for (const Inst& inner : program_.asm_blocks[inst.operand.offset].code) {
      in_files = std::max(in_files, used_by_files(inner));
      pushed += std::max<int>(effects_of(inner).pushed, 0);
      if (is(inner, mir::Op::jsr) && inner.operand.label) pushed += kReturnAddress;
      if (is(inner, mir::Op::jsr) && !inner.operand.label) calls_out = kReturnAddress;
    }
    return pushed + calls_out + in_files;
  }

  int used_by_files(const Inst& inst) const {
    return survey_.has_assembly_file && survey_.is_computed(inst) ? kAssemblyStack : 0;
  }

  Need measure(const mir::Function& fn) {
    const mir::FlowGraph graph(fn);
    std::vector<int> depth_at(graph.blocks.size());
    Need need{.is_known = true};
    for (const size_t block : std::views::reverse(graph.postorder)) {
      int depth = depth_at[block];
      for (size_t i = graph.blocks[block].begin; i < graph.blocks[block].end; ++i) {
        depth += effects_of(fn.code[i]).pushed;
        const int during = depth + transient_bytes(fn.code[i]);
        if (during > need.bytes) need = {true, during};
        for (const size_t callee : survey_.callees_of(fn.code[i])) {
          has_cycle |= !needs[callee].is_known;
          const int total = during + needs[callee].bytes;
          if (needs[callee].is_known && total >= need.bytes) need = {true, total, callee};
        }
      }
      for (const size_t next : graph.blocks[block].successors)
        depth_at[next] = std::max(depth_at[next], depth);
    }
    return need;
  }

  const mir::Program& program_;
  const Survey& survey_;
  const Storage& storage_;
};

}  // namespace

StackUse measure_stack(const mir::Program& program, const Survey& survey, const Storage& storage,
                       const Target& target) {
  const StackMeter meter(program, survey, storage);
  StackUse use;
  std::string handlers;
  uint32_t bytes = kReturnAddress;
  for (const size_t handler : survey.handlers) {
    const SymbolId symbol = survey.nodes[handler].fn->symbol;
    const uint32_t own = storage.handlers.at(symbol).stack_bytes() + meter.needs[handler].bytes;
    bytes += use.by_handlers[symbol] = own;
    handlers += fmt::format("; the handler '{}' takes {}", program.symbols[symbol].name, own);
  }
  const bool is_hook_deeper = survey.hook && meter.needs[*survey.hook].bytes > meter.needs[0].bytes;
  const size_t root = is_hook_deeper ? *survey.hook : 0;
  bytes += meter.needs[root].bytes;
  use.deepest_calls = meter.deepest_calls(root);
  if (!meter.has_cycle) use.bytes = bytes;
  if (bytes <= target.stack_bytes) return use;
  throw DoesNotFit(
      fmt::format("the program does not fit: its calls need {} bytes of the hardware stack, which "
                  "has {}; the deepest are {}{}",
                  bytes, target.stack_bytes, use.deepest_calls, handlers));
}

}  // namespace xcc::linker
