#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// The sbatch directives that ask for `nodes` nodes of a recipe.
TextMap resource_directives(const recipe::Recipe& recipe, const cluster::Cluster& cluster, const TextMap& environment,
                            int nodes);

/// Adds the sbatch directives and the time limit to the plan.
void describe_allocation(Job& job);

/// Parses a time limit in any of sbatch's forms. Returns 0 for no limit.
std::optional<Seconds> parse_time_limit(std::string_view text);

}  // namespace srtctl::compile
