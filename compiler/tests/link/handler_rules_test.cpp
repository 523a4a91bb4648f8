// For each rule about handlers: a link that keeps it is proved, and one that breaks it is not.
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/interrupts/handlers.h"
#include "compiler/tests/contains.h"
#include "compiler/tests/link/linked.h"
#include "semantics/witness/reshaping.h"

namespace xcc {
namespace {

using mir::Op;
using Bytes = std::vector<uint8_t>;

constexpr uint8_t kPha = 0x48, kPla = 0x68, kTxa = 0x8A, kTax = 0xAA, kTya = 0x98, kTay = 0xA8,
                  kCld = 0xD8, kRti = 0x40, kRts = 0x60, kNop = 0xEA, kJmp = 0x4C, kLda = 0xA5,
                  kPhp = 0x08, kPlp = 0x28, kCli = 0x58, kSei = 0x78, kTxs = 0x9A;

Linked on_board(std::string_view main, std::string_view handler, std::string_view rest = "") {
  return Linked(fmt::format("{} | func @main() -> a {{ | {} | rts | }} | "
                            "func @irq() interrupt {{ | {} | rts | }}",
                            rest, main, handler),
                builtin_target("rom"));
}

Bytes code_of(const Linked& linked, std::string_view name) {
  const Placement& placed = *std::ranges::find(linked.image.placements, name, &Placement::name);
  for (const auto& [address, bytes] : linked.image.segments) {
    if (static_cast<size_t>(placed.address - address) >= bytes.size()) continue;
    const auto first = bytes.begin() + (placed.address - address);
    return {first, first + placed.size};
  }
  return {};
}

SymbolId id_of(const ir::Module& module, std::string_view name) {
  return SymbolId(std::ranges::find(module.symbols, name, &Symbol::name) - module.symbols.begin());
}

TEST(HandlerRules, ItSavesJustWhatItUses) {
  constexpr uint8_t kInx = 0xE8, kIny = 0xC8, kAsl = 0x0A, kSec = 0x38;
  EXPECT_EQ(code_of(on_board("lda #0", "sec"), "irq"), (Bytes{kCld, kSec, kRti}));
  EXPECT_EQ(code_of(on_board("lda #0", "asl"), "irq"), (Bytes{kPha, kCld, kAsl, kPla, kRti}));
  EXPECT_EQ(code_of(on_board("lda #0", "iny"), "irq"),
            (Bytes{kPha, kTya, kPha, kCld, kIny, kPla, kTay, kPla, kRti}));
  const auto from_system = [](const char* target) {
    return code_of(Linked("func @main() { | rts | } | func @each() vbi { | inx | rts | }",
                          builtin_target(target)),
                   "each");
  };
  EXPECT_EQ(from_system("atari"), (Bytes{kCld, kInx, kJmp, 0x62, 0xE4}));
  EXPECT_EQ(from_system("c64"), (Bytes{kCld, kInx, kJmp, 0x31, 0xEA}));
}

TEST(HandlerRules, RegistersAndTheDecimalFlag) {
  const Linked linked = on_board("lda #0", "jsr @f", "func @f() { | ldx #1 | rts | }");
  expect_refused(linked, "decimal flag", patching({kTxa, kPha, kCld}, {kTxa, kPha, kTxa}));
  expect_refused(linked, "does not restore X", patching({kPha, kTxa, kPha}, {kPha, kTya, kPha}));
  expect_refused(linked, "does not restore A", patching({kPha, kTxa, kPha}, {kTxa, kPha, kPha}));
  expect_refused(linked, "leaves bytes", patching({kTax, kPla, kRti}, {kTax, kRti, kRti}));
  expect_refused(linked, "no part of saving", patching({kTax, kPla, kRti}, {kTax, kPla, kRts}));
  expect_refused(linked, "does not restore Y", [](Linked& l) {
    l.function("f").code[0].op = Op::ldy;
    l.patch({0xA2, 1, kRts}, {0xA0, 1, kRts});
  });
  expect_refused(on_board("lda #0", "sec | jsr @f", "func @f() { | rts | }"), "tail call",
                 [](Linked& l) {
                   l.function("irq").code[1].op = Op::jmp;
                   l.patch({0x38, 0x20}, {0x38, kJmp});
                 });
}

TEST(HandlerRules, TheWayInAndOutIsTheMachines) {
  expect_refused(on_board("lda #0", "sec"), "$FFFE does not lead to 'irq'", [](Linked& l) {
    Bytes& last = l.image.segments.back().bytes;
    ++last[last.size() - 2];
  });
  expect_refused(on_board("lda #0", "sec"), "let an IRQ in", patching({kSei}, {kCli}));
  expect_refused(Linked("func @main() { | rts | } | func @each() vbi { | rts | }"),
                 "no part of saving", patching({kCld, kJmp, 0x62}, {kCld, kRti, kNop}));
  EXPECT_EQ(on_board("jsr @irq", "sec").verdict(), "placement: 'irq' is called");
  EXPECT_CONTAINS(on_board("cli", "sec").verdict(), "only assembly");
}

TEST(HandlerRules, FramesAreApartOrSaved) {
  const std::string frames =
      "local @a size 1 | local @b size 1 | func @f() locals(@a) { | inc @a | rts | } | "
      "func @g() locals(@b) { | inc @b | rts | }";
  expect_refused(on_board("jsr @f", "jsr @g", frames), "which another thread uses", [](Linked& l) {
    l.patch({0xE6, static_cast<uint8_t>(l.address("b"))},
            {0xE6, static_cast<uint8_t>(l.address("a"))});
    l.address("b") = l.address("a");
  });
  Linked shared = on_board("jsr @f", "jsr @f", frames);
  const auto a = static_cast<uint8_t>(shared.address("a"));
  expect_refused(shared, "which another thread uses",
                 patching({kLda, a, kPha}, {kTxa, kTxa, kPha}));
  expect_refused(shared, "no part of saving", patching({kLda, a, kPha}, {kLda, 0x7F, kPha}));
  expect_refused(shared, "has an exposed local",
                 [](Linked& l) { l.program.symbols[l.id("a")].is_exposed = true; });
}

TEST(HandlerRules, TheScratchOfJumpTablesIsSaved) {
  const std::string dispatch =
      "func @f() { | table(one, two) | jump_table 0 | one: | nop | two: | rts | }";
  Linked linked = on_board("jsr @f", "jsr @f", dispatch);
  const auto scratch = static_cast<uint8_t>(linked.address("__xcc_scratch"));
  expect_refused(linked, "which another thread uses",
                 patching({kLda, scratch, kPha}, {kTxa, kTxa, kPha}));
}

TEST(HandlerRules, SharedGlobalsAreOnlyAccessedAsVolatile) {
  const auto verdict = [](std::string_view main, std::string_view handler) {
    return on_board(main, handler, "global @g size 2").verdict();
  };
  EXPECT_EQ(verdict("lda @g [volatile]", "sta @g [volatile]"), "proved");
  EXPECT_EQ(verdict("lda @g", "lda @g"), "proved");
  for (const auto& [main, handler] : {std::pair{"lda @g", "sta @g [volatile]"},
                                      {"lda @g [volatile]", "sta @g"},
                                      {"lda (@g),y [volatile]", "sta @g [volatile]"}})
    EXPECT_CONTAINS(verdict(main, handler), "not volatile");
}

TEST(HandlerRules, TheStackHasRoomForAllAtOnce) {
  Linked linked = on_board("jsr @f", "asl | jsr @f",
                           "func @f() { | rts | } | func @nmi() interrupt { | rts | }");
  EXPECT_EQ(linked.image.stack_bytes, 4 + (3 + 1 + 2) + 3);
  linked.target.stack_bytes = 13;
  expect_refused(linked, "needs 13 bytes", [](Linked& l) { --l.target.stack_bytes; });
  const std::string recursive = "func @f() floor 39 recursive { | jsr @f | rts | }";
  EXPECT_EQ(on_board("jsr @f", "asl", recursive).verdict(), "proved");
  EXPECT_CONTAINS(on_board("jsr @f", "inx | iny", recursive).verdict(), "'f' needs 10 bytes");
}

TEST(HandlerRules, AnExpansionLetsNoInterruptIn) {
  const Linked linked(
      "global @big size 125 zero_page | global @p size 2 | "
      "func @main() { | sta @big | sta (@p),y | rts | }");
  expect_refused(linked, "not safe from interrupts", patching({kPhp, kPha}, {kCli, kPha}));
  expect_refused(linked, "not safe from interrupts", patching({kPla, kPlp}, {kTxs, kPlp}));
}

TEST(HandlerRules, WhatThreadsShareAndWriteIsMarkedContended) {
  ir::Module module = link_modules(
      {compile_c_text("volatile char written, only_read, own;"
                      "__attribute__((interrupt)) void irq(void) { written = only_read; }"
                      "int main(void) { own = written + only_read; }",
                      "t.c")});
  prepare_handlers(module, builtin_target("atari"), {}, {});
  for (const Symbol& symbol : module.symbols)
    EXPECT_EQ(symbol.is_contended, symbol.name == "written") << symbol.name;
}

TEST(HandlerRules, NoPassDropsAHandlerOrChangesItsKind) {
  const ir::Module module = link_modules({compile_c_text(
      "__attribute__((interrupt)) void irq(void) {} int main(void) { return 0; }", "t.c")});
  const SymbolId irq = id_of(module, "irq");
  verifier::Verifier checker;
  checker.study(module);
  EXPECT_CONTAINS(checker.check(module, {{witness::SymbolChange::Kind::remove, irq}}).reason,
                  "code outside");
  ir::Function changed = module.functions.at(irq);
  changed.kind = ir::Function::Kind::ordinary;
  EXPECT_EQ(checker.check(module, changed, {}).reason, "the function's signature has changed");
}

TEST(HandlerRules, WhatAHandlerCanReachKeepsItsLocals) {
  const ir::Module module = link_modules(
      {compile_c_text("void f(void) { volatile char c; c = 1; } void (*p)(void) = f;"
                      "__attribute__((interrupt)) void irq(void) { p(); } int main(void) { f(); }",
                      "t.c")});
  const SymbolId f = id_of(module, "f");
  witness::Globalising step;
  step.locals[f] = module.functions.at(f).locals;
  verifier::Verifier checker;
  checker.study(module);
  EXPECT_CONTAINS(checker.check(module, witness::Reshaping{step}).reason, "a handler may need");
}

}  // namespace
}  // namespace xcc
