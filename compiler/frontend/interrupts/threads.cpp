// A copy has locals of its own, and shares globals with its original, static locals among them.
// Addresses stay those of the originals, so a handler's call through a pointer becomes a choice
// among direct calls. What an assembly file names cannot be copied, and the linker saves its frame.
#include "compiler/frontend/interrupts/threads.h"

#include <algorithm>
#include <ranges>

#include "compiler/frontend/linking/calls.h"
#include "compiler/frontend/lowering/emitter.h"
#include "compiler/frontend/lowering/unique_names.h"
#include "semantics/ir/handlers.h"

namespace xcc::c {
namespace {

using namespace ir;

// The library's files whose globals hold nothing between calls, and so are copied like locals.
// The first stands for its private headers.
constexpr std::string_view kWithScratch[] = {
    "<xcc>/__",         "<xcc>/float/",         "<xcc>/math/",        "<xcc>/stdio/print",
    "<xcc>/stdio/scan", "<xcc>/stdlib/decimal", "<xcc>/stdlib/input", "<xcc>/setjmp.c"};

bool is_scratch(const Module& program, SymbolId id) {
  const Symbol& symbol = program.symbols[id];
  return symbol.kind == Symbol::Kind::global && !symbol.is_constant && symbol.line.line != 0 &&
         std::ranges::any_of(kWithScratch, [&](std::string_view start) {
           return program.files[symbol.line.file].starts_with(start);
         });
}

Symbols named_by_assembly_files(const Module& program) {
  Symbols named;
  for (const Symbol& segment : program.symbols) {
    for (const Relocation& pointer : segment.relocations) {
      if (segment.assembled && program.functions.contains(pointer.target) &&
          !is_handler(program, pointer.target))
        named.insert(pointer.target);
    }
  }
  return named;
}

bool can_enter_file(const Module& program, const Pointees& pointees, const Function& fn) {
  const auto is_segment = [&](ValueId id) {
    return fn[id].symbol && program.symbols[fn[id].symbol].assembled;
  };
  return std::ranges::any_of(fn.values, [&](const Inst& inst) {
    return inst.op == Op::inline_asm ? std::ranges::any_of(inst.operands, is_segment)
                                     : pointees.leaves(fn, inst);
  });
}

// The functions that can run from these on, without going through an assembly file.
Symbols reached_from(const Module& program, const Pointees& pointees, Symbols waiting) {
  Symbols reached;
  while (!waiting.empty()) {
    const Function& fn = program.functions.at(waiting.extract(waiting.begin()).value());
    if (!reached.insert(fn.symbol).second) continue;
    for (const Inst& inst : fn.values) waiting.merge(pointees.callees(fn, inst));
  }
  return reached;
}

// With every function that something unknown may call, unless only handlers are seen to call it.
Symbols main_program(const Module& program, const Pointees& pointees, const Symbols& in_handlers) {
  Symbols roots = named_by_assembly_files(program);
  for (const auto& [id, fn] : program.functions) {
    const Symbol& symbol = program.symbols[id];
    if (!is_handler(fn.kind) &&
        (is_used_outside(program, id) || symbol.fixed_address || pointees.is_given_away(id) ||
         (symbol.is_exposed && !in_handlers.contains(id))))
      roots.insert(id);
    for (const Inst& inst : fn.values) {
      if (!pointees.leaves(fn, inst)) continue;
      const Symbols direct = pointees.callees(fn, inst);
      for (const SymbolId found : pointees.within_reach(fn, inst)) {
        if (in_handlers.contains(found) && !is_handler(program, found) && !direct.contains(found))
          roots.insert(found);
      }
    }
  }
  return reached_from(program, pointees, std::move(roots));
}

// Makes one handler's tree in `program`, from the functions as they were in `source`.
class TreeCopier {
 public:
  TreeCopier(const Module& source, const Pointees& pointees, Module& program, UniqueNames& names)
      : source_(source), pointees_(pointees), program_(program), names_(names) {}

  // `is_own` says which functions need no copy. Gives the tree.
  template <class Test>
  Symbols copy(const Symbols& functions, Test is_own) {
    for (const SymbolId id : functions) {
      if (is_own(id)) continue;
      program_.symbols[add_copy(id)].is_exposed = false;
      for (const SymbolId local : source_.functions.at(id).locals) add_copy(local);
    }
    for (const SymbolId id : functions) {
      Function fn = source_.functions.at(id);
      for (SymbolId& local : fn.locals) local = renamed(local);
      for (const ValueId value : fn.values.ids()) rewrite(source_.functions.at(id), value, fn);
      fn.symbol = renamed(id);
      add(std::move(fn));
    }
    return std::move(tree_);
  }

 private:
  SymbolId add_symbol(Symbol symbol) {
    symbol.name = names_.claim(symbol.name);
    symbol.is_external = false;
    symbol.fixed_address.reset();
    return program_.symbols.add(std::move(symbol));
  }

