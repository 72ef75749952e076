#pragma once

#include <functional>
#include <optional>

#include "srtctl/bundle/manifest.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::bundle {

/// How a bundle differs from its manifest.
struct Verification {
  Manifest manifest;
  Words changed;
  Words missing;
  /// Members that are not in the manifest, occur twice, are not plain files, or have a name that leads outside.
  Words extra;

  bool is_intact() const { return changed.empty() && missing.empty() && extra.empty(); }
};

/// Says which members to take, by their paths.
using MemberFilter = std::function<bool(std::string_view)>;

/// Reads the whole bundle in little memory. Fails if it is unreadable or has no manifest.
Result<Verification> verify(const Path& bundle);

/// Verifies the bundle, and also writes the wanted members below `target`, which must be an empty folder. Nothing is
/// written anywhere else.
Result<Verification> extract(const Path& bundle, const Path& target, const MemberFilter& wanted);

/// A job's files: its own directory, or a temporary copy out of its bundle.
struct OpenedJob {
  record::JobDirectory directory;
  std::optional<TemporaryFolder> copy;
};

/// `path` is a job directory or a bundle. A bundle that is not intact is refused.
Result<OpenedJob> open_job(const Path& path, const MemberFilter& wanted);

}  // namespace srtctl::bundle
