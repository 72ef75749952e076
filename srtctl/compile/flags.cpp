#include "srtctl/compile/flags.hpp"

namespace srtctl::compile {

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

}  // namespace srtctl::compile
