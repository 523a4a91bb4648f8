#include "verifier/image/image_check.h"

#include "verifier/image/bus.h"
#include "verifier/image/handlers.h"
#include "verifier/image/overlay.h"
#include "verifier/image/room.h"
#include "verifier/image/stack.h"
#include "verifier/image/startup.h"
#include "verifier/state/failure.h"

namespace xcc::verifier {

static std::map<SymbolId, uint16_t> taken_addresses(const Reach& reach, const AddressSpace& space,
                                                    const Extents& objects) {
  std::map<SymbolId, uint16_t> addresses;
  for (const auto& [id, size] : objects) {
    if (reach.is_taken.contains(id) && reach.is_taken[id]) addresses[id] = space.address_of(id);
  }
  return addresses;
}

std::vector<ImageStep> check_image(const mir::Program& program, std::string_view file,
                                   const Image& witness, const MemoryMap& map,
                                   const VectorNames& vectors, const Extents& kept_apart) {
  std::vector<ImageStep> steps;
  try {
    steps.push_back({"placement"});
    const Reach reach(program);
    AddressSpace space(reach, file, witness, map);
    check_room(kept_apart, taken_addresses(reach, space, kept_apart), map);
    steps.push_back({"encoding"});
    const Encoding encoding = check_encoding(reach, witness, space);
    steps.push_back({"bus"});
    check_bus(reach, space, encoding);
    steps.push_back({"overlay"});
    check_overlay(reach, space);
    steps.push_back({"startup"});
    const std::optional<uint8_t> first_s = check_startup(reach, space);
    steps.push_back({"handlers"});
    const std::vector<Handler> handlers = check_handlers(reach, witness, space, encoding, vectors);
    steps.push_back({"stack"});
    check_stack(reach, map, encoding, first_s, handlers);
  } catch (const Failure& failure) {
    steps.back().result = {Verdict::not_proved, failure.reason};
  }
  return steps;
}

}  // namespace xcc::verifier
