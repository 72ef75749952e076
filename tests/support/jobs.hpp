#pragma once

// Reading what a job has left behind.

#include "srtctl/record/events.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/verdict.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

/// The quickstart recipe, cut down to two short points.
std::string short_recipe();

/// `words` with `--set` before each of `edits`.
Words with_edits(Words words, const Words& edits);

struct JobFiles : record::JobDirectory {
  record::Verdict read_verdict() const { return must(record::read_verdict(verdict())); }
  record::Cause cause() const;
  std::string log(const std::string& name) const { return must(read_file(logs() / name)); }
  std::string own_log() const { return must(read_file(job_log(root.filename()))); }
  Json power_manifest() const { return must(read_json_file(logs() / "power/manifest.json")); }
  std::vector<record::Event> events_of_type(std::string_view type) const;
  /// The paths in the job's bundle, which must be intact.
  Words bundled() const;

  [[nodiscard]] bool eventually_has_event(std::string_view type, std::string_view step = "") const;
  [[nodiscard]] bool eventually_has_a_point() const;
};

/// Waits until the output folder has its only job, and returns that job.
JobFiles only_job(const Path& output_root);

}  // namespace srtctl::test
