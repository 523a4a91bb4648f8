#include "compiler/frontend/lowering/module_builder.h"

#include <algorithm>
#include <set>

#include "compiler/frontend/ast/static_bytes.h"
#include "compiler/frontend/lowering/function_builder.h"
#include "semantics/ir/check.h"
#include "semantics/ir/handlers.h"

namespace xcc::c {

// An inline definition serves its own unit, but a function has one address in the whole program.
static void share_if_addressed(ir::Module& module, const std::set<SymbolId>& inline_definitions) {
  const auto share = [&](SymbolId id) {
    if (!inline_definitions.contains(id)) return;
    module.symbols[id].is_external = module.symbols[id].requests.is_weak = true;
  };
  for (const Symbol& symbol : module.symbols) {
    for (const Relocation& relocation : symbol.relocations) share(relocation.target);
  }
  for (const auto& entry : module.functions) {
    for (const ir::Inst& inst : entry.second.values) {
      if (inst.op == ir::Op::address) share(inst.symbol);
    }
  }
}

ir::Module ModuleBuilder::lower(const Unit& unit) && {
  for (const Entity& entity : unit.entities) {
    if (entity.linkage == Linkage::none) continue;
    const Entity*& first = linked_[entity.name];
    if (!first || entity.is_defined) first = &entity;
  }
  for (const Entity& entity : unit.entities) {
    const bool is_run = entity.requests.constructor != 0 || entity.requests.destructor != 0 ||
                        ir::is_handler(entity.function_kind);
    if (entity.is_defined && (entity.is_external() || is_run || entity.placement.is_pinned()))
      symbol_of(entity, entity.location);
  }
  std::set<SymbolId> inline_definitions;
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const Entity& entity = *waiting_.front();
    if (entity.linkage == Linkage::external && !entity.is_external()) {
      inline_definitions.insert(symbols_.at(&entity));
    }
    try {
      define(entity, symbols_.at(&entity));
    } catch (const Abandoned&) {
      continue;  // The other definitions may have errors to report too.
    }
  }
  share_if_addressed(module, inline_definitions);
  return std::move(module);
}

SymbolId ModuleBuilder::add(Symbol symbol) {
  symbol.name = names_.claim(symbol.name);
  return module.symbols.add(std::move(symbol));
}

// A name from C has no dot, so those with linkage are never taken by the others.
static std::string symbol_name(const Entity& entity) {
  if (entity.linkage != Linkage::none) return std::string(entity.name);
  if (entity.name.empty()) return entity.is_string ? "const.string" : "static.literal";
  return fmt::format("static.{}", entity.name);
}

// It is 1 where only another unit can know it.
static uint32_t size_of_object(const Entity& object) {
  if (!object.is_defined && !object.placement.is_pinned() && object.type->is_open_ended()) return 1;
  const uint32_t extent = object.initialiser ? extent_of(*object.initialiser) : 0;
  return std::max({object.type->size(), extent, 1U});
}

SymbolId ModuleBuilder::symbol_of(const Entity& entity, Location use) {
  if (entity.alias) return symbol_of(*entity.alias, use);
  if (entity.linkage != Linkage::none && linked_.at(entity.name) != &entity) {
    return symbol_of(*linked_.at(entity.name), use);
  }
  SymbolId& id = symbols_[&entity];
  if (id) return id;
  const Type& type = *entity.type;
  if (entity.is_defined) {
    waiting_.push_back(&entity);
  } else if (entity.linkage == Linkage::internal) {
    diagnostics.error(use, "static function '{}' is used but never defined", entity.name);
  }
  Symbol symbol{.name = symbol_name(entity),
                .kind = type.is_function() ? Symbol::Kind::function : Symbol::Kind::global,
                .size = type.is_function() ? 0 : size_of_object(entity),
                .is_defined = entity.is_defined,
                .is_external = entity.is_external(),
                .is_constant =
                    entity.is_string || ((type.qualifiers & kConst) != 0 && !type.holds(kVolatile)),
                .line = line_of(entity.is_defined ? entity.location : use),
                .alignment = entity.alignment,
                .requests = entity.requests};
  symbol.is_declared_const = symbol.is_constant && !entity.name.empty();
  if (describer && !entity.name.empty() && (entity.is_defined || entity.placement.is_pinned()))
    symbol.description = describer->describe(entity, entity);
  apply(entity.placement, symbol);
  return id = add(std::move(symbol));
}

void apply(const Placement& placement, Symbol& symbol) {
  symbol.fixed_address = placement.address;
  symbol.section = placement.section;
  symbol.in_zero_page = placement.in_zero_page;
  symbol.prefers_zero_page = placement.prefers_zero_page;
}

