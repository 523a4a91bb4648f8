#include "compiler/frontend/source/source.h"

#include <algorithm>

#include "semantics/support/files.h"

namespace xcc::c {

Location Location::outermost() const {
  Location place = *this;
  while (place.expansion) place = place.expansion->use;
  return place;
}

static size_t line_break_length(std::string_view text) {
  if (text.starts_with("\r\n")) return 2;
  return text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

// As in gcc, spaces can come between the backslash and the end of its line.
static size_t splice_length(std::string_view text) {
  if (text[0] != '\\') return 0;
  const size_t end = std::min(text.find_first_not_of(" \t", 1), text.size());
  const size_t line_break = line_break_length(text.substr(end));
  return line_break == 0 ? 0 : end + line_break;
}

SourceFile::SourceFile(std::string path, std::string_view contents, Location included_at)
    : path_(std::move(path)), included_at_(included_at), numberings_{{0, 1, path_}} {
  if (contents.starts_with("\xEF\xBB\xBF")) contents.remove_prefix(3);
  if (contents.ends_with('\x1A')) contents.remove_suffix(1);  // DOS's end of file
  text_.reserve(contents.size());
  while (!contents.empty()) {
    const size_t splice = splice_length(contents), line_break = line_break_length(contents);
    if (splice == 0) text_ += line_break == 0 ? contents[0] : '\n';
    if (splice + line_break != 0) line_starts_.push_back(text_.size());
    contents.remove_prefix(std::max<size_t>(splice + line_break, 1));
  }
}

uint32_t SourceFile::line_index(uint32_t offset) const {
  return std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1;
}

Position SourceFile::position(uint32_t offset) const {
  const uint32_t index = line_index(offset);
  const Numbering& numbering =
      *std::prev(std::ranges::upper_bound(numberings_, index, {}, &Numbering::first_index));
  return {numbering.name, numbering.first_line + index - numbering.first_index,
          offset - line_starts_[index] + 1};
}

std::string_view SourceFile::line_around(uint32_t offset) const {
  const uint32_t index = line_index(offset);
  const size_t end = index + 1 < line_starts_.size() ? line_starts_[index + 1] : text_.size();
  const std::string_view line = text().substr(line_starts_[index], end - line_starts_[index]);
  return line.ends_with('\n') ? line.substr(0, line.size() - 1) : line;
}

void SourceFile::renumber(uint32_t offset, std::string_view name, uint32_t line) {
  numberings_.push_back({line_index(offset) + 1, line, name});
}

Position position_of(Location location) {
  const Location place = location.outermost();
  return place.file->position(place.offset);
}

bool is_xc_source(const std::string& path) { return extension_of(path) == ".xc"; }

}  // namespace xcc::c
