#pragma once

// Checks a container image by its first bytes. The squashfs and SIF formats both state the file's length there, so a
// truncated copy is found without reading all of it.

#include "srtctl/base/files.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::cluster {

/// Fails if `runtime` is sure to refuse the file.
Result<> check_image_file(const Path& file, plan::ContainerRuntime runtime);

}  // namespace srtctl::cluster
