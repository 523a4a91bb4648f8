#include "compiler/frontend/parser/prototypes.h"

#include "compiler/frontend/lexer/lexer.h"
#include "compiler/frontend/parser/parser.h"
#include "compiler/frontend/preprocessor/preprocessor.h"

namespace xcc::c {

const Entity* Prototypes::find(std::string_view name) {
  if (sources_.files.empty()) {
    const FrontendOptions options;
    Diagnostics diagnostics(options);
    std::vector<Token> tokens =
        preprocess("<built-in>", "#include <__built_ins.h>", options, sources_, diagnostics);
    mark_keywords(tokens);
    Parser(std::move(tokens), unit_, *this, diagnostics).translation_unit();
    for (const Entity& entity : unit_.entities) {
      if (entity.is_external() && entity.type->is_function()) functions_[entity.name] = &entity;
    }
  }
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second;
}

}  // namespace xcc::c