SymbolId ModuleBuilder::library_routine(const std::string& name, SourceLine use) {
  if (const auto declared = linked_.find(name);
      declared != linked_.end() && declared->second->type->is_function()) {
    return symbol_of(*declared->second, declared->second->location);
  }
  SymbolId& id = routines_[name];
  if (!id) {
    id = add({.name = name,
              .kind = Symbol::Kind::function,
              .is_defined = false,
              .is_external = true,
              .line = use});
  }
  return id;
}

SymbolId ModuleBuilder::add_template(const std::string& name, const Initialiser& items,
                                     uint32_t size) {
  const SymbolId id = add({.name = name, .size = size, .is_constant = true});
  fill(id, items);
  return id;
}

SourceLine ModuleBuilder::line_of(Location where) {
  const Position position = position_of(where);
  const auto [entry, is_new] = files_.emplace(position.file, module.files.size());
  if (is_new) module.files.emplace_back(position.file);
  return {entry->second, position.line};
}

ir::Type ir_type(const Type& type) {
  if (type.is_void()) return ir::kVoid;
  return type.is_arithmetic() ? ir::Type::integer(type.width()) : ir::kPtr;
}

void ModuleBuilder::define(const Entity& entity, SymbolId id) {
  if (entity.initialiser) fill(id, *entity.initialiser);
  if (!entity.body) return;
  const bool never_inline =
      entity.never_inline || entity.function_kind != ir::Function::Kind::ordinary;
  ir::Function fn{.symbol = id,
                  .never_inline = never_inline,
                  .always_inline = entity.always_inline && !never_inline,
                  .kind = entity.function_kind};
  FunctionBuilder(*this, entity, fn).build();
  expose_objects(fn, module.symbols);
  module.functions.emplace(id, std::move(fn));
}

static void put_bits(std::vector<uint8_t>& data, Part part, uint64_t value) {
  for (uint32_t i = 0; i < (part.bits ? part.bits.width : part.type->width()); ++i) {
    const uint32_t at = part.bits.first + i;
    uint8_t& byte = data[part.offset + at / 8];
    byte = (byte & ~(1U << at % 8)) | (value >> i & 1) << at % 8;
  }
}

void ModuleBuilder::fill(SymbolId id, const Initialiser& items) {
  std::vector<uint8_t> data(module.symbols[id].size);
  std::map<uint32_t, Relocation> relocations;
  for (const auto& [part, expr] : items) {
    auto first = relocations.lower_bound(part.offset == 0 ? 0 : part.offset - 1);
    if (first != relocations.end() && first->first + first->second.size() <= part.offset) ++first;
    relocations.erase(first, relocations.lower_bound(part.offset + part.size()));
    if (!expr) {
      std::fill_n(data.begin() + part.offset, part.size(), 0);
      continue;
    }
    if (expr->is(Expr::Kind::constant)) {
      put_bits(data, part, expr->value);
      continue;
    }
    const std::vector<StaticByte> bytes = *static_bytes({part, expr});
    for (uint32_t i = 0; i < bytes.size(); ++i) {
      const auto& [value, is_high] = bytes[i];
      const uint32_t at = part.offset + i;
      data[at] = value.base ? 0 : value.bits;
      if (!value.base) continue;
      if (i > 0 && make_address(bytes[i - 1], bytes[i])) {
        relocations[at - 1].part = Relocation::Part::word;
        continue;
      }
      const SymbolId target = symbol_of(*value.base, expr->location);
      module.symbols[target].is_exposed = true;
      relocations[at] = {at, target, static_cast<int16_t>(value.bits),
                         is_high ? Relocation::Part::high : Relocation::Part::low};
    }
  }
  while (!data.empty() && data.back() == 0) data.pop_back();
  module.symbols[id].data = std::move(data);
  for (const auto& entry : relocations) module.symbols[id].relocations.push_back(entry.second);
}

void expose_objects(const ir::Function& fn, SymbolTable& symbols) {
  const ir::Cfg cfg(fn);
  const auto objects = ir::pointer_objects(fn, cfg);
  std::vector<SymbolId> exposed = ir::escaping_objects(fn, cfg, objects);
  for (const ir::Inst& inst : fn.values) {
    if (inst.op == ir::Op::to_int && objects[inst.operands[0]]) {
      exposed.push_back(objects[inst.operands[0]]);
    }
  }
  for (const SymbolId object : exposed) symbols[object].is_exposed = true;
}

}  // namespace xcc::c
