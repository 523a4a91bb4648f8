// Rules for make.
#pragma once

#include "compiler/driver/command_line.h"

namespace xcc {

std::string quote_for_make(std::string_view path);

// Says that `output` is made from `files`, the first of which is its source.
std::string dependency_rule(const Dependencies& wanted, const std::string& output,
                            std::span<const std::string> files);

}  // namespace xcc
