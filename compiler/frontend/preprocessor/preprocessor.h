// Source text in, tokens out.
#pragma once

#include "compiler/frontend/lexer/token.h"

namespace xcc::c {

// Obeys the directives of a file and expands its macros. The result closes with an end token.
std::vector<Token> preprocess(const std::string& path, std::string_view text,
                              const FrontendOptions& options, Sources& sources,
                              Diagnostics& diagnostics);

// A #define for each macro that stands at the end of the file.
std::string macros_after(const std::string& path, std::string_view text,
                         const FrontendOptions& options, Sources& sources,
                         Diagnostics& diagnostics);

// Text that gives these tokens again. With line markers, they are on the same lines of the same
// files.
std::string print_tokens(std::span<const Token> tokens, bool marks_lines);

}  // namespace xcc::c
