#pragma once

// Freezing a job means writing down everything that the job runs from, before it can start. No later edit or upgrade
// then changes the job.

#include "srtctl/job/secret_mask.hpp"
#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::job {

/// A job that has no id yet.
struct Frozen {
  plan::Plan plan;
  std::string recipe_path;
  std::string source_yaml;    // The file as it was submitted.
  std::string resolved_yaml;  // The variant that runs.
  std::string suffix;         // The suffix of the variant's file name. Empty if the file has no variants.
  Words tags;
  Words overrides;       // The edits of the command line, as text.
  TextMap member_yamls;  // For a shared job, each member's recipe by the member's id.
};

Json to_json(const Frozen& job);
Result<Frozen> frozen_from_json(const Json& json);

/// The name that Slurm has for the job.
std::string slurm_name(const plan::Plan& plan);
/// The content of `<job id>.json`.
Json job_metadata(const Frozen& job, const std::string& job_id);
SecretMask mask_of(const Frozen& job);
/// `config.yaml` and, for a variant, its own file, with their masked texts.
TextMap recipe_files(const Frozen& job, const SecretMask& mask);

/// The cluster whose queue holds a job. Several clusters may share a file system, and each has its own job ids.
struct Home {
  std::string cluster;     // Set if the job was sent to another cluster than the submitter's.
  std::string controller;  // The identity of the submitter's cluster.
};
BOOST_DESCRIBE_STRUCT(Home, (), (cluster, controller))

/// How a job came to be submitted.
struct Origin {
  std::string script;           // The path that sbatch was given. It identifies the job in the queue.
  std::string sweep;            // The folder of the job's sweep.
  bool advances_sweep = false;  // Other jobs of the sweep wait for this job's outcome.
  bool is_canary = false;       // Other jobs of the sweep wait until this job serves.
  Home home;
};
BOOST_DESCRIBE_STRUCT(Origin, (), (script, sweep, advances_sweep, is_canary, home))

/// Returns the end of the script's path, which identifies one attempt of one sweep even after its folders have moved.
std::string attempt_of(const Path& script);

/// Returns an empty Origin if `apply` did not submit the job.
Origin read_origin(const record::JobDirectory& job);

/// Copies `program` to `target`, and creates the folders above that.
Result<> copy_program(const Path& program, const Path& target);

record::JobDirectory directory_of(const plan::Plan& plan, std::string_view job_id);

/// Creates the job's directory, whole or not at all. An existing directory is never touched. `program` is hard-linked
/// into the directory if the file system allows that, so `program` must be a copy that nothing overwrites.
Result<record::JobDirectory> create_job_directory(const Frozen& job, const std::string& job_id, const Path& program,
                                                  const Origin& origin = {});

}  // namespace srtctl::job
