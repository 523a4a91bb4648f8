#include "compiler/backend/linkage.h"

#include <fmt/core.h>

#include <algorithm>

#include "semantics/ir/cfg.h"
#include "semantics/ir/handlers.h"
#include "semantics/support/error.h"

namespace xcc::backend {

// Room on the hardware stack for a runtime routine or a ROM call, and an interrupt on top of it.
static constexpr unsigned kStackReserve = 32;
// The software stack holds the largest frame for each call that S has room for, within these
// bounds.
static constexpr uint32_t kLeastFrames = 4, kUsualStackLimit = 8192;
// The large routines are for code that runs this often, in a program with this much room to grow.
static constexpr double kLeastRuns = 1.5;
static constexpr unsigned kLeastGrowth = 25;

static unsigned lowest_floor(const Target& target) {
  return std::min(256 - target.stack_bytes + kStackReserve, 255U);
}

Linkage::Linkage(const ir::Module& module, const Target& target, const Options& options,
                 const HandlerStacks& handlers, mir::Program& program)
    : module_(module),
      target_(target),
      is_for_size_(options.is_for_size()),
      handlers_(handlers),
      program_(program),
      runtime_(program),
      nodes_(module.symbols.size() + 1),
      unknown_(module.symbols.size()) {
  for (const auto& [symbol, fn] : module.functions) {
    add_calls(fn);
    if (module.symbols[symbol].is_exposed && !ir::is_handler(fn.kind))
      nodes_[unknown_].callees.push_back(symbol);
  }
  find_cycles();
  for (const auto& [symbol, fn] : module.functions) {
    if (ir::is_handler(fn.kind)) mark_thread(symbol);
  }
  if (options.level == Level::O3 && options.growth_percent >= kLeastGrowth)
    calls_ = count_calls(module);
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

void Linkage::add_calls(const ir::Function& fn) {
  std::vector<SymbolId>& callees = nodes_[fn.symbol].callees;
  for (const ir::BlockId block : ir::reverse_postorder(fn)) {
    for (const ir::ValueId id : fn[block].insts) {
      const ir::Inst& inst = fn[id];
      if (inst.op == ir::Op::call) callees.push_back(inst.symbol);
      if (inst.op == ir::Op::call_indirect) callees.push_back(unknown_);
      if (inst.op != ir::Op::inline_asm) continue;
      for (const ir::ValueId operand : inst.operands) {
        const SymbolId named = fn[operand].symbol;
        if (named) nodes_[named].is_named_by_assembly = true;
        if (module_.functions.contains(named) && !ir::is_handler(module_, named))
          callees.push_back(named);
        if (named && module_.symbols[named].assembled) callees.push_back(unknown_);
      }
    }
  }
}

void Linkage::mark_thread(SymbolId handler) {
  for (std::vector<SymbolId> pending{handler}; !pending.empty();) {
    const SymbolId id = pending.back();
    pending.pop_back();
    if (id != unknown_ && std::exchange(nodes_[id].handler, handler) != handler)
      pending.insert(pending.end(), nodes_[id].callees.begin(), nodes_[id].callees.end());
  }
}

std::string Linkage::name_in_thread(std::string_view name, SymbolId function) const {
  const SymbolId handler = nodes_[function].handler;
  return handler ? fmt::format("{}.{}", name, module_.symbols[handler].name) : std::string(name);
}

// Tarjan's algorithm, which finishes the components of callees first.
void Linkage::find_cycles() {
  struct Visit {
    SymbolId node;
    size_t next_callee, stack_position;
  };
  IdVector<SymbolId, size_t> lowest(nodes_.size());  // one more than a position in `open`
  std::vector<SymbolId> open;
  std::vector<Visit> path;
  const auto enter = [&](SymbolId node) {
    path.push_back({node, 0, open.size()});
    open.push_back(node);
    lowest[node] = open.size();
  };
  for (const auto& [root, fn] : module_.functions) {
    if (lowest[root] == 0) enter(root);
    while (!path.empty()) {
      const auto [node, next_callee, position] = path.back();
      if (next_callee < nodes_[node].callees.size()) {
        const SymbolId callee = nodes_[node].callees[next_callee];
        if (lowest[callee] == 0) {
          enter(callee);
          continue;
        }
        if (nodes_[callee].component == 0) lowest[node] = std::min(lowest[node], lowest[callee]);
        ++path.back().next_callee;
        continue;
      }
      path.pop_back();
      if (lowest[node] != position + 1) continue;
      close_component({open.begin() + static_cast<ptrdiff_t>(position), open.end()});
      open.resize(position);
    }
  }
}

void Linkage::close_component(const std::vector<SymbolId>& members) {
  ++component_count_;
  for (const SymbolId member : members) nodes_[member].component = component_count_;
  unsigned height = 0;
  bool is_recursive = false;
  for (const SymbolId member : members) {
    for (const SymbolId callee : nodes_[member].callees) {
      const bool is_inside = nodes_[callee].component == component_count_;
      is_recursive |= is_inside;
      if (!is_inside) height = std::max(height, nodes_[callee].height + 1);
    }
  }
  for (const SymbolId member : members) {
    nodes_[member].height = height;
    nodes_[member].is_recursive = is_recursive;
    if (module_.functions.contains(member)) order_.push_back(member);
  }
}

bool Linkage::reenters(SymbolId caller, const ir::Inst& call) const {
  if (call.op == ir::Op::inline_asm) return is_recursive(caller);
  const SymbolId callee = call.op == ir::Op::call ? call.symbol : unknown_;
  return nodes_[callee].component == nodes_[caller].component;
}

unsigned Linkage::stack_floor(SymbolId function) const {
  // What an `asm` block lends to a file counts in its own frame, and so again on re-entry.
  const unsigned file_calls = !has_assembly_file_ ? 0 : module_.asm_blocks.empty() ? 1 : 2;
  unsigned floor =
      lowest_floor(target_) + file_calls * kAssemblyStack + 2 * nodes_[function].height;
  for (const auto& [handler, bytes] : handlers_)
    floor += handler == nodes_[function].handler ? 0 : bytes;
  return std::min(floor, 255U);
}

bool Linkage::has_shared_convention(SymbolId function) const {
  const Symbol& symbol = module_.symbols[function];
  return symbol.is_exposed || is_recursive(function) || function == module_.entry ||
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
  return calls_.contains(function) && calls_[function].runs * frequency >= kLeastRuns;
}

SymbolId Linkage::global(Symbol symbol) {
  SymbolId& id = globals_[symbol.name];
  if (!id) id = program_.symbols.add(std::move(symbol));
  return id;
}

// Assembly needs a fixed address, so a local that it names is copied away during a call instead.
bool Linkage::is_on_stack(const ir::Function& fn, SymbolId local) const {
  return is_recursive(fn.symbol) && !nodes_[local].is_named_by_assembly;
}

SymbolId Linkage::frame_stack(SymbolId function) {
  const std::string name = name_in_thread("__xcc_frames", function);
  if (globals_.contains(name)) return globals_[name];
  uint32_t largest = 1;
  for (const auto& [symbol, fn] : module_.functions) {
    if (nodes_[symbol].handler != nodes_[function].handler) continue;
    uint32_t size = 0;
    for (const SymbolId local : fn.locals) {
      if (is_on_stack(fn, local)) size += module_.symbols[local].size;
    }
    largest = std::max(largest, size);
  }
  const uint32_t calls = (257 - lowest_floor(target_)) / 2;
  const uint32_t size =
      std::max(std::min(calls * largest, kUsualStackLimit), kLeastFrames * largest);
  return global({.name = name, .size = size, .is_exposed = true});
}

SymbolId Linkage::frame_pointer(SymbolId function) {
  const SymbolId stack = frame_stack(function);
  const auto top = static_cast<int32_t>(program_.symbols[stack].size);
  return global({.name = name_in_thread("__xcc_frame", function),
                 .size = 2,
                 .data = {0, 0},
                 .relocations = {{.target = stack, .addend = top}}});
}

// S falls by at least two from one activation to the next, so two slots interleave in one table.
// It has none for the values of S that no recursive function goes on with.
mir::Operand Linkage::save_slot(size_t n) {
  const unsigned first = lowest_floor(target_);
  return {.symbol = global({.name = fmt::format("__xcc_saved_{}", n / 2), .size = 257 - first}),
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
