#include "compiler/backend/linkage.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/link/names.h"
#include "semantics/support/error.h"

namespace xcc::backend {

// Room on the hardware stack for a runtime routine or a ROM call, and an interrupt on top of it.
static constexpr unsigned kStackReserve = 32;
// The software stack holds the largest frame for each call that S allows, within these bounds.
static constexpr uint32_t kLeastFrames = 4, kUsualStackLimit = 8192;
// The large routines are for code that runs this often, in a program with this much room to grow.
static constexpr double kLeastRuns = 1.5;
static constexpr unsigned kLeastGrowth = 25;

static constexpr unsigned kHighestS = 0xFF;

static unsigned lowest_floor(const Target& target) {
  return std::min(kHighestS + 1 - target.stack_bytes + kStackReserve, kHighestS);
}

// Two bytes for each S that recursion can go on with, of which neighbours share one.
static unsigned save_table_size(const Target& target) {
  return kHighestS + 2 - lowest_floor(target);
}

Linkage::Linkage(const ir::Module& module, const Target& target, const Options& options,
                 const HandlerStacks& handlers, mir::Program& program)
    : module_(module),
      target_(target),
      is_for_size_(options.is_for_size()),
      handlers_(handlers),
      program_(program),
      runtime_(program),
      call_graph_(module) {
  if (options.level == Level::O3 && options.growth_percent >= kLeastGrowth)
    call_counts_ = count_calls(module);
  for (const Symbol& symbol : module.symbols) {
    if (!symbol.is_defined && symbol.is_exposed) runtime_.add(symbol.name);
  }
  for (const SymbolId id : module.symbols.ids()) {
    if (module.symbols[id].assembled) join_assembly_file(id);
  }
}

// Points a segment at the bytes of the shared convention that it names.
void Linkage::join_assembly_file(SymbolId segment) {
  has_assembly_file_ = true;
  std::vector<Relocation> relocations = module_.symbols[segment].relocations;
  for (Relocation& pointer : relocations) {
    const Symbol& named = module_.symbols[pointer.target];
    if (named.is_defined || !named.name.ends_with(kArgumentSuffix)) continue;
    pointer.target = global(
        {.name = named.name.substr(0, named.name.size() - kArgumentSuffix.size()), .size = 1});
  }
  program_.symbols[segment].relocations = std::move(relocations);
}

std::string Linkage::name_in_thread(std::string_view name, SymbolId function) const {
  const SymbolId handler = call_graph_.handler_of(function);
  return handler ? fmt::format("{}.{}", name, module_.symbols[handler].name) : std::string(name);
}

unsigned Linkage::stack_floor(SymbolId function) const {
  // What an `asm` block lends to a file counts in its own frame, and so again on re-entry.
  const unsigned file_calls = !has_assembly_file_ ? 0 : module_.asm_blocks.empty() ? 1 : 2;
  unsigned floor =
      lowest_floor(target_) + file_calls * kAssemblyStack + 2 * call_graph_.height(function);
  for (const auto& [handler, bytes] : handlers_)
    floor += handler == call_graph_.handler_of(function) ? 0 : bytes;
  return std::min(floor, kHighestS);
}

bool Linkage::has_shared_convention(SymbolId function) const {
  const Symbol& symbol = module_.symbols[function];
  return symbol.is_exposed || call_graph_.is_recursive(function) || function == module_.entry ||
         (symbol.is_external && !module_.entry);
}

mir::Contract Linkage::shared_contract(size_t argument_bytes, size_t result_bytes) {
  const auto locations = [&](size_t count) {
    std::vector<mir::Location> list;
    for (size_t i = 0; i < count; ++i) {
      if (i < 3) {
        list.push_back({.reg = static_cast<mir::Register>(i)});
      } else {
        list.push_back(
            {.symbol = global({.name = fmt::format("{}{}", kArgumentPrefix, i), .size = 1})});
      }
    }
    return list;
  };
  return {.inputs = locations(argument_bytes), .outputs = locations(result_bytes)};
}

mir::Contract Linkage::contract_of(SymbolId function, size_t argument_bytes, size_t result_bytes) {
  if (!module_.functions.contains(function)) {
    function = routine(module_.symbols[function].name);
  } else if (has_shared_convention(function)) {
    return shared_contract(argument_bytes, result_bytes);
  }
  return program_.functions.at(function).contract;
}

SymbolId Linkage::routine(std::string_view name) {
  if (const std::optional<SymbolId> found = runtime_.add(name)) return *found;
  throw InputError(fmt::format("undefined reference to '{}'", name));
}

bool Linkage::is_hot(SymbolId function, double frequency) const {
  return call_counts_.contains(function) && call_counts_[function].runs * frequency >= kLeastRuns;
}

SymbolId Linkage::global(Symbol symbol) {
  SymbolId& id = globals_[symbol.name];
  if (!id) id = program_.symbols.add(std::move(symbol));
  return id;
}

// Assembly needs a fixed address, so a local that it names is copied away during a call instead.
bool Linkage::is_on_stack(const ir::Function& fn, SymbolId local) const {
  return call_graph_.is_recursive(fn.symbol) && !call_graph_.is_named_by_assembly(local);
}

SymbolId Linkage::frame_stack(SymbolId function) {
  const std::string name = name_in_thread(linker::kFrameStack, function);
  if (globals_.contains(name)) return globals_[name];
  uint32_t largest = 1;
  for (const auto& [symbol, fn] : module_.functions) {
    if (call_graph_.handler_of(symbol) != call_graph_.handler_of(function)) continue;
    uint32_t size = 0;
    for (const SymbolId local : fn.locals) {
      if (is_on_stack(fn, local)) size += module_.symbols[local].size;
    }
    largest = std::max(largest, size);
  }
  const uint32_t calls = save_table_size(target_) / 2;
  const uint32_t size =
      std::max(std::min(calls * largest, kUsualStackLimit), kLeastFrames * largest);
  return global({.name = name, .size = size, .is_exposed = true});
}

SymbolId Linkage::frame_pointer(SymbolId function) {
  const SymbolId stack = frame_stack(function);
  const auto top = static_cast<int32_t>(program_.symbols[stack].size);
  return global({.name = name_in_thread(linker::kFramePointer, function),
                 .size = 2,
                 .data = {0, 0},
                 .relocations = {{.target = stack, .addend = top}}});
}

// S falls by at least two from one activation to the next, so two slots interleave in one table.
// It has none for the values of S that no recursive function goes on with.
mir::Operand Linkage::save_slot(size_t n) {
  const unsigned first = lowest_floor(target_);
  return {.symbol = global({.name = fmt::format("{}{}", linker::kSaveTablePrefix, n / 2),
                            .size = save_table_size(target_)}),
          .offset = static_cast<int32_t>(n % 2 - first)};
}

SymbolId Linkage::table(const std::vector<uint8_t>& bytes) {
  SymbolId& id = tables_[bytes];
  if (!id) {
    id = global({.name = fmt::format("__xcc_table_{}", tables_.size()),
                 .size = static_cast<uint32_t>(bytes.size()),
                 .is_constant = true,
                 .data = bytes});
  }
  return id;
}

}  // namespace xcc::backend
