#include "compiler/pipeline/build.h"

#include <algorithm>

#include "compiler/frontend/whole_program/callers.h"
#include "compiler/link/linker.h"
#include "compiler/pipeline/report/premises.h"
#include "compiler/pipeline/stages.h"
#include "compiler/pipeline/trials/heap.h"
#include "compiler/pipeline/trials/smallest.h"
#include "semantics/ir/handlers.h"

namespace xcc {

// Recursion must trap while the handlers still have room, and only linking tells how much that is.
static HandlerStacks stacks_to_leave(const ir::Module& module, const Target& target,
                                     const Options& options) {
  HandlerStacks left;
  const auto is_handler = [](const auto& entry) { return ir::is_handler(entry.second.kind); };
  if (std::ranges::none_of(module.functions, is_handler) ||
      c::Callers(module).under_recursion().empty())
    return left;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    Runner trial(for_trial(options));
    const mir::Program program = compile(module, target, trial, left);
    for (const auto& [handler, bytes] : measure_handlers(program, target, options)) {
      has_grown |= bytes > left[handler];
      left[handler] = std::max(left[handler], bytes);
    }
  }
  return left;
}

// Nothing if a proof in the background failed.
static std::optional<Build> try_build(ir::Module module, const Target& target,
                                      const Options& options,
                                      const OnObligation& on_obligation = {}) {
  const HandlerStacks left = stacks_to_leave(module, target, options);
  Runner runner(options, on_obligation);
  Build result{.program = compile(std::move(module), target, runner, left)};
  if (!runner.has_failed()) {
    if (options.on_stage) options.on_stage("link");
    result.image = link(result.program, target, options);
    result.file = write_image(result.image);
    runner.check_file(result.program, result.file, result.image, target);
  }
  if (!runner.confirm()) return std::nullopt;
  if (runner.has_failed()) return Build{.report = runner.report()};
  result.report = runner.report();
  result.options = options;
  result.stack_bytes = target.stack_bytes;
  result.passes_taken = runner.passes_taken();
  result.is_optimised = runner.has_optimised();
  if (options.validation != Validation::off) {
    result.report.image_sha256 = sha256(result.file);
    result.report.stack_bytes = result.image.stack_bytes;
    result.report.recursive = find_recursion(result.program, result.image);
    add_premises(result.report, result.program, result.image);
  }
  return result;
}

static Build build_trial(ir::Module module, const Target& target, const Options& options) {
  return *try_build(std::move(module), target, for_trial(options));
}

// Cached constants get only what the heap leaves.
static void fit_heap(ir::Module& module, const Target& target, Options options) {
  options.const_caching = ConstCaching::off;
  shrink_heap(module, target);
  grow_heap(module, build_trial(module, target, options).image, target);
}

static Build build_as_told(ir::Module module, const Target& target, Options options,
                           const OnObligation& on_obligation) {
  if (has_heap(module)) fit_heap(module, target, options);
  // Those who watch the steps must see each of them once.
  const bool is_watched = !options.print_after.empty() || options.step_limit || options.on_step ||
                          options.remarks || on_obligation;
  if (options.is_for_size()) {
    Build smallest = find_smallest(
        options, [&](const Options& tried) { return build_trial(module, target, tried); });
    if (options.validation == Validation::off && !is_watched) return smallest;
    options.disabled_passes = smallest.options.disabled_passes;
    options.leaf_inline_cap = smallest.options.leaf_inline_cap;
    options.unroll_cap = smallest.options.unroll_cap;
  }
  if (options.proof_threads > 0 && options.validation != Validation::off && !is_watched) {
    if (std::optional<Build> result = try_build(module, target, options)) return std::move(*result);
  }
  Options in_turn = options;
  in_turn.proof_threads = 0;
  return *try_build(std::move(module), target, in_turn, on_obligation);
}

// What recursion keeps in RAM grows with its share of the hardware stack.
static Build build_within_ram(const ir::Module& module, Target target, const Options& options,
                              const OnObligation& on_obligation) {
  constexpr uint32_t kLeastStack = 56;
  for (;; target.stack_bytes -= target.stack_bytes / 5) {
    try {
      return build_as_told(module, target, options, on_obligation);
    } catch (const RecursionDoesNotFit&) {
      if (target.stack_bytes < kLeastStack) throw;
    }
  }
}

// The same options with less traded for speed, if any of that is left.
static std::optional<Options> backed_off(Options options) {
  constexpr unsigned kStep = 4, kLeastPercent = 5;
  if (options.level < Level::O2 || options.is_for_size()) return std::nullopt;
  if (options.growth_percent == 0) options.level = Level::Os;
  options.growth_percent /= kStep;
  if (options.growth_percent < kLeastPercent) options.growth_percent = 0;
  return options;
}

Build build(const ir::Module& module, const Target& target, const Options& options,
            const OnObligation& on_obligation) {
  for (Options chosen = options;;) {
    try {
      Build built = build_within_ram(module, target, chosen, on_obligation);
      built.has_backed_off =
          chosen.growth_percent != options.growth_percent || chosen.level != options.level;
      return built;
    } catch (const DoesNotFit&) {
      const std::optional<Options> smaller = backed_off(chosen);
      if (!smaller) throw;
      chosen = *smaller;
    }
  }
}

Unoptimised build_unoptimised(ir::Module module, const Target& target) {
  const Options options{.level = Level::O0};
  Runner runner(options);
  const mir::Program program = compile(std::move(module), target, runner);
  try {
    const Image image = link(program, target, options);
    return {image.instruction_count, write_image(image)};
  } catch (const DoesNotFit&) {
    size_t count = 0;
    for (const auto& [symbol, fn] : program.functions) count += count_instructions(fn);
    return {count};
  }
}

}  // namespace xcc
