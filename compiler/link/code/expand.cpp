#include "compiler/link/code/expand.h"

#include <fmt/core.h>

#include "compiler/link/errors.h"
#include "compiler/machine/flow.h"
#include "semantics/support/error.h"

namespace xcc::linker {
namespace {

using mir::Inst;
using mir::kJumpSize;
using mir::LabelId;
using mir::Mode;
using mir::Op;
using mir::Operand;

class Expander {
 public:
  Expander(const mir::Function& fn, const mir::Program& program, const Storage& storage,
           SymbolId scratch)
      : fn_(fn),
        program_(program),
        storage_(storage),
        scratch_(scratch),
        label_count_(fn.label_count) {}

  Code run() {
    if (storage_.handlers.contains(fn_.symbol) && !fn_.code.empty()) {
      origin_ = &fn_.code.front();
      for (const Inst& inst : storage_.handlers.at(fn_.symbol).entry_code(scratch_)) add(inst);
    }
    std::vector<size_t> first_lines;
    for (const Inst& inst : fn_.code) {
      first_lines.push_back(lines_.size());
      origin_ = &inst;
      expand(inst);
    }
    for (const auto& [table, start] : tables_) add_table(fn_.jump_tables[table], start);
    Code code{.symbol = fn_.symbol};
    const std::vector<bool> is_far = find_far_branches(code);
    for (const size_t line : first_lines)
      code.inst_offsets.push_back(line < lines_.size() ? lines_[line].offset : code.size);
    for (size_t i = 0; i < lines_.size(); ++i) {
      code.lines.push_back(lines_[i]);
      if (is_far[i]) lengthen_last_branch(code);
    }
    return code;
  }

 private:
  void expand(const Inst& inst) {
    if (inst.kind == Inst::Kind::inline_asm) {
      add_assembly(program_.asm_blocks[inst.operand.offset]);
    } else if (inst.kind == Inst::Kind::jump_table) {
      if (!fn_.jump_tables[inst.operand.offset].empty()) add_dispatch(inst.operand.offset);
    } else if (mir::is(inst, Op::rts) && storage_.handlers.contains(fn_.symbol)) {
      leave_handler();
    } else if (copies_pointer(inst, storage_)) {
      add_through_scratch(inst);
    } else {
      add(inst);
    }
  }

  // A way out that is longer than a jump is written once.
  void leave_handler() {
    const std::vector<Inst> code = storage_.handlers.at(fn_.symbol).exit_code(scratch_);
    if (way_out_ && code.size() > kJumpSize)
      return add(Op::jmp, Mode::absolute, {.label = way_out_});
    way_out_ = LabelId(label_count_++);
    add({.kind = Inst::Kind::label, .operand = {.label = way_out_}});
    for (const Inst& inst : code) add(inst);
  }

  // A zero-page mode wraps around, so with an index it needs a symbol that the access must stay in.
  bool fits_zero_page(const Inst& inst) const {
    const auto& [symbol, label, offset, part] = inst.operand;
    if (!symbol) return !label && inst.mode == Mode::absolute && offset >= 0 && offset <= 0xFF;
    const auto placed = storage_.zero_page.find(symbol);
    return placed != storage_.zero_page.end() && placed->second + offset <= 0xFF;
  }

  void add(Inst inst, bool is_assembly = false) {
    const bool is_spelled_out = is_assembly && !inst.operand.symbol;
    if (inst.kind == Inst::Kind::instruction &&
        ((fits_zero_page(inst) && !is_spelled_out) || !cpu::encode(inst.op, inst.mode)))
      inst.mode = mir::shortened(inst.op, inst.mode);
    inst.frequency = origin_->frequency;
    inst.line = origin_->line;
    lines_.push_back({.inst = inst, .is_assembly = is_assembly});
  }

  void add(Op op, Mode mode = Mode::implied, Operand operand = {}) {
    add({.op = op, .mode = mode, .operand = operand});
  }

  void add_assembly(const mir::AsmBlock& block) {
    for (Inst inst : block.code) {
      if (inst.operand.label) inst.operand.label.index += label_count_;
      add(inst, true);
    }
    label_count_ += block.label_count;
  }

  void load_scratch(Mode mode, Operand source, int32_t stride) {
    for (const int32_t byte : {0, 1}) {
      add(Op::lda, mode, source);
      add(Op::sta, Mode::absolute, {.symbol = scratch_, .offset = byte});
      source.offset += stride;
    }
  }

