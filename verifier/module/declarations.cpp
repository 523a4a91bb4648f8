#include "verifier/module/declarations.h"

#include "verifier/programs/convention.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

static bool has_right_code(const ir::Module& module, const mir::Program& program, SymbolId id) {
  const auto source = module.functions.find(id);
  const bool is_compiled = source != module.functions.end();
  const auto code = program.functions.find(id);
  if (code == program.functions.end()) return !is_compiled;
  // With a size, its code could be read and written.
  const Symbol& symbol = program.symbols[id];
  return symbol.kind == Symbol::Kind::function && symbol.size == 0 && code->second.symbol == id &&
         code->second.is_runtime != is_compiled &&
         code->second.kind == (is_compiled ? source->second.kind : ir::Function::Kind::ordinary);
}

static bool is_kept(Symbol declared, const Symbol& symbol, const Convention& convention) {
  // The runtime supplies what the module only declares.
  if (declared.kind == Symbol::Kind::function && !declared.is_defined)
    declared.is_defined = symbol.is_defined;
  for (Relocation& pointer : declared.relocations)
    pointer.target = convention.meant_by(pointer.target);
  return symbol == declared;
}

static bool may_be_added(const SymbolTable& symbols, SymbolId id, const Convention& convention) {
  const Symbol& symbol = symbols[id];
  if (symbol.is_placed() || symbol.assembled) return false;  // it could lie on a device, or in ROM
  if (!convention.is_frame_pointer(id)) return true;
  const SymbolId stack = convention.stack_of(id);
  if (!stack || symbols[stack].is_constant) return false;
  const Relocation top{0, stack, static_cast<int32_t>(symbols[stack].size)};
  return symbol.relocations == std::vector{top};
}

void check_declarations_match(const ir::Module& module, const mir::Program& program) {
  require(program.entry == module.entry && program.symbols.size() >= module.symbols.size(),
          "the program is not the module's");
  const Convention convention(program.symbols, module.symbols.size());
  for (const SymbolId id : program.symbols.ids()) {
    const Symbol& symbol = program.symbols[id];
    const bool fits = module.symbols.contains(id) ? is_kept(module.symbols[id], symbol, convention)
                                                  : may_be_added(program.symbols, id, convention);
    if (!fits || !has_right_code(module, program, id))
      throw Failure{"@" + symbol.name + " is not what the module declares"};
  }
}

}  // namespace xcc::verifier
