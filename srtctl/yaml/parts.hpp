#pragma once

#include "srtctl/yaml/parse.hpp"

namespace srtctl::yaml {

/// Returns the same as parse(), but splits a long top-level mapping or list over several threads.
std::optional<Document> parse_in_parts(Source source, Diagnostics& diagnostics);

}  // namespace srtctl::yaml
