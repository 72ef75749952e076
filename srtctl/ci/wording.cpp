#include "srtctl/ci/wording.hpp"

#include "srtctl/base/secrets.hpp"

namespace srtctl::ci {
namespace {

std::string shown(const std::optional<std::string>& value, const Secrets& secrets) {
  constexpr std::size_t kLongest = 200;
  if (!value) return "(none)";
  if (value->empty()) return "(set)";
  const std::string masked = secrets.apply(*value);
  return printable(masked.size() > kLongest ? masked.substr(0, kLongest) + "..." : masked);
}

std::optional<std::string> text_of(const Json& value) {
  if (value.is_null()) return std::nullopt;
  return text_or_json(value);
}

}  // namespace

std::string describe_change(std::string_view what, const std::optional<std::string>& before,
                            const std::optional<std::string>& after) {
  const std::string_view name = what.substr(what.find_last_of(" .") + 1);
  Secrets secrets;
  for (const auto& value : {before, after}) secrets.learn(name, value.value_or(""));
  return fmt::format("{} {} -> {}", printable(what), shown(before, secrets), shown(after, secrets));
}

Words describe_changes(const Json& before, const Json& after, const std::string& path) {
  if (before == after) return {};
  const auto below = [&](const std::string& name) { return path.empty() ? name : path + "." + name; };
  Words lines;
  if (before.is_object() && after.is_object()) {
    for (const auto& [name, value] : after.members()) append(lines, describe_changes(before[name], value, below(name)));
    for (const auto& [name, value] : before.members()) {
      if (!after.contains(name)) append(lines, describe_changes(value, {}, below(name)));
    }
  } else if (before.is_array() && before.items().size() == after.items().size() && after.is_array()) {
    for (std::size_t i = 0; i < after.items().size(); ++i)
      append(lines, describe_changes(before.items()[i], after.items()[i], path));
  } else {
    lines.push_back(describe_change(path, text_of(before), text_of(after)));
  }
  return lines;
}

}  // namespace srtctl::ci
