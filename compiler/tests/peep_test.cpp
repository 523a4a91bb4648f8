// xcc-peep on the texts in fixtures/peep.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/peep/compare.h"
#include "compiler/peep/optimise.h"
#include "compiler/peep/prune.h"
#include "compiler/tests/contains.h"
#include "semantics/support/files.h"
#include "semantics/support/text.h"
#include "semantics/support/workspace.h"

namespace xcc::peep {
namespace {

// ";; case NAME" or ";; case NAME: PLAIN", and then the text. ";; after" starts a second one.
struct Case {
  std::string name;
  Dialect dialect;
  std::vector<std::string> texts;
};

std::vector<Case> read_cases(const std::string& file) {
  std::vector<Case> cases;
  std::string common;
  for (const std::string& line : split_lines(read_file("fixtures/peep/" + file))) {
    if (line.starts_with(";; case ")) {
      const size_t colon = line.find(": ");
      cases.push_back({line.substr(0, colon)});
      if (colon != std::string::npos) cases.back().dialect.plain = {line.substr(colon + 2)};
    }
    if (line.starts_with(";; ")) cases.back().texts.push_back(common);
    (cases.empty() ? common : cases.back().texts.back()) += line + "\n";
  }
  return cases;
}

// One label or statement to a line, with no comments.
std::string bare(const std::string& text, bool follows_arrows) {
  std::string result;
  for (const ca65::Line& line : ca65::read_lines(text)) {
    const ca65::Tokens tokens = line.tokens;
    const size_t label = ca65::label_length(tokens), arrow = line.text.find("; =>");
    if (label != 0) result += spell(tokens.first(label)) + "\n";
    if (follows_arrows && arrow != std::string::npos) {
      std::string lines = line.text.substr(arrow + 4);
      std::ranges::replace(lines, '|', '\n');
      result += bare(lines, false);
    } else if (tokens.size() > label) {
      result += spell(tokens.subspan(label)) + "\n";
    }
  }
  return result;
}

TEST(Peep, EachCaseComesOutAsItSaysAndIsProved) {
  for (const auto* file : {"patterns.s", "hazards.s", "cc65.s"}) {
    for (const auto& [name, dialect, texts] : read_cases(file)) {
      const Optimised result = optimise({"in.s", texts[0]}, {dialect, true});
      EXPECT_EQ(bare(result.text, false), bare(texts[0], true)) << name;
      EXPECT_EQ(result.report.verdict, Verdict::proved) << name;
      EXPECT_EQ(result.report.rolled_back.size(), 0U) << name;
      const auto whole = compare({"in.s", texts[0]}, {"out.s", result.text}, dialect);
      EXPECT_EQ(whole.verdict, Verdict::proved) << name << "\n" << whole.messages;
    }
  }
}

TEST(Peep, EachPairHasItsVerdict) {
  for (const auto& [name, dialect, texts] : read_cases("check.s")) {
    const auto result = compare({"old.s", texts.at(0)}, {"new.s", texts.at(1)}, dialect);
    EXPECT_EQ(verifier::name_of(result.verdict), name.substr(name.rfind(' ') + 1))
        << name << "\n"
        << result.messages;
  }
  EXPECT_EQ(
      compare({"old.s", "f: rts\ng: dex\nbne g\nrts"}, {"new.s", "f: rts\ng: dey\nbne g\nrts"}, {})
          .verdict,
      Verdict::refuted);
  EXPECT_THROW(compare({"old.s", ".export f\nf: rts"}, {"new.s", "f: rts"}, {}), InputError);
}

TEST(Peep, LinesKeepTheirTextAndTheirComments) {
  const Optimised result = optimise(
      {"in.s",
       "\xEF\xBB\xBF; top\r\nf:\tLDA  #1 ; one\r\n\r\n\tLDX #1 ;two\r\n\tlda #1 ; three\r\n\tRTS"},
      {});
  EXPECT_EQ(result.text, "; top\nf:\tLDA  #1 ; one\n\n\ttax ;two\n\t; three\n\tRTS\n");
  EXPECT_CONTAINS(describe(result.patterns), "track-registers            1       3       2\n");
}

TEST(Peep, AnIncludedFileCanFreezeCode) {
  const Workspace folder;
  write_file(folder.path_of("patch.inc"), ".macro patch\nsta operand + 1\n.endmacro\n");
  const std::string text =
      ".include \"patch.inc\"\n.export f\nnop\nnop\nrts\nf: lda #0\noperand: lda #0\nrts\n";
  EXPECT_EQ(optimise({folder.path_of("in.s"), text}, {}).text, text);
}

class PeepLibrary : public testing::Test {
 protected:
  static std::string labels_in(const std::string& text) {
    EXPECT_NO_THROW(ca65::assemble({"part.s", text})) << text;
    std::string labels;
    for (const Statement& statement : read_listing({"part.s", text}, {}).statements) {
      if (statement.kind != Statement::Kind::assignment && !statement.name.empty())
        labels += statement.name + " ";
    }
    return labels;
  }

