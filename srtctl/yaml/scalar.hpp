#pragma once

// Types unquoted scalars as PyYAML does, which follows YAML 1.1. As exceptions, dates and integers beyond 64 bits stay
// text.

#include "srtctl/yaml/node.hpp"

namespace srtctl::yaml {

Kind kind_of_plain(std::string_view text);

std::optional<bool> plain_boolean(std::string_view text);
std::optional<std::int64_t> plain_integer(std::string_view text);
std::optional<double> plain_float(std::string_view text);

/// Spells `value` so that it reads back as a float. For example it writes `1.0e-05`, because YAML 1.1 reads `1e-05` as
/// text.
std::string float_spelling(double value);

/// Whether a scalar is a boolean or a number only by the rules of YAML 1.1: `yes`, `off`, `010`, `1_000`, `4:00:00`.
bool has_old_spelling(const Node& node);

/// Formats a value as one word, as Python would print it. A collection becomes JSON, and an old spelling is kept.
std::string word_of(const Node& value);

}  // namespace srtctl::yaml
