#include "compiler/link/startup.h"

namespace xcc::linker {
namespace {

using mir::Mode;
using mir::Op;
using mir::Operand;
using mir::Register;

constexpr int32_t kPage = 256;
constexpr int32_t kMostUnrolledPages = 8;

class StartupWriter {
 public:
  explicit StartupWriter(const StartupNeeds& needs) : needs_(needs), fn_{.symbol = needs.symbol} {}

  mir::Function write(const mir::Function& entry, const Target& target) {
    add(Op::cld);
    if (!needs_.stack_bytes || *needs_.stack_bytes > kInheritedStack) {
      load(Op::ldx, 0xFF);
      add(Op::txs);
    }
    if (needs_.zeroed_bytes != 0) clear(static_cast<int32_t>(needs_.zeroed_bytes));
    pass_zeros(entry.contract.inputs);
    add(Op::jsr, Mode::absolute, {entry.symbol});
    load_status(entry.contract.outputs);
    add(Op::jmp, Mode::indirect, {.offset = target.exit_vector});
    return std::move(fn_);
  }

 private:
  void add(Op op, Mode mode = Mode::implied, Operand operand = {}) {
    fn_.code.push_back({.op = op, .mode = mode, .operand = operand});
  }
  void load(Op op, int32_t value) { add(op, Mode::immediate, {.offset = value & 0xFF}); }
  Operand zeroed(int32_t offset) const { return {.symbol = needs_.zeroed, .offset = offset}; }

  Operand label() {
    fn_.code.push_back({.kind = mir::Inst::Kind::label, .operand = {.label = fn_.new_label()}});
    return fn_.code.back().operand;
  }

  void repeat(Op count, const Operand& loop) {
    add(count);
    add(Op::bne, Mode::relative, loop);
  }

  // The last 256 bytes have a store of their own, which can overlap the whole pages before them.
  void clear(int32_t size) {
    const int32_t pages = (size - 1) / kPage;
    const bool is_unrolled = pages <= kMostUnrolledPages;
    if (is_unrolled) {
      load(Op::lda, 0);
    } else {
      clear_through_pointer(pages);
    }
    if (size < kPage) load(Op::ldx, size);
    if (size >= kPage) add(Op::tax);
    const Operand loop = label();
    for (int32_t page = 0; is_unrolled && page < pages; ++page)
      add(Op::sta, Mode::absolute_x, zeroed(page * kPage));
    add(Op::sta, Mode::absolute_x, zeroed(size < kPage ? -1 : size - kPage));
    repeat(Op::dex, loop);
  }

  // Leaves 0 in A.
  void clear_through_pointer(int32_t pages) {
    const Operand low{needs_.scratch}, high{.symbol = needs_.scratch, .offset = 1};
    add(Op::lda, Mode::immediate, {.symbol = needs_.zeroed, .part = Operand::Part::low});
    add(Op::sta, Mode::absolute, low);
    add(Op::lda, Mode::immediate, {.symbol = needs_.zeroed, .part = Operand::Part::high});
    add(Op::sta, Mode::absolute, high);
    load(Op::ldx, pages);
    load(Op::lda, 0);
    add(Op::tay);
    const Operand loop = label();
    add(Op::sta, Mode::indirect_y, low);
    repeat(Op::iny, loop);
    add(Op::inc, Mode::absolute, high);
    repeat(Op::dex, loop);
  }

  void pass_zeros(const std::vector<mir::Location>& inputs) {
    if (!inputs.empty()) load(Op::lda, 0);
    for (const auto& [reg, symbol, offset] : inputs) {
      if (symbol) {
        add(Op::sta, Mode::absolute, {.symbol = symbol, .offset = offset});
      } else if (reg != Register::a) {
        add(reg == Register::x ? Op::tax : reg == Register::y ? Op::tay : Op::clc);
      }
    }
  }

  void load_status(const std::vector<mir::Location>& outputs) {
    if (outputs.empty()) return load(Op::lda, 0);
    const auto& [reg, symbol, offset] = outputs.front();
    if (symbol) {
      add(Op::lda, Mode::absolute, {.symbol = symbol, .offset = offset});
    } else if (reg != Register::a) {
      add(reg == Register::x ? Op::txa : Op::tya);
    }
  }

  const StartupNeeds& needs_;
  mir::Function fn_;
};

}  // namespace

mir::Function make_startup(const mir::Function& entry, const StartupNeeds& needs,
                           const Target& target) {
  return StartupWriter(needs).write(entry, target);
}

}  // namespace xcc::linker
