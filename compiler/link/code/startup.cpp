#include "compiler/link/code/startup.h"

#include "compiler/link/placement/arena.h"
#include "semantics/image/formats.h"

namespace xcc::linker {
namespace {

using mir::Mode;
using mir::Op;
using mir::Operand;
using mir::Register;

constexpr int32_t kMostUnrolledPages = 4;
constexpr int32_t kDmcControl = 0x4010, kFrameCounter = 0x4017, kNoFrameInterrupt = 0x40;

Operand operator+(Operand operand, int32_t offset) {
  operand.offset += offset;
  return operand;
}

bool sets_stack(const StartupNeeds& needs, const Target& target) {
  return is_rom(target.format) || !needs.stack_bytes || *needs.stack_bytes > kInheritedStack;
}

// What the C64's BASIC needs back, beside S and the banks, and where in `kept` it waits.
constexpr int32_t kKeptStackPointer = 0, kKeptBanks = 1;
std::vector<Fill> borrowed_memory(const StartupNeeds& needs, const Target& target) {
  const Region& page = target.region_of(Section::zero_page);
  const auto first = static_cast<int32_t>(page.first), size = static_cast<int32_t>(page.size());
  const Operand kept = Operand{needs.kept} + kKeptBanks + 1;
  std::vector<Fill> borrowed{{kept, Operand{.offset = first}, size}};
  if (sets_stack(needs, target)) borrowed.push_back({kept + size, Operand{.offset = kPage}, kPage});
  return borrowed;
}

class StartupWriter {
 public:
  StartupWriter(SymbolId symbol, const StartupNeeds& needs, const Target& target)
      : needs_(needs), target_(target), fn_{.symbol = symbol} {}

  mir::Function write_startup(const mir::Function& entry) {
    if (is_rom(target_.format)) add(Op::sei);
    add(Op::cld);
    if (target_.format == Format::prg) borrow_from_basic();
    if (sets_stack(needs_, target_)) {
      load(Op::ldx, 0xFF);
      add(Op::txs);
    }
    if (target_.format == Format::nes) quieten_nes();
    for (const Fill& fill : needs_.fills) write_fill(fill);
    pass_zeros(entry.contract.inputs);
    add(Op::jsr, Mode::absolute, {entry.symbol});
    load_status(entry.contract.outputs);
    add(Op::jmp, Mode::indirect, {.offset = target_.exit_vector});
    return std::move(fn_);
  }

  mir::Function write_way_out() {
    if (target_.format == Format::prg) {
      return_to_basic();
    } else {
      add(Op::jmp, Mode::absolute, label());
    }
    return std::move(fn_);
  }

 private:
  void add(Op op, Mode mode = Mode::implied, Operand operand = {}) {
    fn_.code.push_back({.op = op, .mode = mode, .operand = operand});
  }
  void load(Op op, int32_t value) { add(op, Mode::immediate, {.offset = value & 0xFF}); }
  void store(Op op, Operand operand) { add(op, Mode::absolute, operand); }

  Operand label() {
    fn_.code.push_back({.kind = mir::Inst::Kind::label, .operand = {.label = fn_.new_label()}});
    return fn_.code.back().operand;
  }

  void repeat(Op count, const Operand& loop) {
    add(count);
    add(Op::bne, Mode::relative, loop);
  }

  void borrow_from_basic() {
    add(Op::tsx);
    store(Op::stx, Operand{needs_.kept} + kKeptStackPointer);
    add(Op::lda, Mode::absolute, {.offset = kBankPort});
    store(Op::sta, Operand{needs_.kept} + kKeptBanks);
    load(Op::lda, kBanksWithoutBasic);
    store(Op::sta, {.offset = kBankPort});
    for (const Fill& fill : borrowed_memory(needs_, target_)) write_fill(fill);
  }

  // S comes first, so that an interrupt cannot spoil the stack that is put back.
  void return_to_basic() {
    add(Op::tay);
    add(Op::ldx, Mode::absolute, Operand{needs_.kept} + kKeptStackPointer);
    add(Op::txs);
    for (const auto& [to, from, size] : borrowed_memory(needs_, target_))
      write_fill({*from, to, size});
    add(Op::lda, Mode::absolute, Operand{needs_.kept} + kKeptBanks);
    store(Op::sta, {.offset = kBankPort});
    add(Op::tya);
    add(Op::rts);
  }

