// What both sides of a proof share: the objects, and the memory with which a segment starts.
#pragma once

#include <map>
#include <set>

#include "semantics/ir/meaning.h"
#include "verifier/terms/linear.h"

namespace xcc::verifier {

// Memory is seen through views, each an array of its own: one for each object, one for addresses
// that hold no object, and one for pointers whose object is unknown. A store shows in every view
// that it may overlap. proofs-notes/memory.md says why this covers the real memory.
using View = uint32_t;
inline constexpr View kUnknownView = 0xFFFFFF, kAbsoluteView = 0xFFFFFE;

constexpr bool is_object(View view) { return view < kAbsoluteView; }

// One byte.
struct Place {
  View view = kUnknownView;
  Term address, tag;
  Term index;  // in the view: the offset in an object, or else the address
  Term stem;   // the index without its constant part
};

struct Cell {
  Term data, tag;
  bool operator==(const Cell&) const = default;
};

// Variables of different sorts never share a name.
enum class Sort : uint8_t {
  source_value,
  target_value,
  volatile_read,
  call_result,
  clobbered,
  frame
};

class World {
 public:
  World(Terms& all_terms, const SymbolTable& table)
      : terms(all_terms), symbols(table), meaning(all_terms) {}

  Term pointer_to(SymbolId object);
  Term absolute(Term address);
  Term wild(Term address) { return terms.concat(address, meaning.wild()); }
  // A value that can be anything. A pointer keeps to `object`, if that is given.
  Term unknown(ir::Type type, Sort sort, uint64_t number, SymbolId object = {});

  Place locate(Term pointer);
  // One bit: whether `size` bytes from this place in an object all lie inside it.
  Term is_inside(const Place& place, unsigned size);
  // One bit: whether a store to one shows at the other.
  Term overlap(const Place& a, const Place& b);

  bool is_private(View view) const {
    return is_object(view) && !symbols[SymbolId(view)].is_exposed;
  }
  bool is_read_only(View view) const;
  bool may_be_private(Term tag) const;
  // Whether the two sides must agree on it.
  bool is_shared(View view) const {
    return !is_object(view) || (view < first_unshared && !source_only.contains(SymbolId(view)) &&
                                !target_only.contains(SymbolId(view)));
  }

  // A cell of the array that a call, or with generation 0 the start of the segment, leaves in a
  // view. If `old` is given, the array may have kept it.
  Cell contents(const Place& place, uint32_t generation, const Cell* old = nullptr);
  // The view and generation that a lookup of `contents` reads.
  static std::pair<View, uint32_t> origin_of(const Node& lookup);
  // A constant global's byte.
  Cell initial_cell(SymbolId object, uint32_t offset);

  std::string describe(const Place& place) const;

  // In a replay every address is known, and with it the view of every pointer.
  void locate_with(std::function<View(Term address)> view_of);
  void start_segment(bool at_entry);
  // From now on in this segment, this lookup of `contents` gives `value`.
  void pin(Term lookup, Term value) { pinned_[lookup] = value; }

  Terms& terms;
  const SymbolTable& symbols;
  const ir::Meaning<Terms> meaning;
  std::set<SymbolId> source_only, target_only;    // locals
  std::set<SymbolId> opened_tables;               // as in the witness
  View first_unshared = kAbsoluteView;            // later symbols are the target's alone
  std::map<SymbolId, Term> placed;                // the addresses of objects that lie in a frame
  std::function<bool(uint16_t)> holds_no_object;  // as in the settings
  bool has_tags = true;  // machine code has no use for the tags of unknown pointers

 private:
  Term address_of(SymbolId object);
  Term resolved(Term lookup) const;
  SymbolId object_at(Term address);
  Cell table_entry(SymbolId table, Term index);

  std::function<View(Term)> view_of_;
  FlatMap<Term, Place> places_;
  FlatMap<Term, Term> pinned_;
  bool at_entry_ = true;
};

}  // namespace xcc::verifier