  const ca65::File library{"library.s", read_file("fixtures/peep/library.s")};
};

TEST_F(PeepLibrary, WhatNothingReachesIsRemoved) {
  EXPECT_EQ(labels_in(remove_unused(library, {}, std::nullopt)),
            "cursor clear fill print beep digits more pitch ");
  EXPECT_EQ(labels_in(remove_unused(library, {}, {{"clear"}})), "cursor clear fill ");
  EXPECT_EQ(labels_in(remove_unused(library, {}, {{"unused"}})), "beep unused pitch spare ");
  EXPECT_THROW(remove_unused(library, {}, {{"missing"}}), InputError);
}

TEST_F(PeepLibrary, AProgramKeepsWhatItUses) {
  EXPECT_EQ(names_needed(library, {"main.s", ".import beep, print\njsr beep ; not print\n"}, {}),
            std::set<std::string>{"beep"});
}

TEST_F(PeepLibrary, EachPartStandsAlone) {
  std::string parts;
  for (const ca65::File& part : split(library, {}))
    parts += part.path + ": " + labels_in(part.contents);
  EXPECT_EQ(parts,
            "beep.s: beep pitch clear.s: clear fill cursor.s: cursor print.s: print digits more ");
}

TEST(Peep, APartHasOnlyTheConstantsAndImportsThatItUses) {
  const ca65::File library{"library.s", R"(; Licence.
.import one, two
.export f, g
.export LEVEL = 2
; The port.
BASE = $D000
PORT = BASE + 1
NEXT = two + 1
.segment "DATA"
.segment "CODE"
f: jmp NEXT
.segment "RODATA"
g: .addr PORT, one
)"};
  const std::vector<ca65::File> parts = split(library, {});
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(parts[0].contents,
            "; Licence.\n        .import two\n        .export f\n.export LEVEL = 2\n"
            "NEXT = two + 1\n.segment \"CODE\"\nf: jmp NEXT\n");
  EXPECT_EQ(parts[1].contents,
            "; Licence.\n        .import one\n        .export g\nBASE = $D000\nPORT = BASE + 1\n"
            ".segment \"RODATA\"\ng: .addr PORT, one\n");
}

TEST(Peep, TheToolsGiveTheirStatuses) {
  const Workspace folder;
  const auto status = [&](const std::string& command) {
    return folder
        .run({"sh", "-c", fmt::format("\"$XCC_BIN\"/{} >/dev/null 2>&1; echo $?", command)})
        .output;
  };
  write_file(folder.path_of("in.s"), ".export f\nf: lda #1\nldx #1\nrts\n");
  write_file(folder.path_of("other.s"), ".export f\nf: lda #1\nldx #2\nrts\n");
  EXPECT_EQ(status("xcc-peep --validate in.s -o out.s"), "0\n");
  EXPECT_CONTAINS(read_file(folder.path_of("out.s")), "tax");
  EXPECT_EQ(status("xcc-opt --check in.s out.s"), "0\n");
  EXPECT_EQ(status("xcc-opt --check in.s other.s"), "3\n");
  EXPECT_EQ(status("xcc-peep missing.s"), "1\n");
  EXPECT_EQ(status("xcc-peep in.s --split parts -o out.s"), "2\n");
}

}  // namespace
}  // namespace xcc::peep
