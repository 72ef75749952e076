#include "srtctl/matrix/files.hpp"

#include "srtctl/yaml/parts.hpp"

namespace srtctl::matrix {

Files::Slot& Files::slot_of(const Path& path) const {
  const std::lock_guard lock(mutex_);
  return slots_[path.native()];
}

const Result<std::string>& Files::read(const Path& path) const {
  if (is_shared(path)) return others_->read(path);
  Slot& slot = slot_of(path);
  std::call_once(slot.was_read, [&] { slot.text = reader_(path); });
  return slot.text;
}

Files::Parsed Files::parse_anew(const Path& path) const {
  Parsed parsed;
  if (const Result<std::string>& text = read(path)) {
    parsed.document = yaml::parse_in_parts({path, *text}, parsed.diagnostics);
  } else {
    parsed.diagnostics.error({}, "unreadable-file", "{}", text.error().message).where.file = path;
  }
  return parsed;
}

const Files::Parsed& Files::parse(const Path& path) const {
  if (is_shared(path)) return others_->parse(path);
  Slot& slot = slot_of(path);
  std::call_once(slot.was_parsed, [&] { slot.parsed = parse_anew(path); });
  return slot.parsed;
}

std::shared_ptr<const Files::Parsed> Files::parse_recipe(const Path& path) const {
  constexpr int kMostKeptRecipes = 600;
  if (is_shared(path)) return others_->parse_recipe(path);
  Slot& slot = slot_of(path);
  std::call_once(slot.was_placed, [&] { slot.is_kept_recipe = ++recipes_ <= kMostKeptRecipes; });
  // This object owns the recipes that it keeps, so the pointer to such a recipe owns nothing.
  if (slot.is_kept_recipe) return {std::shared_ptr<void>(), &parse(path)};
  return std::make_shared<const Parsed>(parse_anew(path));
}

const yaml::Node* Files::tree(const Path& path, Diagnostics& diagnostics) const {
  const Parsed& parsed = parse(path);
  diagnostics.merge(parsed.diagnostics);
  return parsed.document ? &parsed.document->root : nullptr;
}

}  // namespace srtctl::matrix
