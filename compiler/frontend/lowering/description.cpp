#include "compiler/frontend/lowering/description.h"

#include <algorithm>

#include "semantics/debug/info.h"

namespace xcc::c {

static debug::Type::Kind kind_of(const Type& type) {
  using enum debug::Type::Kind;
  if (type.is_integer()) return type.is_signed() ? signed_ : unsigned_;
  if (type.is_floating()) return floating;
  if (type.is_pointer()) return pointer;
  if (type.is_array()) return array;
  return type.is_record() ? record : opaque;
}

// Another unit's definition can take the place of any other.
static bool survives_linking(const Entity& entity) {
  return entity.linkage != Linkage::external ||
         (entity.is_defined && entity.is_external() && !entity.requests.is_weak &&
          !entity.placement.is_pinned());
}

std::string Describer::describe(const Entity& entity, const Entity& owner) {
  const bool is_parameter = std::ranges::count(owner.parameters, &entity) != 0;
  std::unordered_set<const Tag*> told_here;
  std::vector<const Type*> found;
  std::unordered_map<const Type*, uint32_t> positions;
  const auto position_of = [&](const Type* type) {
    const auto [entry, is_new] = positions.emplace(type, found.size());
    if (is_new) found.push_back(type);
    return entry->second;
  };
  position_of(entity.type->is_function() ? entity.type->target : entity.type);
  debug::Description description{std::string(entity.name), is_parameter};
  while (description.types.size() < found.size()) {
    const Type& type = *found[description.types.size()];
    debug::Type& described =
        description.types.emplace_back(debug::Type{kind_of(type), type.name()});
    if (described.kind == debug::Type::Kind::opaque) continue;
    if (type.is_complete() && type.variable_size == nullptr) described.size = type.size();
    if (type.is_pointer() || type.is_array()) described.target = position_of(type.target);
    if (!type.tag) continue;
    described.tag = numbers_.emplace(type.tag, numbers_.size()).first->second;
    if (told_.contains(type.tag) || !told_here.insert(type.tag).second) continue;
    for (const auto& [name, value] : type.tag->enumerators)
      described.enumerators.push_back({std::string(name), value});
    for (const Member& member : type.tag->members) {
      described.members.push_back({std::string(member.name), position_of(member.type),
                                   member.offset, member.bits.first, member.bits.width});
    }
  }
  if (survives_linking(owner)) told_.merge(told_here);
  return debug::write_description(description);
}

}  // namespace xcc::c