  SymbolId add_copy(SymbolId id) { return copies_[id] = add_symbol(source_.symbols[id]); }

  SymbolId renamed(SymbolId id) {
    if (copies_.contains(id)) return copies_[id];
    return is_scratch(source_, id) ? add_copy(id) : id;
  }

  void add(Function fn) {
    compact(fn);
    tree_.insert(fn.symbol);
    program_.functions[fn.symbol] = std::move(fn);
  }

  void rewrite(const Function& old, ValueId value, Function& fn) {
    Inst inst = old[value];
    if (inst.symbol && (inst.op == Op::call || !source_.functions.contains(inst.symbol)))
      inst.symbol = renamed(inst.symbol);
    if (inst.op == Op::call_indirect && !pointees_.callees(old, inst).empty()) {
      inst.symbol = add_dispatcher(old, inst);
      inst.op = Op::call;
    }
    for (ValueId& operand : inst.operands) {
      const SymbolId named = old[operand].symbol;
      if (inst.op != Op::inline_asm || !source_.functions.contains(named)) continue;
      operand = fn.address(renamed(named), old[operand].imm);
      program_.symbols[renamed(named)].is_exposed = source_.symbols[named].is_exposed;
    }
    fn[value] = std::move(inst);
  }

  // A function that takes the operands of a call through a pointer, and calls the right copy.
  SymbolId add_dispatcher(const Function& caller, const Inst& call) {
    Function fn{.symbol = add_symbol({.name = "__dispatch", .kind = Symbol::Kind::function}),
                .result = call.type};
    Emitter out(fn);
    out.line = call.line;
    out.block = out.new_block();
    std::vector<ValueId> operands;
    operands.reserve(call.operands.size());
    for (const ValueId operand : call.operands)
      operands.push_back(fn.add_parameter(kEntry, caller[operand].type));
    const std::vector<ValueId> arguments(operands.begin() + 1, operands.end());
    const auto end_with = [&](Inst last) {
      const ValueId result = out.emit(std::move(last));
      out.terminate({Terminator::Kind::return_, call.type == kVoid ? ValueId{} : result});
    };
    for (const SymbolId target : pointees_.callees(caller, call)) {
      const Function& callee = source_.functions.at(target);
      if (callee.result != call.type || !suit(fn, arguments, callee)) continue;
      const BlockId found = out.new_block(), next = out.new_block();
      out.branch(out.binary(Op::eq, operands[0], fn.address(target)), found, next);
      out.block = found;
      end_with(
          {.op = Op::call, .type = call.type, .operands = arguments, .symbol = renamed(target)});
      out.block = next;
    }
    if (pointees_.leaves(caller, call)) end_with({Op::call_indirect, call.type, operands});
    const SymbolId symbol = fn.symbol;
    add(std::move(fn));
    return symbol;
  }

  const Module& source_;
  const Pointees& pointees_;
  Module& program_;
  UniqueNames& names_;
  std::map<SymbolId, SymbolId> copies_;
  Symbols tree_;
};

// Only its copies run, so it is left with just an address.
void hollow_out(Function& fn) {
  fn[kEntry].insts.clear();
  fn[kEntry].terminator = {Terminator::Kind::return_,
                           fn.result == kVoid ? ValueId{} : fn.constant(fn.result, 0)};
  compact(fn);
}

}  // namespace

std::vector<Thread> separate_threads(Module& program, const MemoryMap& map) {
  const Module source = program;
  const Pointees pointees(source, map);
  const Symbols from_files = named_by_assembly_files(source);
  std::vector<Thread> threads{{source.entry}};
  Symbols in_handlers;
  for (const auto& [id, fn] : source.functions) {
    if (!is_handler(fn.kind)) continue;
    threads.push_back({id, reached_from(source, pointees, {id})});
    in_handlers.insert(threads.back().functions.begin(), threads.back().functions.end());
  }
  threads[0].functions = main_program(source, pointees, in_handlers);
  std::map<SymbolId, unsigned> thread_counts;
  for (const Thread& thread : threads) {
    for (const SymbolId id : thread.functions) ++thread_counts[id];
  }
  const auto is_own = [&](SymbolId id) {
    return is_handler(source, id) || (thread_counts[id] == 1 && !source.symbols[id].is_exposed);
  };
  UniqueNames names;
  for (const Symbol& symbol : source.symbols) names.claim(symbol.name);
  for (Thread& thread : threads | std::views::drop(1)) {
    const bool enters_files = std::ranges::any_of(thread.functions, [&](SymbolId id) {
      return can_enter_file(source, pointees, source.functions.at(id));
    });
    thread.functions = TreeCopier(source, pointees, program, names).copy(thread.functions, is_own);
    if (enters_files) thread.functions.merge(reached_from(source, pointees, from_files));
  }
  for (const SymbolId id : in_handlers) {
    if (!is_own(id) && !threads[0].functions.contains(id)) hollow_out(program.functions.at(id));
  }
  return threads;
}

}  // namespace xcc::c
