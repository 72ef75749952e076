#pragma once

// What a scalar without quotes means to PyYAML, which follows YAML 1.1. Dates stay text, as do integers past 64 bits.

#include "srtctl/yaml/node.hpp"

namespace srtctl::yaml {

Kind kind_of_plain(std::string_view text);

std::optional<bool> plain_boolean(std::string_view text);
std::optional<std::int64_t> plain_integer(std::string_view text);
std::optional<double> plain_float(std::string_view text);

/// A spelling that reads back as this float: `1.0e-05`, since `1e-05` is text.
std::string float_spelling(double value);

/// Whether a scalar is a boolean or a number only by the old rules: `yes`, `off`, `010`, `1_000`, `4:00:00`.
bool has_old_spelling(const Node& node);

}  // namespace srtctl::yaml
