#pragma once

#include <memory>
#include <string_view>

#include "srtctl/base/result.hpp"

namespace srtctl {

/// A Perl-style regular expression, which is close to what recipes wrote for Python.
class Regex {
 public:
  static Result<Regex> compile(std::string_view pattern);

  /// False too where a match would take unreasonably long.
  bool found_in(std::string_view text) const;

 private:
  struct Compiled;
  explicit Regex(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace srtctl
