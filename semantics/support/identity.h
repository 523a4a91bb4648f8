// Tells whether two paths lead to one file.
#pragma once

#include <string>
#include <vector>

namespace xcc {

// The same for every path to one file, whether or not that exists yet.
std::string identity_of(const std::string& path);

// Throws UsageError if an output is one of the inputs, or another output. Standard output, devices
// and empty paths are passed over.
void refuse_overwriting(const std::vector<std::string>& inputs,
                        const std::vector<std::string>& outputs);

}  // namespace xcc
