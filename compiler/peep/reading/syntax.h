// What a line's tokens say by themselves, before any name is known.
#pragma once

#include "compiler/peep/reading/listing.h"

namespace xcc::peep {

// Whether it is one of these, which spaces separate.
bool is_among(std::string_view word, std::string_view words);

// Fills in the kind, label, operation and mode of each line, and finds the hidden ones.
std::vector<Statement> classify(std::vector<ca65::Line> lines);

// Why a line changes the meaning of the others beyond what we follow, or nothing.
std::string refusal_of(ca65::Tokens tokens);

bool exports_names(const Statement& statement);

// Whether a `*` is the program counter, and no product.
bool is_program_counter(ca65::Tokens expression, size_t position);

}  // namespace xcc::peep
