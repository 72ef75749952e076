#pragma once

#include "srtctl/recipe/recipe.hpp"

namespace srtctl::recipe {

/// Replaces the cluster's aliases for models and images in a whole file, including its variants.
void apply_aliases(yaml::Node& root, const cluster::Cluster& cluster);

/// Fills in the cluster's defaults. Afterwards `health_check`, `host_setup` and `reporting` are all set.
void apply_cluster_defaults(Recipe& recipe, const cluster::Cluster& cluster);

/// Adds the services, variables and engine settings that other keys imply, unless the recipe states them.
void apply_implied_values(Recipe& recipe);

/// Returns the role's own `connector`, or else its engine's. The text is in lower case unless it is JSON, and empty if
/// there is no connector.
std::string connector_of(const Recipe& recipe, const Role& role);

/// Adds a service of this type, unless the recipe has one.
void imply_service(Recipe& recipe, const std::string& type);

}  // namespace srtctl::recipe