  // The picture processor takes two frames to warm up, and may start with its flag set.
  void quieten_nes() {
    load(Op::ldx, kNoFrameInterrupt);
    store(Op::stx, {.offset = kFrameCounter});
    load(Op::ldx, 0);
    for (const int32_t port : {int32_t{kPpuControl}, int32_t{kPpuMask}, kDmcControl})
      store(Op::stx, {.offset = port});
    add(Op::bit, Mode::absolute, {.offset = kPpuStatus});
    for (int frame = 0; frame < 2; ++frame) {
      const Operand wait = label();
      add(Op::bit, Mode::absolute, {.offset = kPpuStatus});
      add(Op::bpl, Mode::relative, wait);
    }
  }

  void index(Op op, Operand base, int32_t size) {
    const bool is_short = !base.symbol && base.offset + size < kPage;
    add(op, is_short ? Mode::zero_page_x : Mode::absolute_x, base);
  }

  // Indexing from the byte before it would make dummy reads of that device.
  bool follows_device(const Operand& first) const {
    return !first.symbol && target_.touches_io((first.offset - 1) / kPage * kPage, first.offset);
  }

  // The last 256 bytes have a store of their own, which can overlap the whole pages before them.
  void write_fill(const Fill& fill) {
    const int32_t size = fill.size, pages = (size - 1) / kPage;
    if (!fill.from && pages > kMostUnrolledPages) return clear_through_pointer(fill);
    const auto move = [&](int32_t offset) {
      if (fill.from) index(Op::lda, *fill.from + offset, size);
      index(Op::sta, fill.to + offset, size);
    };
    if (!std::exchange(has_zero_in_a_, !fill.from) && !fill.from) load(Op::lda, 0);
    if (size < kPage && follows_device(fill.to)) {
      load(Op::ldx, 0);
      const Operand loop = label();
      move(0);
      add(Op::inx);
      load(Op::cpx, size);
      return add(Op::bne, Mode::relative, loop);
    }
    if (size < kPage || fill.from) {
      load(Op::ldx, std::min<int32_t>(size, kPage));
    } else {
      add(Op::tax);
    }
    const Operand loop = label();
    for (int32_t page = 0; page < pages; ++page) move(page * kPage);
    move(size < kPage ? -1 : size - kPage);
    repeat(Op::dex, loop);
  }

  // Downwards, from the part of a page at the end. X is the pointer's high byte.
  void clear_through_pointer(const Fill& fill) {
    const auto use_address = [&](Op op, int32_t offset, Operand::Part part) {
      Operand address = fill.to + offset;
      address.part = part;
      add(op, Mode::immediate, address);
    };
    const Operand pointer{needs_.scratch};
    use_address(Op::lda, 0, Operand::Part::low);
    store(Op::sta, pointer);
    use_address(Op::ldx, (fill.size - 1) / kPage * kPage, Operand::Part::high);
    load(Op::ldy, fill.size);
    load(Op::lda, 0);
    has_zero_in_a_ = true;
    const Operand next_page = label();
    store(Op::stx, pointer + 1);
    const Operand next_byte = label();
    add(Op::dey);
    add(Op::sta, Mode::indirect_y, pointer);
    add(Op::bne, Mode::relative, next_byte);
    add(Op::dex);
    use_address(Op::cpx, -kPage, Operand::Part::high);
    add(Op::bne, Mode::relative, next_page);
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
  const Target& target_;
  mir::Function fn_;
  bool has_zero_in_a_ = false;  // from the last fill
};

}  // namespace

uint32_t kept_bytes(const StartupNeeds& needs, const Target& target) {
  const Fill last = borrowed_memory(needs, target).back();
  return last.to.offset + last.size;
}

mir::Function make_startup(SymbolId symbol, const mir::Function& entry, const StartupNeeds& needs,
                           const Target& target) {
  return StartupWriter(symbol, needs, target).write_startup(entry);
}

mir::Function make_way_out(SymbolId symbol, const StartupNeeds& needs, const Target& target) {
  return StartupWriter(symbol, needs, target).write_way_out();
}

}  // namespace xcc::linker
