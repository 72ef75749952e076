#pragma once

#include "srtctl/recipe/role.hpp"
#include "srtctl/yaml/scalar.hpp"

namespace srtctl::compile {

/// How a mapping becomes flags. In every style `true` is a bare flag, and `false` and null give nothing.
struct FlagStyle {
  bool dashes = true;          // `_` in a key becomes `-`.
  bool sorted = true;          // If false, the flags keep the file's order.
  bool repeats_lists = false;  // Repeat the flag for each item of a list.
};

constexpr FlagStyle kEngineFlags;
constexpr FlagStyle kFlagsAsWritten{.dashes = false, .sorted = false};
constexpr FlagStyle kRouterFlags{.sorted = false, .repeats_lists = true};

void append_flags(Words& argv, const yaml::Node& args, FlagStyle style,
                  const std::vector<std::string_view>& left_out = {});

void append_flag(Words& argv, std::string_view flag, std::string value);
inline void append_flag(Words& argv, std::string_view flag, int value) {
  append_flag(argv, flag, std::to_string(value));
}

/// Whether `args` has this flag, with any value.
inline bool mentions_flag(const yaml::Node& args, std::string_view flag) { return recipe::find_flag(args, {flag}); }

}  // namespace srtctl::compile
