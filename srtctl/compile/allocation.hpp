#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// What sbatch is asked for so many nodes of a recipe.
TextMap resource_directives(const recipe::Recipe& recipe, const cluster::Cluster& cluster, const TextMap& environment,
                            int nodes);

/// The sbatch directives and the time limit.
void describe_allocation(Job& job);

/// A time limit in any of sbatch's forms. 0: none.
std::optional<Seconds> parse_time_limit(std::string_view text);

}  // namespace srtctl::compile