  void add_dispatch(size_t table) {
    const auto [entry, is_new] = tables_.try_emplace(table, label_count_);
    if (is_new) ++label_count_;
    load_scratch(Mode::absolute_x, {.label = entry->second}, fn_.jump_tables[table].size());
    add(Op::jmp, Mode::indirect, {.symbol = scratch_});
  }

  void add_table(const std::vector<LabelId>& targets, LabelId start) {
    lines_.push_back({{.kind = Inst::Kind::label, .operand = {.label = start}}});
    for (const auto part : {Operand::Part::low, Operand::Part::high}) {
      for (const LabelId target : targets)
        lines_.push_back({.inst = {.operand = {.label = target, .part = part}}, .is_byte = true});
    }
  }

  // The copy changes A, N and Z, so it saves those that the access does not set anyway.
  void add_through_scratch(Inst access) {
    const bool keeps_flags = access.op == Op::sta, keeps_a = access.op != Op::lda;
    if (keeps_flags) add(Op::php);
    if (keeps_a) add(Op::pha);
    load_scratch(Mode::absolute, access.operand, 1);
    if (keeps_a) add(Op::pla);
    if (keeps_flags) add(Op::plp);
    access.operand = {.symbol = scratch_};
    add(access);
  }

  void assign_offsets(const std::vector<bool>& is_far, Code& code) {
    code.label_offsets.resize(label_count_);
    code.size = 0;
    for (size_t i = 0; i < lines_.size(); ++i) {
      Code::Line& line = lines_[i];
      line.offset = code.size;
      if (line.inst.kind == Inst::Kind::label)
        code.label_offsets[line.inst.operand.label] = code.size;
      code.size += line.size() + (is_far[i] ? kJumpSize : 0);
    }
  }

  // Branches only grow, so this ends.
  std::vector<bool> find_far_branches(Code& code) {
    std::vector<bool> is_far(lines_.size());
    for (bool grew = true; std::exchange(grew, false);) {
      assign_offsets(is_far, code);
      for (size_t i = 0; i < lines_.size(); ++i) {
        const Code::Line& line = lines_[i];
        if (line.inst.mode != Mode::relative || is_far[i]) continue;
        const int64_t distance =
            int64_t{code.label_offsets[line.inst.operand.label]} - (line.offset + line.size());
        if (distance >= -128 && distance <= 127) continue;
        if (line.is_assembly) refuse_branch(line.inst, distance);
        is_far[i] = grew = true;
      }
    }
    return is_far;
  }

  [[noreturn]] void refuse_branch(const Inst& branch, int64_t distance) const {
    throw InputError(fmt::format(
        "{}in the assembly of '{}', a '{}' goes {} bytes, and a branch reaches only -128 to 127",
        error_at(program_, branch.line), program_.symbols[fn_.symbol].name, cpu::name_of(branch.op),
        distance));
  }

  // The opposite branch goes over a JMP.
  static void lengthen_last_branch(Code& code) {
    Code::Line& branch = code.lines.back();
    Code::Line jump = branch;
    jump.inst.op = Op::jmp;
    jump.inst.mode = Mode::absolute;
    jump.offset += branch.size();
    const uint32_t end = jump.offset + kJumpSize;
    const Operand past{.label = code.label_offsets.add(end)};
    branch.inst.op = mir::opposite_branch(branch.inst.op);
    branch.inst.operand = past;
    code.lines.push_back(jump);
    code.lines.push_back({.inst = {.kind = Inst::Kind::label, .operand = past}, .offset = end});
  }

  const mir::Function& fn_;
  const mir::Program& program_;
  const Storage& storage_;
  SymbolId scratch_;
  uint32_t label_count_;
  LabelId way_out_;  // of a handler
  const Inst* origin_ = nullptr;
  std::vector<Code::Line> lines_;
  std::map<size_t, LabelId> tables_;  // those in use, with the label of their bytes
};

}  // namespace

uint32_t Code::Line::size() const {
  return is_byte ? 1 : inst.kind == Inst::Kind::label ? 0 : cpu::size_of(inst.mode);
}

bool copies_pointer(const Inst& inst, const Storage& storage) {
  return mir::uses_pointer(inst.mode) && inst.operand.symbol &&
         !storage.zero_page.contains(inst.operand.symbol);
}

Code expand(const mir::Function& fn, const mir::Program& program, const Storage& storage,
            SymbolId scratch) {
  return Expander(fn, program, storage, scratch).run();
}

}  // namespace xcc::linker
