#pragma once

#include "srtctl/compile/compile.hpp"

namespace srtctl::compile {

struct Migration {
  Diagnostics diagnostics;
  std::string text;  // The file in schema 2; empty after an error.
  bool changed = false;
  Words differences;  // How the new file's launch differs from the old file's. Each difference is listed once.
};

Migration migrate(const Source& source, const Settings& settings);

/// Lists how the launch of `after` differs from that of `before`, one line each: "decode: adds --enable-metrics".
Words launch_differences(const plan::Plan& before, const plan::Plan& after);

}  // namespace srtctl::compile
