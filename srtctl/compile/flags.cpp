#include "srtctl/compile/flags.hpp"

#include "srtctl/recipe/role.hpp"
#include "srtctl/yaml/scalar.hpp"

namespace srtctl::compile {

std::string word_of(const yaml::Node& value) {
  if (value.is_text() || has_old_spelling(value)) return value.text;
  if (const auto truth = value.boolean()) return *truth ? "True" : "False";
  if (value.kind == yaml::Kind::floating) return format_float(*value.number());
  if (const auto whole = value.integer()) return std::to_string(*whole);
  return value.is_null() ? "None" : dump_json(to_json(value));
}

void append_flags(Words& argv, const yaml::Node& args, FlagStyle style, const std::vector<std::string_view>& left_out) {
  std::vector<const yaml::Node*> members;
  members.reserve(args.children.size());
  argv.reserve(argv.size() + 2 * args.children.size());
  for (const yaml::Node& member : args.children) {
    const auto is_it = [&](std::string_view flag) { return recipe::same_flag(flag, member.key); };
    if (!member.is_null() && std::ranges::none_of(left_out, is_it)) members.push_back(&member);
  }
  if (style.sorted) std::ranges::sort(members, {}, &yaml::Node::key);
  for (const yaml::Node* member : members) {
    const auto truth = member->boolean() && !has_old_spelling(*member) ? member->boolean() : std::nullopt;
    if (truth == false) continue;
    std::string flag = "--" + member->key;
    if (style.dashes) std::ranges::replace(flag, '_', '-');
    if (!member->is_list()) {
      argv.push_back(std::move(flag));
      if (!truth) argv.push_back(word_of(*member));
      continue;
    }
    if (!style.repeats_lists) argv.push_back(flag);
    for (const yaml::Node& item : member->children) {
      if (style.repeats_lists) argv.push_back(flag);
      argv.push_back(word_of(item));
    }
  }
}

void append_flag(Words& argv, std::string_view flag, std::string value) {
  argv.emplace_back(flag);
  argv.push_back(std::move(value));
}

bool mentions_flag(const yaml::Node& args, std::string_view flag) {
  return std::ranges::any_of(args.children,
                             [&](const yaml::Node& member) { return recipe::same_flag(member.key, flag); });
}

}  // namespace srtctl::compile
