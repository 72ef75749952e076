#pragma once

// These functions check the entries of a master config.

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

constexpr std::string_view kFixed = "fixed-seq-len";
constexpr std::string_view kAgentic = "agentic-coding";

/// Reports the faults of a member of a master config.
void check_entry(const yaml::Node& entry, Diagnostics& diagnostics);

/// Whether the entry has a field that only the later format has.
bool uses_later_format(const yaml::Node& entry);

}  // namespace srtctl::matrix
