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
  Words extra;  // Not in the manifest, there twice, not a plain file, or with a name that leads outside.

  bool is_intact() const { return changed.empty() && missing.empty() && extra.empty(); }
};

/// Says which members to take, by their paths.
using MemberFilter = std::function<bool(std::string_view)>;

/// Reads the whole bundle in little memory. Fails if it is unreadable or has no manifest.
Result<Verification> verify(const Path& bundle);

/// The same, while writing the chosen members below `target`, which must be an empty folder, and nowhere else.
Result<Verification> extract(const Path& bundle, const Path& target, const MemberFilter& wanted);

/// A job's files: its own directory, or a temporary copy out of its bundle.
struct OpenedJob {
  record::JobDirectory directory;
  std::optional<TemporaryFolder> copy;
};

/// `path` is a job directory or a bundle. A bundle that is not intact is refused.
Result<OpenedJob> open_job(const Path& path, const MemberFilter& wanted);

}  // namespace srtctl::bundle
