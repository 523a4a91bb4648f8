// Puts the pieces of a function's code in order.
#pragma once

#include <vector>

#include "compiler/backend/graph.h"

namespace xcc::backend {

// Straight-line code with one way in.
struct Piece {
  struct Exit {
    size_t target;
    float frequency;
  };
  std::vector<mir::Inst> code;
  std::vector<Exit> exits;        // one for a jump, two for a branch; none if `code` ends the piece
  mir::Op branch = mir::Op::nop;  // takes exits[0]
  std::vector<size_t> table;      // the pieces that a jump table reaches
  mir::Inst last;                 // gives the jumps their frequency and line
  size_t rank = 0;                // rises along every edge but the back edges
};

// An order in which the busiest edges fall through. It starts with piece 0, and leaves out the
// pieces that this does not reach.
std::vector<size_t> chain_pieces(const std::vector<Piece>& pieces);

// An order that costs no more, counting the branches that are out of reach.
std::vector<size_t> improve_order(const std::vector<Piece>& pieces, std::vector<size_t> order,
                                  float cycles_per_byte);

// Which of its two exits a piece's branch takes. The other falls through to `next`, or jumps.
inline size_t taken_exit(const Piece& piece, size_t next) {
  const Piece::Exit &first = piece.exits[0], &second = piece.exits[1];
  const bool prefers_second = second.target != next && second.frequency > first.frequency;
  return first.target == next || prefers_second ? 1 : 0;
}

}  // namespace xcc::backend
