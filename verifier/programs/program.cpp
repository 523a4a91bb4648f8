#include "verifier/programs/program.h"

namespace xcc::verifier {

Term Thread::load(World& world, ir::Type type, Term pointer, bool is_volatile) {
  if (!is_volatile) return memory.load(world, type, pointer);
  std::vector<Cell> cells;
  for (unsigned byte = 0; byte < type.bytes(); ++byte) {
    const Place place = world.locate(world.meaning.advance_by(pointer, byte));
    cells.push_back(
        cell_of(world, ir::kPtr, world.unknown(ir::kPtr, Sort::volatile_read, trace.size()), 0));
    // What memory held is part of the event, so that an ordinary store before it stays there.
    trace.push_back({false, place.address, memory.read(world, place)});
  }
  return value_of(world, type, cells);
}

void Thread::store(World& world, ir::Type type, Term pointer, Term value, bool is_volatile) {
  memory.store(world, type, pointer, value);
  for (unsigned byte = 0; is_volatile && byte < type.bytes(); ++byte) {
    const Term address = world.meaning.address_of(world.meaning.advance_by(pointer, byte));
    trace.push_back({true, address, cell_of(world, type, value, byte)});
  }
}

}  // namespace xcc::verifier
