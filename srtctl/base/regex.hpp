#pragma once

#include <memory>
#include <string_view>

#include "srtctl/base/result.hpp"

namespace srtctl {

/// A regular expression in Perl's syntax. Recipes' patterns were written for Python, whose syntax is nearly the same.
class Regex {
 public:
  static Result<Regex> compile(std::string_view pattern);

  /// Also returns false if matching would take unreasonably long.
  bool found_in(std::string_view text) const;

 private:
  struct Compiled;
  explicit Regex(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace srtctl
