#pragma once

// Recipes name files by their paths in a container. These functions convert such paths to the host's paths, for a step
// that runs without a container.

#include "srtctl/plan/plan.hpp"

namespace srtctl::plan {

/// The compiler puts this marker before each container path that it writes, so that those paths need not be guessed.
constexpr std::string_view kMountReference = "⟦mount⟧";

/// The folder in a job's `runtime/` that stands for `/configs` if the site has underlying folders for it.
constexpr std::string_view kOwnConfigs = "configs";
/// The folder in a job's `runtime/` with a link for each built-in counter file. The link leads to the user's file of
/// that name in `/configs` if there is one, and else to the built-in file.
constexpr std::string_view kChosenCounters = "counters";

/// Replaces each path that kMountReference marks by the host's path. Nothing else in `text` changes.
std::string resolve_mount_references(std::string_view text, const std::vector<Mount>& mounts);

/// Returns the host's path for `container_path`, if that path lies in a mount. If two mounts have the same target, the
/// later mount counts.
std::optional<std::string> host_path_of(std::string_view container_path, const std::vector<Mount>& mounts);

/// Converts the container paths in an argument or a variable's value to host paths. It converts marked paths, and also
/// paths that a recipe has written. A recipe's path must be the whole value, follow `=`, be an element of a list with
/// `:` or `,`, or be a JSON string. Prose, URLs and paths that continue another path stay as they are.
std::string value_with_host_paths(std::string_view value, const std::vector<Mount>& mounts);

/// Converts the container paths in each word of a shell script. Each host path is quoted as its place in the script
/// requires.
std::string script_with_host_paths(std::string_view script, const std::vector<Mount>& mounts);

/// Returns `mounts` as a step without a container is to use them. What `/configs` holds is known only when the job
/// starts, if the site has underlying folders for it. Its host path is then a place in the job's own folder, which the
/// job fills.
std::vector<Mount> mounts_on_host(const Plan& plan, std::vector<Mount> mounts);

/// Makes `step` run without its container. The paths of its mounts become host paths in its commands and variables.
void move_to_bare_host(const Plan& plan, Step& step);

}  // namespace srtctl::plan
