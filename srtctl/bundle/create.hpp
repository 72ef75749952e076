#pragma once

// A bundle is a job's directory in one archive, with a manifest of sizes and digests. It lets a user copy a job off the
// cluster, and prove later that nothing is missing or changed. job/ creates one at the end of every job, also of a
// failed one. report/, `bundle verify` and `power audit` read it through read.hpp.

#include "srtctl/base/secrets.hpp"
#include "srtctl/bundle/manifest.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::bundle {

struct Contents {
  Manifest manifest;               // The part of the manifest that is known beforehand: the job and its hosts.
  std::vector<HostFile> expected;  // Paths below the job directory.
  TextMap replacements;            // Texts that are stored in place of the files with these names.
  Secrets secrets;                 // Overwritten in all other files.
};

/// Packs the job directory, except `runtime/`, into `file`. The file appears whole or not at all. No link is followed.
Result<Manifest> create(const record::JobDirectory& job, const Contents& contents, const Path& file);

/// Packs what `folder` holds as a `.tar.gz` whose members start with `./`, as `tar -czf FILE -C FOLDER .` does.
Result<> write_tarball(const Path& folder, const Path& file);

}  // namespace srtctl::bundle
