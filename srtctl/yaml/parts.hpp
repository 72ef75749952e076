#pragma once

#include "srtctl/yaml/parse.hpp"

namespace srtctl::yaml {

/// Gives what `parse` gives, but spreads a long top-level mapping or list over the cores.
std::optional<Document> parse_in_parts(Source source, Diagnostics& diagnostics);

}  // namespace srtctl::yaml
