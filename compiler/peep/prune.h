// Removes the routines and data that are not needed, and splits a library by routine.
#pragma once

#include "compiler/peep/reading/listing.h"

namespace xcc::peep {

// Keeps what the roots lead to. With no set of roots, they are the file's exports. Throws
// InputError if a root is not in the file, or if the file cannot be taken apart.
std::string remove_unused(const ca65::File& file, const Dialect& dialect,
                          const std::optional<std::set<std::string>>& roots);

// The names that a library defines and a program mentions.
std::set<std::string> names_needed(const ca65::File& library, const ca65::File& program,
                                   const Dialect& dialect);

// One file for each export, named after it. Exports that share something private share a file.
std::vector<ca65::File> split(const ca65::File& library, const Dialect& dialect);

}  // namespace xcc::peep
