// A handler's own functions have frames that nothing else uses. The assembly runtime, the shared
// calling convention and the scratch pair exist once, so a handler pushes those that it uses.
#include "compiler/link/storage/handlers.h"

#include <fmt/core.h>

#include <ranges>

#include "compiler/link/code/expand.h"
#include "compiler/link/errors.h"
#include "compiler/link/names.h"
#include "semantics/support/error.h"

namespace xcc::linker {
namespace {

using mir::Inst;
using mir::Mode;
using mir::Op;
using mir::Register;

class SavePlanner {
 public:
  SavePlanner(const mir::Program& program, const Survey& survey, const Storage& storage)
      : program_(program), survey_(survey), storage_(storage) {}

  Saves plan(size_t handler, Format format) && {
    const mir::Function& root = *survey_.nodes[handler].fn;
    saves_.convention = convention_of(root.kind, format);
    for (const Node& node : survey_.nodes) {
      if (!node.threads.contains(handler)) continue;
      for_each_expanded(program_, *node.fn,
                        [&](const Inst& inst, uint32_t, bool) { note(*node.fn, inst); });
    }
    for (const SymbolId id : program_.symbols.ids()) {
      const bool is_lent = calls_out_ && survey_.usage[id].is_named_by_assembly && is_argument(id);
      if (is_lent || survey_.usage[id].threads.contains(handler)) note_storage(id, root.symbol);
    }
    if (!saves_.convention.system_exit) choose_registers();
    return std::move(saves_);
  }

 private:
  bool is_argument(SymbolId id) const {
    return program_.symbols[id].name.starts_with(kArgumentPrefix);
  }

  void note(const mir::Function& fn, const Inst& inst) {
    written_ = written_ | mir::effects_of(inst).writes;
    calls_out_ |= mir::is_call(inst) && !inst.operand.label &&
                  !program_.functions.contains(inst.operand.symbol);
    const bool dispatches =
        inst.kind == Inst::Kind::jump_table && !fn.jump_tables[inst.operand.offset].empty();
    saves_.has_scratch |= dispatches || copies_pointer(inst, storage_);
  }

  void note_storage(SymbolId id, SymbolId handler) {
    const Symbol& symbol = program_.symbols[id];
    const Usage& usage = survey_.usage[id];
    if (usage.threads.size() < 2 && !(is_argument(id) && usage.is_named_by_assembly)) return;
    if (symbol.name == kFramePointer) {
      throw InputError(fmt::format(
          "{}the handler '{}' calls an assembly file, which may call a recursive C function",
          error_at(program_, program_.symbols[handler].line), program_.symbols[handler].name));
    }
    if (symbol.kind != Symbol::Kind::local && !is_argument(id)) return;
    for (uint32_t offset = 0; offset < std::max(symbol.size, 1U); ++offset) {
      if (is_new_byte(id, offset))
        saves_.bytes.push_back({.symbol = id, .offset = static_cast<int32_t>(offset)});
    }
  }

  // Overlaid locals have bytes in common.
  bool is_new_byte(SymbolId id, uint32_t offset) {
    if (storage_.zero_page.contains(id))
      return in_zero_page_.insert(storage_.zero_page.at(id) + offset).second;
    return !storage_.frames.contains(id) ||
           in_frames_.insert(storage_.frames.at(id) + offset).second;
  }

  void choose_registers() {
    for (const Register index : {Register::x, Register::y}) {
      if (calls_out_ || written_.contains(index)) saves_.registers.push_back(index);
    }
    if (written_.contains(Register::a) || saves_.stack_bytes() > saves_.convention.pushed)
      saves_.registers.insert(saves_.registers.begin(), Register::a);
  }

  const mir::Program& program_;
  const Survey& survey_;
  const Storage& storage_;
  Saves saves_;
  mir::Registers written_;
  bool calls_out_ = false;  // to code that may change every register
  std::set<uint32_t> in_zero_page_, in_frames_;
};

std::vector<mir::Operand> all_bytes(const Saves& saves, SymbolId scratch) {
  std::vector<mir::Operand> bytes = saves.bytes;
  if (saves.has_scratch) bytes.insert(bytes.end(), {{scratch}, {.symbol = scratch, .offset = 1}});
  return bytes;
}

}  // namespace

std::vector<Inst> Saves::entry_code(SymbolId scratch) const {
  std::vector<Inst> code;
  for (const Register name : registers) {
    if (name != Register::a) code.push_back({.op = name == Register::x ? Op::txa : Op::tya});
    code.push_back({.op = Op::pha});
  }
  for (const mir::Operand& byte : all_bytes(*this, scratch))
    code.insert(code.end(),
                {{.op = Op::lda, .mode = Mode::absolute, .operand = byte}, {.op = Op::pha}});
  code.push_back({.op = Op::cld});
  return code;
}

std::vector<Inst> Saves::exit_code(SymbolId scratch) const {
  std::vector<Inst> code;
  const std::vector<mir::Operand> saved = all_bytes(*this, scratch);
  for (const mir::Operand& byte : saved | std::views::reverse)
    code.insert(code.end(),
                {{.op = Op::pla}, {.op = Op::sta, .mode = Mode::absolute, .operand = byte}});
  for (const Register name : registers | std::views::reverse) {
    code.push_back({.op = Op::pla});
    if (name != Register::a) code.push_back({.op = name == Register::x ? Op::tax : Op::tay});
  }
  const auto system = convention.system_exit;
  code.push_back(system
                     ? Inst{.op = Op::jmp, .mode = Mode::absolute, .operand = {.offset = *system}}
                     : Inst{.op = Op::rti});
  return code;
}

std::map<SymbolId, Saves> plan_saves(const mir::Program& program, const Survey& survey,
                                     const Storage& storage, Format format) {
  std::map<SymbolId, Saves> plans;
  for (const size_t handler : survey.handlers) {
    plans[survey.nodes[handler].fn->symbol] =
        SavePlanner(program, survey, storage).plan(handler, format);
  }
  return plans;
}

}  // namespace xcc::linker
