#include "srtctl/cli/command.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/job/finish.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_bundle_create(const Arguments& arguments) {
  if (arguments.has("--output") && !arguments.text("--output").ends_with(".tar.zst"))
    return fail("-o takes a .tar.zst file, not `{}`", arguments.text("--output")).as_usage();
  const record::JobDirectory directory{absolute_path(path_of_results(arguments.text("JOB")))};
  const plan::Plan plan = TRY(job::read_job_plan(directory));
  const bool has_ended =
      path_exists(directory.verdict()) || (path_exists(directory.events()) && !is_locked(directory.supervisor_lock()));
  std::optional<record::Verdict> verdict;
  if (has_ended) {
    // If the job's disk is still full, its existing files can be bundled to another disk.
    const auto recovered = job::recover(directory, "");
    if (!recovered && !arguments.has("--output")) return fail(recovered.error());
    if (recovered) verdict = *recovered;
  }
  const Path file = arguments.has("--output") ? absolute_path(arguments.text("--output")) : directory.bundle();
  const bundle::Manifest manifest = TRY(job::write_bundle(plan, directory, file));

  if (arguments.has("--json")) {
    print_json(Json::Object{{"bundle", file.native()},
                            {"members", manifest.members.size()},
                            {"never_arrived", to_json(manifest)["never_arrived"]},
                            {"verdict", verdict ? to_json(*verdict) : Json()}});
    return kSuccess;
  }
  print(verdict ? describe(*verdict) : "The job has no verdict yet; this is what it has written so far.\n");
  print(fmt::format("bundle: {} ({})\n", file, count_of(std::ssize(manifest.members), "file")));
  return kSuccess;
}

const Registration kBundleCreateCommand{
    {.name = "bundle create",
     .group = Group::results,
     .summary = "Bundle a job in any state, and recover one that was killed",
     .details = "A job normally writes its own bundle. Use this command if the job was killed or its disk was full. It "
                "first recovers every finished point, closes the power package and writes the verdict.",
     .examples = {"srtctl bundle create outputs/1234"},
     .options = {{.names = "JOB", .help = "The job's directory", .required = true},
                 {.names = "-o,--output",
                  .value = "FILE",
                  .help = "Write this .tar.zst file, not one in the job's directory"},
                 kJsonOption},
     .run = run_bundle_create}};

}  // namespace
}  // namespace srtctl::cli
