#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/recipe/conventions.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::recipe {

bool is_schema_1(const yaml::Node& variant);

/// Rewrites one variant into the layout of schema 2; every value keeps its position. A file of schema 2 may mix in the
/// old keys. One of schema 1 also gets its defaults written out where they differ and schema 2 has a key for them.
/// The `schema` key itself stays as it is. The result holds the differences that have no key.
Conventions upgrade(yaml::Node& variant, Diagnostics& diagnostics);

}  // namespace srtctl::recipe
