#pragma once

#include "srtctl/base/json.hpp"

namespace srtctl::recipe {

/// The JSON Schema of a recipe file of schema 2: a plain one, one with `base`, or one with `sweep`.
Json recipe_schema();
Json cluster_schema();

/// The manual's reference page, with every key of recipes and of the cluster file.
std::string reference_page();

}  // namespace srtctl::recipe
