#pragma once

// Recipes name files by their paths in a container. These give a step that runs without one the host's paths.

#include "srtctl/plan/step.hpp"

namespace srtctl::plan {

/// Stands before a container's path that the compiler has written, so that the path need not be recognised.
constexpr std::string_view kMountReference = "⟦mount⟧";

/// `text` with the host's path for each such reference. Nothing else changes.
std::string resolve_mount_references(std::string_view text, const std::vector<Mount>& mounts);

/// The host's path for one in a container, if that lies in a mount. Of two mounts on one path the later counts.
std::optional<std::string> host_path_of(std::string_view container_path, const std::vector<Mount>& mounts);

/// An argument or a variable's value with the host's paths, for references and for paths that a recipe has written.
/// Such a path is the whole value, what follows `=`, an element of a list with `:` or `,`, or a JSON string. Prose and
/// URLs stay as they are.
std::string value_with_host_paths(std::string_view value, const std::vector<Mount>& mounts);

/// The same for each word of a shell's script. Each host path is quoted as its place in the script requires.
std::string script_with_host_paths(std::string_view script, const std::vector<Mount>& mounts);

}  // namespace srtctl::plan
