#pragma once

#include "srtctl/base/files.hpp"

namespace srtctl {

/// Copies a file or a whole folder over whatever is at `target`. Links are not copied. The folders above `target` are
/// created.
Result<> copy_tree(const Path& source, const Path& target);

/// Removes a file or a folder, if it is there.
Result<> remove_tree(const Path& path);

}  // namespace srtctl
