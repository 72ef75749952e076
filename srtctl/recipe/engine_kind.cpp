#include "srtctl/recipe/engine_kind.hpp"

namespace srtctl::recipe {
namespace {

std::vector<const EngineKind*>& known_engine_kinds() {
  static std::vector<const EngineKind*> kinds;
  return kinds;
}

}  // namespace

void add_engine_kind(const EngineKind& kind) { known_engine_kinds().push_back(&kind); }

const std::vector<const EngineKind*>& engine_kinds() { return known_engine_kinds(); }

const EngineKind* find_engine_kind(std::string_view type) {
  const auto* found = find_by(engine_kinds(), type, &EngineKind::type);
  return found ? *found : nullptr;
}

std::string engine_named_in(const yaml::Node& variant, std::string_view otherwise) {
  for (const std::string_view path : {"engine", "engine.type", "backend.type"}) {
    if (const yaml::Node& type = variant.at(path); type.is_scalar()) return type.text;
  }
  return std::string(otherwise);
}

}  // namespace srtctl::recipe
