#pragma once

#include "compiler/frontend/frontend.h"

namespace xcc {

// As compile_c, and each variable and function gets its Symbol::description. No pass reads those,
// so the code stays the same.
ir::Module compile_c_described(const std::string& path, const FrontendOptions& options);

}  // namespace xcc
