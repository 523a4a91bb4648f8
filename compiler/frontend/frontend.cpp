#include "compiler/frontend/frontend.h"

#include "compiler/frontend/lexer/lexer.h"
#include "compiler/frontend/linking/calls.h"
#include "compiler/frontend/lowering/module_builder.h"
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/preprocessor/preprocessor.h"
#include "semantics/ir/check.h"
#include "semantics/support/error.h"
#include "semantics/support/files.h"

namespace xcc {

static std::string name_of_source(const std::string& path) {
  return path == "-" ? "<stdin>" : path;
}
static std::string text_of_source(const std::string& path) {
  return read_file(path == "-" ? "/dev/stdin" : path);
}

ir::Module compile_c_text(std::string_view text, const std::string& name,
                          const FrontendOptions& options) {
  c::Sources sources;
  c::Diagnostics diagnostics(options);
  std::vector<c::Token> tokens = c::preprocess(name, text, options, sources, diagnostics);
  c::mark_keywords(tokens);
  c::Unit unit{.is_xc = c::is_xc_source(name)};
  c::Prototypes library;
  c::Parser(std::move(tokens), unit, library, diagnostics).translation_unit();
  diagnostics.stop_on_errors();
  ir::Module module = c::ModuleBuilder(diagnostics, options.describes_symbols).lower(unit);
  diagnostics.finish();
  c::reconcile_calls(module);
  if (const auto fault = ir::find_fault(module)) {
    throw InternalError("the front end made faulty IR: " + *fault);
  }
  return module;
}

ir::Module compile_c(const std::string& path, const FrontendOptions& options) {
  return compile_c_text(text_of_source(path), name_of_source(path), options);
}

std::string preprocess_c(const std::string& path, const FrontendOptions& options) {
  c::Sources sources;
  c::Diagnostics diagnostics(options);
  const std::vector<c::Token> tokens =
      c::preprocess(name_of_source(path), text_of_source(path), options, sources, diagnostics);
  diagnostics.finish();
  return c::print_tokens(tokens, options.marks_lines);
}

std::string macros_of_c(const std::string& path, const FrontendOptions& options) {
  c::Sources sources;
  c::Diagnostics diagnostics(options);
  std::string text =
      c::macros_after(name_of_source(path), text_of_source(path), options, sources, diagnostics);
  diagnostics.finish();
  return text;
}

}  // namespace xcc
