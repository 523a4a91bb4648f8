// Passes from outside the tree, and the order that the user asks for.
#pragma once

#include <span>
#include <string>

#include "compiler/pipeline/options.h"

namespace xcc {

// The value of a --load-pass flag: LIB, or LIB,before=PASS[:N], or LIB,after=PASS[:N].
struct LoadRequest {
  // Throws UsageError.
  explicit LoadRequest(const std::string& text);

  std::string library;
  std::string neighbour;  // empty if no place is named
  bool is_after = false;
  unsigned run = 1;  // which of the neighbour's runs
};

// Sets `loaded_passes` and `pipeline`. The file's name is empty for the usual schedule. A library
// stays loaded until the process ends. Throws InputError and UsageError.
void arrange_passes(Options& options, std::span<const std::string> load_requests,
                    const std::string& pipeline_file = "");

}  // namespace xcc
