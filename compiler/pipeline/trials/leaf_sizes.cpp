#include "compiler/pipeline/trials/leaf_sizes.h"

#include <algorithm>

#include "compiler/analysis/cost.h"
#include "compiler/analysis/operations.h"
#include "compiler/link/layout.h"
#include "compiler/link/linker.h"
#include "compiler/pipeline/order/catalogue.h"
#include "compiler/pipeline/stages.h"

namespace xcc {

static size_t count_instructions(const linker::Code& code) {
  return std::ranges::count_if(code.lines, [](const linker::Code::Line& line) {
    return !line.is_byte && line.inst.kind != mir::Inst::Kind::label;
  });
}

bool is_leaf(const ir::Function& fn) {
  return std::ranges::none_of(fn.values, is_opaque, &ir::Inst::op);
}

bool LeafSizes::is_within_cap(const ir::Function& leaf, const PassContext& context) {
  const uint64_t cap = context.options.leaf_cap(), estimate = estimated_size(leaf);
  if (cap == 0) return false;
  if (!context.options.leaf_inline_cap) {
    if (estimate * kMostUnderestimate <= cap) return true;
    if (estimate > cap * kMostOverestimate) return false;
  } else if (!std::exchange(has_measured_program_, true)) {
    measure(context.module, context, true);
  }
  if (!counts_.contains(leaf.symbol)) {
    const ir::Module& whole = context.module;
    ir::Module alone{.symbols = whole.symbols};
    alone.files = whole.files;
    alone.entry = whole.entry;
    alone.functions[leaf.symbol] = leaf;
    measure(std::move(alone), context, false);
  }
  return counts_.at(leaf.symbol) <= cap;
}

void LeafSizes::measure(ir::Module module, const PassContext& context, bool is_whole) {
  Options options = for_trial(context.options);
  options.leaf_inline_cap = 0;
  options.pipeline.reset();
  options.on_stage = nullptr;  // this is part of the inliner's work
  for (const Pass& pass : all_passes()) {
    const bool needs_whole_program = std::holds_alternative<SymbolPass>(pass.run) ||
                                     std::holds_alternative<ModulePass>(pass.run);
    if (needs_whole_program && !is_whole) options.disabled_passes.emplace(pass.name);
  }
  std::set<SymbolId> leaves;
  for (const auto& [symbol, fn] : module.functions) {
    if (is_leaf(fn)) leaves.insert(symbol);
  }
  Runner runner(options);
  const Target target = context.target != nullptr ? *context.target : builtin_target("atari");
  const mir::Program program = compile(std::move(module), target, runner);
  for (const auto& [symbol, fn] : program.functions) {
    if (leaves.contains(symbol)) counts_[symbol] = count_instructions(fn);
  }
  if (!is_whole) return;
  options.disabled_passes.emplace(linker::kOutline.name);
  try {
    const linker::Layout layout = linker::lay_out(program, target, options);
    for (const auto& [symbol, code] : layout.code) {
      if (leaves.contains(symbol)) counts_[symbol] = count_instructions(code);
    }
  } catch (const DoesNotFit&) {
    return;  // the counts then lack only what the linker adds
  }
}

}  // namespace xcc
