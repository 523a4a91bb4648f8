#include "compiler/frontend/source/diagnostics.h"

#include <algorithm>

#include "compiler/frontend/source/limits.h"
#include "semantics/support/error.h"

namespace xcc::c {

constexpr size_t kExcerptWidth = 160;
constexpr size_t kMaxMacroNotes = 6;

static bool is_continuation_byte(char byte) { return (byte & 0xC0) == 0x80; }

// The source line, or on a long one the part around the place, with a caret under it.
static std::string excerpt(Location where, Position position) {
  std::string_view line = where.file->line_around(where.offset);
  size_t column = std::min<size_t>(position.column - 1, line.size());
  if (column > kExcerptWidth) {
    line.remove_prefix(column - kExcerptWidth / 2);
    column = kExcerptWidth / 2;
  }
  std::string shown(line.substr(0, column + kExcerptWidth));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' && c != '\t'; }, '?');

  std::string marks;
  for (const char c : shown.substr(0, column)) {
    if (!is_continuation_byte(c)) marks += c == '\t' ? '\t' : ' ';
  }
  marks += '^';
  for (size_t i = column + 1; i < std::min(column + where.length, shown.size()); ++i) {
    if (!is_continuation_byte(shown[i])) marks += '~';
  }
  return fmt::format("{:5} | {}\n      | {}\n", position.line, shown, marks);
}

static std::string message(std::string_view severity, Location where, std::string_view text) {
  const Position position = where.file->position(where.offset);
  return fmt::format("{}:{}:{}: {}: {}\n{}", position.file, position.line, position.column,
                     severity, text, excerpt(where, position));
}

static std::string include_notes(const SourceFile& file) {
  std::string notes;
  for (Location at = file.included_at(); at.file; at = at.file->included_at()) {
    const Position position = position_of(at);
    const std::string note =
        fmt::format("In file included from {}:{}:\n", position.file, position.line);
    if (!notes.starts_with(note)) notes.insert(0, note);
  }
  return notes;
}

// From the macro that the user wrote down to the one that holds the token.
static std::string macro_notes(Location where) {
  std::vector<Location> chain;
  for (; where.expansion; where = where.expansion->use) chain.push_back(where);
  std::ranges::reverse(chain);
  chain.resize(std::min(chain.size(), kMaxMacroNotes));
  std::string notes;
  for (const Location& at : chain) {
    notes += message("note", at, fmt::format("expanded from macro '{}'", at.expansion->macro));
  }
  return notes;
}

static WarningSettings settings_for(const FrontendOptions& options, Age age) {
  return WarningSettings(options.warning_flags, options.standard_version == 0 ? Age::c89 : age);
}

Diagnostics::Diagnostics(const FrontendOptions& options)
    : options_(options), warnings_(settings_for(options, Age::modern)) {}

void Diagnostics::allow_old_style() { warnings_ = settings_for(options_, Age::old_style); }

void Diagnostics::add(std::string_view severity, Location where, std::string_view text) {
  const Location place = where.outermost();
  output_ += include_notes(*place.file) + message(severity, place, text) + macro_notes(where);
  last_was_shown_ = true;
}

Diagnostics& Diagnostics::add_error(Location where, std::string_view text) {
  if (++error_count_ > kMaxErrors) {
    output_ += "note: too many errors; stopping here\n";
    stop();
  }
  add("error", where, text);
  return *this;
}

Diagnostics& Diagnostics::add_warning(Warning kind, Location where, std::string_view text) {
  last_was_shown_ = false;
  const bool is_arithmetic = kind == Warning::overflow || kind == Warning::shift_count ||
                             kind == Warning::div_by_zero || kind == Warning::array_bounds ||
                             kind == Warning::type_limits || kind == Warning::widened_wrap;
  if (options_.is_silent || !warnings_.is_enabled(kind)) return *this;
  if (is_arithmetic && unevaluated > 0) return *this;
  if (warnings_.is_error(kind)) {
    return add_error(where, fmt::format("{} [-Werror={}]", text, name_of(kind)));
  }
  add("warning", where, fmt::format("{} [-W{}]", text, name_of(kind)));
  return *this;
}

void Diagnostics::extension(Location where, std::string_view what) {
  const bool is_ours = where.file->path().starts_with('<');
  if (!is_ours) warning(Warning::pedantic, where, "C17 does not allow {}", what);
}

void Diagnostics::note(std::string_view text) {
  if (last_was_shown_) output_ += fmt::format("note: {}\n", text);
}

void Diagnostics::note(Location where, std::string_view text) {
  if (last_was_shown_) output_ += message("note", where.outermost(), text);
}

void Diagnostics::stop() const { throw InputError(output_); }

void Diagnostics::stop_on_errors() const {
  if (error_count_ > 0) stop();
}

void Diagnostics::finish() const {
  stop_on_errors();
  if (options_.print_warnings && !output_.empty()) options_.print_warnings(output_);
}

Nested::Nested(unsigned& depth, Diagnostics& diagnostics, Location where) : Raised(depth) {
  if (depth > kMaxNesting) {
    diagnostics.fatal(where, "nesting is too deep: the limit is {} levels", kMaxNesting);
  }
}

}  // namespace xcc::c
