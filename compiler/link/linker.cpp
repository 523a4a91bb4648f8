#include "compiler/link/linker.h"

#include <algorithm>

#include "compiler/link/layout.h"
#include "compiler/link/names.h"

namespace xcc {

HandlerStacks measure_handlers(const mir::Program& program, const Target& target,
                               const Options& options) {
  return linker::lay_out(program, target, options).stack.by_handlers;
}

std::vector<std::string> find_recursion(const mir::Program& program, const Image& image) {
  std::vector<std::string> names;
  for (const auto& [id, fn] : program.functions) {
    if (fn.is_recursive && image.code_addresses.contains(id))
      names.push_back(linker::source_name(program.symbols[id].name));
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Image link(const mir::Program& program, const Target& target, const Options& options) {
  return linker::image_of(linker::lay_out(program, target, options), target);
}

}  // namespace xcc
