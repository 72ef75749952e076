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

}  // namespace srtctl::compile
