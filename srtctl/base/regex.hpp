#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "srtctl/base/result.hpp"

namespace srtctl {

/// A regular expression in Perl's syntax. Recipes' patterns were written for Python, whose syntax is nearly the same.
class Regex {
 public:
  static Result<Regex> compile(std::string_view pattern);

  /// Also returns false if matching would take unreasonably long.
  bool found_in(std::string_view text) const { return first_group_in(text).has_value(); }
  /// The text of the first group of the first match. It is empty if the expression has no group.
  std::optional<std::string> first_group_in(std::string_view text) const;

 private:
  struct Compiled;
  explicit Regex(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace srtctl
