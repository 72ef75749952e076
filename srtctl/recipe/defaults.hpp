#pragma once

#include "srtctl/recipe/recipe.hpp"

namespace srtctl::recipe {

/// Replaces the cluster's aliases for models and images in a whole file, variants and all.
void apply_aliases(yaml::Node& root, const cluster::Cluster& cluster);

/// Afterwards `health_check`, `host_setup` and `reporting` are all set.
void apply_cluster_defaults(Recipe& recipe, const cluster::Cluster& cluster);

/// Adds the services, variables and engine settings that other keys call for, where the recipe is silent.
void apply_implied_values(Recipe& recipe);

/// The role's own `connector`, else its engine's, in lower case unless it is JSON. Empty for none.
std::string connector_of(const Recipe& recipe, const Role& role);

/// Adds a service of this type, unless the recipe has one.
void imply_service(Recipe& recipe, const std::string& type);

}  // namespace srtctl::recipe
