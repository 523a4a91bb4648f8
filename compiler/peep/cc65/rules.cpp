#include "compiler/peep/cc65/rules.h"

#include <fmt/core.h>

#include "compiler/peep/cc65/profile.h"

namespace xcc::peep {
namespace {

int64_t bytes_of(const std::vector<Item>& code) {
  int64_t bytes = 0;
  for (const Item& item : code) {
    if (!item.is_gap && item.inst.kind == mir::Inst::Kind::instruction)
      bytes += mir::size_of(item.inst, true);
  }
  return bytes;
}

int64_t cycles_of(const std::vector<Item>& code) {
  int64_t cycles = 0;
  std::string skipped_to;
  for (const Item& item : code) {
    if (item.inst.kind == mir::Inst::Kind::label) {
      if (item.name == skipped_to) skipped_to.clear();
    } else if (!item.is_gap && skipped_to.empty()) {
      cycles += mir::cycles_of(item.inst, true) + (item.has_label() ? 1 : 0);
      if (item.has_label()) skipped_to = item.name;
      if (item.inst.op == Op::jsr)
        cycles +=
            cycles_of(parse_snippet(model_of(item.name))) + mir::cycles_of({.op = Op::rts}, true);
    }
  }
  return cycles;
}

class Table {
 public:
  Table() {
    for (const auto [load, down, up] : {std::array{"ldx", "dex", "inx"}, {"ldy", "dey", "iny"}}) {
      add("fold-step", fmt::format("{} #k | {}", load, down), fmt::format("{} #k-1", load), "");
      add("fold-step", fmt::format("{} #k | {}", load, up), fmt::format("{} #k+1", load), "");
    }
    add_in_place("clc", "adc", "bcc", "inx");
    add_in_place("sec", "sbc", "bcs", "dex");
    add_loads();
    add_stores();
    add_shifts();
    add_booleans();
  }

  std::vector<Rule> all;

 private:
  static constexpr std::string_view kLoadWord = "lda (sp),y | tax | dey | lda (sp),y";

  void add(std::string_view name, std::string_view from, std::string_view to,
           std::string_view dead) {
    Rule& rule =
        all.emplace_back(Rule{{name}, parse_snippet(from), parse_snippet(to), locations_in(dead)});
    rule.idiom.bytes = bytes_of(rule.from) - bytes_of(rule.to);
    rule.idiom.cycles = cycles_of(rule.from) - cycles_of(rule.to);
  }

  // `++i`, `i++` and `i += k` on a word of the C stack, and the same downwards.
  void add_in_place(std::string_view prepare, std::string_view step, std::string_view no_carry,
                    std::string_view carry) {
    const std::string sum = fmt::format("{} | {} #k", prepare, step);
    const std::string high = fmt::format("{} #0 | sta (sp),y", step);
    const std::string ripple = fmt::format("{} l | {} | l:", no_carry, carry);
    for (const std::string_view store : {"staxysp", "stax0sp"}) {
      for (const auto [keep, keep_low, keep_high] :
           {std::array{"", "", ""}, {"sta t | stx t+1 |", "sta t |", "sta t+1 |"}}) {
        add("step-in-place",
            fmt::format("{} | {} {} | {} | jsr {}", kLoadWord, keep, sum, ripple, store),
            fmt::format("dey | lda (sp),y | {} {} | sta (sp),y | iny | lda (sp),y | {} {}",
                        keep_low, sum, keep_high, high),
            "a x c z n v");
        if (store == "stax0sp") all.back().y = 1;
      }
    }
    const std::string update = "iny | lda (sp),y | " + high;
    add("skip-high-byte", update, fmt::format("{} l | {} | l:", no_carry, update), "a y c z n v");
    add("skip-high-byte", update, fmt::format("iny | {} l | lda (sp),y | {} | l:", no_carry, high),
        "a c z n v");
  }

  void add_loads() {
    add("load-after-store", fmt::format("jsr pushax | ldy #1 | {}", kLoadWord), "jsr pushax",
        "z n");
    add("load-after-store", "jsr pushax | ldy #1 | lda (sp),y | sta t+1 | dey | lda (sp),y | sta t",
        "jsr pushax | sta t | stx t+1", "z n");
    add("open-load", "jsr ldaxysp", kLoadWord, "");
    add("open-load", "jsr ldax0sp", fmt::format("ldy #1 | {}", kLoadWord), "");
    add("low-byte-first", fmt::format("{} | ... | txa", kLoadWord),
        "dey | lda (sp),y | ... | iny | lda (sp),y", "x y");
    add("load-through-a", fmt::format("{} | sta t | stx t+1", kLoadWord),
        "lda (sp),y | sta t+1 | dey | lda (sp),y | sta t", "x");
    add("load-after-store", "sta (sp),y | lda (sp),y", "sta (sp),y | ora #0", "");
    add("load-after-store", fmt::format("jsr staxysp | {}", kLoadWord), "jsr staxysp | dey", "z n");
    add("load-after-store", fmt::format("jsr stax0sp | ldy #1 | {}", kLoadWord),
        "jsr stax0sp | dey", "z n");
  }

  void add_stores() {
    for (const auto [store, before] :
         {std::array{"jsr staxysp", ""}, {"jsr stax0sp", "ldy #0 | "}}) {
      add("open-store", store, fmt::format("{}sta (sp),y | iny | txa | sta (sp),y", before),
          "a z n");
      add("open-store", store,
          fmt::format("{}sta (sp),y | iny | pha | txa | sta (sp),y | pla", before), "");
    }
  }

  void add_shifts() {
    std::string shifts = "asl";
    for (int count = 1; count <= 4; ++count, shifts += " | asl") {
      for (const auto* routine : {"aslax", "shlax"})
        add("shift-low-byte", fmt::format("jsr {}{}", routine, count), shifts, "x c z n tmp1");
    }
  }

  void add_booleans() {
    for (const auto [routine, if_true, if_false] : {std::array{"booleq", "beq", "bne"},
                                                    {"boolne", "bne", "beq"},
                                                    {"boollt", "bmi", "bpl"},
                                                    {"boolge", "bpl", "bmi"},
                                                    {"boolult", "bcc", "bcs"}}) {
      add("branch-on-boolean", fmt::format("jsr {} | bne l", routine), fmt::format("{} l", if_true),
          "a x z n");
      add("branch-on-boolean", fmt::format("jsr {} | beq l", routine),
          fmt::format("{} l", if_false), "a x z n");
    }
  }
};

}  // namespace

const std::vector<Rule>& rules() {
  static const std::vector<Rule> all = Table().all;
  return all;
}

}  // namespace xcc::peep
