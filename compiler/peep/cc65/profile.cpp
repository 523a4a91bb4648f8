#include "compiler/peep/cc65/profile.h"

#include <algorithm>
#include <ranges>

#include "compiler/peep/reading/syntax.h"

namespace xcc::peep {
namespace {

constexpr Routines kRoutines[] = {
#include "compiler/peep/cc65/routines.inc"
};

// Releases 2.18 and 2.19 both sign their output in this way.
constexpr std::string_view kAnyCc65 = "cc65 v ", kKnownCc65 = "cc65 v 2.18";

std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

// A pointer to an area would let any store reach it.
bool lets_area_escape(const Statement& statement) {
  const bool is_plain_use =
      statement.kind == Statement::Kind::instruction
          ? statement.mode != Mode::immediate
          : statement.kind == Statement::Kind::declaration && !statement.is_hidden;
  return !is_plain_use && !statement.starts_with(".dbg") &&
         std::ranges::any_of(statement.body(), [](const ca65::Token& token) {
           return token.kind == ca65::Token::Kind::name && area_named(token.text);
         });
}

}  // namespace

SymbolId area_named(std::string_view name) {
  const auto* area = std::ranges::find(kAreas, name == "c_sp" ? "sp" : name, &Area::name);
  return area == std::end(kAreas) ? SymbolId{} : SymbolId(area - kAreas);
}

std::vector<mir::Location> locations_in(std::string_view words) {
  constexpr std::string_view kRegisterNames = "axycznv";
  std::vector<mir::Location> locations;
  for (const auto part : std::views::split(words, ' ')) {
    const std::string_view word(part.begin(), part.end());
    const SymbolId area = area_named(word.substr(0, word.find('+')));
    if (!area) {
      locations.push_back({.reg = mir::kRegisters[kRegisterNames.find(word)]});
      continue;
    }
    for (int32_t byte = 0; byte < static_cast<int32_t>(kAreas[area.index].size); ++byte) {
      if (word.find('+') == std::string_view::npos || word.back() == '0' + byte)
        locations.push_back({.symbol = area, .offset = byte});
    }
  }
  return locations;
}

std::span<const Routines> runtime_routines() { return kRoutines; }

std::string model_of(std::string_view routine) {
  const auto truth = [](const std::string& branch_if_true) {
    return branch_if_true + " l | lda #0 | beq m | l: | lda #1 | m: | ldx #0 | ora #0";
  };
  if (routine == "pushax") {
    // With no branch, which would double the paths of a proof. The second sum sets C and V.
    return "tay | lda sp | sec | sbc #2 | sta sp | lda sp+1 | sbc #0 | sta sp+1 | "
           "lda sp | clc | adc #2 | sec | sbc #2 | "
           "tya | pha | txa | ldy #1 | sta (sp),y | pla | ldy #0 | sta (sp),y";
  }
  if (routine == "ldaxysp") return "lda (sp),y | dey | tax | lda (sp),y";
  if (routine == "ldax0sp") return "ldy #1 | " + model_of("ldaxysp");
  if (routine == "staxysp") return "pha | sta (sp),y | txa | iny | sta (sp),y | pla";
  if (routine == "stax0sp") return "ldy #0 | " + model_of("staxysp");
  if (is_among(routine, "aslax1 aslax2 aslax3 aslax4 shlax1 shlax2 shlax3 shlax4"))
    return repeated("asl | pha | txa | rol | tax | pla | ", routine.back() - '0') +
           "stx tmp1 | ldx tmp1";
  if (routine == "booleq") return truth("beq");
  if (routine == "boolne") return truth("bne");
  if (routine == "boollt") return truth("bmi");
  if (routine == "boolge") return truth("bpl");
  if (routine == "boolult") return truth("bcc");
  return {};
}

void choose_profile(Listing& listing, const Dialect& dialect) {
  const auto is_signed = [&](std::string_view signature) {
    return std::ranges::any_of(listing.statements, [&](const Statement& statement) {
      return statement.starts_with(".fopt") && statement.body().back().text.starts_with(signature);
    });
  };
  const bool is_forced = dialect.profile == Dialect::Profile::cc65;
  listing.is_cc65 =
      (is_forced || (dialect.profile == Dialect::Profile::automatic && is_signed(kAnyCc65))) &&
      std::ranges::none_of(listing.statements, lets_area_escape);
  listing.has_known_runtime = listing.is_cc65 && (is_signed(kKnownCc65) || !is_signed(kAnyCc65));
}

}  // namespace xcc::peep
