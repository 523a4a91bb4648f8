// Steps that change more than one function, or the shape of an object or a signature.
//
// `apply` makes each change, for the compiler and the checker alike, so it is trusted. The rules of
// verifier/module/reshaping_rules say when it may. proofs-notes/reshaping.md has the arguments.
#pragma once

#include <set>
#include <variant>

#include "semantics/witness/witness.h"

namespace xcc::witness {

// A new body for a function, and why it behaves as the old one.
struct Revision {
  ir::Function function;
  Witness witness;
};

// Sees an object as an array of records, and gives each field an array of its own. A field that is
// never loaded goes, with its stores.
struct Splitting {
  struct Layout {
    // Field f of a record lies from borders[f] up to borders[f + 1]. The last is the record's size.
    std::vector<uint32_t> borders;

    uint32_t stride() const { return borders.back(); }
    uint32_t size_of(uint32_t field) const { return borders[field + 1] - borders[field]; }
    uint32_t count(const Symbol& object) const { return (object.size + stride() - 1) / stride(); }
    uint32_t field_at(uint32_t offset) const;
  };
  // An access begins `within` bytes into this field of record number `element`. Both are i16.
  struct Route {
    SymbolId object;
    uint32_t field = 0;
    ir::ValueId element, within;
  };
  std::map<SymbolId, Layout> layouts;
  // These come first, and compute the routes.
  std::map<SymbolId, Revision> revisions;
  std::map<SymbolId, std::map<ir::ValueId, Route>> routes;  // by function and access
};

// A way by which values pass from one place to another.
struct Channel {
  static constexpr int kResult = -1, kContents = -2;
  SymbolId symbol;   // a function, or a private global for its contents
  int position = 0;  // of a parameter, or one of the above
  auto operator<=>(const Channel&) const = default;
};

// A value that enters or leaves a channel.
struct Passage {
  Channel channel;
  ir::BlockId block;
  ir::ValueId value;
  ir::ValueId user;  // the call or store that writes it; none for a return
};

// Parameters, results of direct calls, and loads from known objects.
std::vector<Passage> reads_of(const ir::Function& fn);
// Arguments of direct calls, returns, and stores to known objects.
std::vector<Passage> writes_of(const ir::Function& fn);

// Makes channels carry a small number n in place of the value base + scale * n.
struct Narrowing {
  struct Encoding {
    ir::Inst base;    // a constant or an address, of the channel's old type
    ir::Type narrow;  // the type of n; none if it is always 0, and so is not passed
    uint16_t scale = 1;
    uint16_t limit = 0;  // of the multiplication
    // Not every value has that form, but readers look only at the bits that n holds.
    bool is_lossy = false;
    bool operator==(const Encoding&) const = default;
  };
  using Encodings = std::map<Channel, Encoding>;

  Encodings encodings;
  // For each function that uses those channels. Each witness starts from `with_narrow_reads`.
  std::map<SymbolId, Revision> revisions;
};

// The last instruction of base + scale * number. Those before it are appended to the block.
ir::Inst decoded(ir::Function& fn, ir::BlockId block, const Narrowing::Encoding& encoding,
                 ir::ValueId number);

// The function as it is if it reads numbers and decodes them. Old values keep their ids.
ir::Function with_narrow_reads(ir::Function fn, const Narrowing::Encodings& encodings);

// Copies a function, with locals of its own, and sends some calls of it to the copy.
struct Cloning {
  struct Clone {
    SymbolId original;
    std::vector<std::pair<SymbolId, ir::ValueId>> calls;  // in these functions
    std::vector<ir::ValueId> own_calls;                   // in the copy itself
  };
  std::vector<Clone> clones;  // made in order
};

// Turns a function's calls of itself, after which it only returns, into jumps to its start.
struct Looping {
  std::map<SymbolId, std::vector<ir::BlockId>> blocks;  // each ends with such a call
};

// Whether the block's last instruction is such a call.
bool ends_in_own_call(const ir::Function& fn, ir::BlockId block);

// Turns locals of functions that never call themselves into globals, which callees can name.
struct Globalising {
  std::map<SymbolId, std::vector<SymbolId>> locals;  // by function
};

// Moves all that a function does from some block on, and its locals, to a new function. The old one
// calls that instead, and is marked for inlining.
struct Parting {
  struct Border {
    ir::BlockId block;
    std::vector<ir::ValueId> passed;  // what the rest needs, beside the block's parameters
  };
  std::map<SymbolId, Border> borders;
};

// Demands that globals lie in page zero.
struct ZeroPaging {
  std::vector<SymbolId> globals;
};

struct Reshaping {
  std::variant<std::monostate, Splitting, Narrowing, Cloning, Looping, Globalising, Parting,
               ZeroPaging>
      change;

  explicit operator bool() const { return change.index() != 0; }
};

// Those whose code or locals it changes.
std::set<SymbolId> functions_of(const Reshaping& reshaping);

void apply(Splitting splitting, ir::Module& module);
void apply(Narrowing narrowing, ir::Module& module);
void apply(Reshaping reshaping, ir::Module& module);

}  // namespace xcc::witness
