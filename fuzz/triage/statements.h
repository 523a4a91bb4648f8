// The first part of a reduction, which deletes whole lines and blocks. C-Vise starts a process for
// each candidate, and this takes out most of a program in less time than it needs to warm up.
#pragma once

#include <functional>
#include <string>

namespace xcc::fuzz {

// What is left of the text once no more can go.
std::string delete_statements(const std::string& text,
                              const std::function<bool(const std::string&)>& still_fails);

}  // namespace xcc::fuzz
