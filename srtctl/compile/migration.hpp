#pragma once

#include "srtctl/compile/compile.hpp"

namespace srtctl::compile {

struct Migration {
  Diagnostics diagnostics;
  std::string text;  // The file in schema 2; empty after an error.
  bool changed = false;
  Words differences;  // What the new file launches otherwise than the old, each once.
};

Migration migrate(const Source& source, const Settings& settings);

/// What `after` launches otherwise than `before`, a line each: "decode: adds --enable-metrics".
Words launch_differences(const plan::Plan& before, const plan::Plan& after);

}  // namespace srtctl::compile
