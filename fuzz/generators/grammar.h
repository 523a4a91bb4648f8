// Makes random text from a weighted grammar whose rules can grow as the text declares things.
//
//     statement: nests 3        a rule, which is left out where it would be nested deeper than that
//       5 @variable = @leaf;    an alternative, after its weight
//         more text             a further line of it
//
// In the text, `@rule` is one of a rule's alternatives, and `@A` the value of a variable. An
// alternative that names a rule which has none is never picked. These forms can nest:
//
//     @{let A B=TEXT}     gives each variable a word of the text, until the alternative ends
//     @{add RULE TEXT}    gives the rule one more alternative
//     @{without RULE...}  takes all their alternatives away
//     @{scope TEXT}       the text, after which what it added or took away is undone
//     @{use RULE}         as @rule, for a name that is put together
//     @{all RULE}         every alternative, a line each
//     @{one WORD...}      one of the words
//     @{between A B}      a number, both ends included
//     @{below A}          a number from 0
//     @{repeat A B TEXT}  the text, from A to B times
//     @{fresh}            a number that is new in this text
//
// Each seed scales the weights at random, so that some texts are dense in one construct.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace xcc::fuzz {

// One alternative of the rule `start`, indented by its braces.
std::string expand_grammar(std::string_view grammar, const std::string& start, uint64_t seed);

}  // namespace xcc::fuzz
