#pragma once

// What the first bytes of a container image say about it. Both formats state their own length, so a copy that was cut
// short shows without being read to its end.

#include "srtctl/base/files.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::cluster {

/// Fails if `runtime` is sure to refuse the file.
Result<> check_image_file(const Path& file, plan::ContainerRuntime runtime);

}  // namespace srtctl::cluster
