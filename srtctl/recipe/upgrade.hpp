#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/recipe/conventions.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::recipe {

bool is_schema_1(const yaml::Node& variant);

/// Rewrites one variant into the layout of schema 2. Every value keeps its position in the file. A file of schema 2 may
/// also use the old keys. For a file of schema 1, the old defaults are written out where they differ and schema 2 has a
/// key for them. The `schema` key itself stays as it is. The returned Conventions hold the differences that have no
/// key.
Conventions upgrade(yaml::Node& variant, Diagnostics& diagnostics);

}  // namespace srtctl::recipe
