#pragma once

#include "srtctl/base/files.hpp"

namespace srtctl::bundle {

/// Packs what `folder` holds as a `.tar.gz` whose members start with `./`, as `tar -czf FILE -C FOLDER .` does.
Result<> write_tarball(const Path& folder, const Path& file);

}  // namespace srtctl::bundle
