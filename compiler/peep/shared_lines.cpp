// Names are matched by their spelling alone, which can only keep too much.
#include "compiler/peep/shared_lines.h"

#include <algorithm>

#include "compiler/peep/reading/syntax.h"

namespace xcc::peep {

using Kind = Statement::Kind;

bool selects_segment(const Statement& statement) {
  return statement.kind == Kind::declaration && !statement.is_hidden &&
         is_among(statement.body()[0].text,
                  ".segment .code .rodata .data .bss .zeropage .pushseg .popseg");
}

bool imports_names(const Statement& statement) {
  return statement.starts_with(".import") || statement.starts_with(".importzp");
}

static bool names_segment(const Statement& statement) {
  return selects_segment(statement) && !statement.starts_with(".pushseg") &&
         !statement.starts_with(".popseg");
}

SharedLines::SharedLines(const Listing& listing, const std::vector<size_t>& lines)
    : listing_(listing) {
  size_t selector = kNowhere;
  for (const Statement& statement : listing.statements) {
    if (names_segment(statement)) selector = selectors_.size();
    selectors_.push_back(selector);
  }
  // The comments that open the file may hold its licence.
  size_t opening = 0;
  while (opening < selectors_.size() && listing.statements[opening].line.tokens.empty()) ++opening;
  for (const size_t line : lines) {
    const Statement& statement = listing.statements[line];
    const bool is_optional = (line > opening && statement.line.tokens.empty()) ||
                             (names_segment(statement) && statement.body().size() <= 2);
    if (is_optional) continue;
    const bool is_named = exports_names(statement) || imports_names(statement) ||
                          (statement.kind == Kind::assignment && !statement.is_hidden);
    if (is_named && !listing.has_unseen_text) {
      file_under_names(line);
    } else {
      in_every_part_.push_back(line);
    }
  }
}

void SharedLines::file_under_names(size_t line) {
  const Statement& statement = listing_.statements[line];
  const ca65::Tokens body = statement.body();
  if (statement.kind == Kind::assignment) return by_name_[body[0].text].push_back(line);
  if (exports_names(statement)) in_first_part_.push_back(line);
  for (const ca65::Tokens part : ca65::split_at_commas(body.subspan(1))) {
    if (!part.empty()) by_name_[part[0].text].push_back(line);
  }
}

SharedLines::Excerpt SharedLines::complete(std::vector<size_t> lines, bool is_first) const {
  Excerpt excerpt;
  const auto mention = [&](ca65::Tokens tokens) {
    for (const ca65::Token& token : tokens) {
      const auto found = by_name_.find(token.text);
      if (found != by_name_.end() && excerpt.names.insert(token.text).second)
        std::ranges::copy(found->second, std::back_inserter(lines));
    }
  };
  std::ranges::copy(in_every_part_, std::back_inserter(lines));
  for (const ca65::Line& line : listing_.included) mention(line.tokens);
  for (const size_t line : is_first ? in_first_part_ : std::vector<size_t>{})
    mention(listing_.statements[line].line.tokens);
  while (!lines.empty()) {
    const size_t line = lines.back();
    lines.pop_back();
    if (line == kNowhere || !excerpt.lines.insert(line).second) continue;
    lines.push_back(selectors_[line]);
    const Statement& statement = listing_.statements[line];
    if (!exports_names(statement) && !imports_names(statement)) {
      mention(statement.line.tokens);
      continue;
    }
    // Of a list, only what an export is assigned counts.
    for (const ca65::Tokens part : ca65::split_at_commas(statement.body().subspan(1)))
      mention(part.subspan(std::min<size_t>(part.size(), 1)));
  }
  return excerpt;
}

}  // namespace xcc::peep
