#include "srtctl/base/environment.hpp"
#include "srtctl/bundle/read.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/inferencex/power_artifact.hpp"
#include "srtctl/inferencex/workflow.hpp"
#include "srtctl/power/audit/job_audit.hpp"
#include "srtctl/power/audit/outputs.hpp"
#include "srtctl/results/layout.hpp"

namespace srtctl::cli {
namespace {

std::string audit_setting(const Arguments& arguments, const char* flag, const char* variable,
                          const char* fallback = "") {
  if (arguments.has(flag)) return arguments.text(flag);
  const std::string value = environment_variable(variable);
  return value.empty() ? fallback : value;
}

power::Demands audit_demands(const Arguments& arguments) {
  return {.producer_commit = audit_setting(arguments, "--expected-producer-sha", "POWER_PRODUCER_SHA"),
          .cpu_source = arguments.text("--expected-cpu-source"),
          .gap_policy = *enum_named<power::GapPolicy>(arguments.text("--gap-policy"))};
}

Result<int> audit_one_result(const Arguments& arguments) {
  for (const char* flag : {"--bench-result", "--agg-result", "--prefill-gpus", "--decode-gpus"}) {
    if (!arguments.has(flag)) return fail("`power audit` needs a job, or else {}", flag).as_usage();
  }
  if (arguments.has("--artifact-dir")) return fail("--artifact-dir needs a job").as_usage();
  const auto gpus = [&](const char* flag) { return arguments.integer(flag).value_or(0); };
  const power::Claim claim{arguments.text("--bench-result"),
                           power::topology_of(gpus("--prefill-gpus"), gpus("--decode-gpus"), gpus("--aggregate-gpus")),
                           audit_demands(arguments)};
  results::ResultFiles read;
  const power::Package files =
      results::package_at(audit_setting(arguments, "--power-dir", "POWER_ARTIFACT_DIR", "LOGS/power"),
                          audit_setting(arguments, "--logs-root", "POWER_RESULT_ROOT", "LOGS"), read);
  const power::PackageAudit package = power::audit_package(files, claim.demands.gap_policy);
  power::PointAudit point = power::audit_point(package, power::read_cpu_leg(files), claim);
  power::patch_aggregate(arguments.text("--agg-result"), package, point);

  const Json sidecar = power::sidecar_of(package, claim, point);
  const auto written =
      power::write_sidecar(arguments.has("--validation-result") ? Path(arguments.text("--validation-result"))
                                                                : power::sidecar_path_for(claim.result),
                           sidecar);
  print_outcome(arguments, sidecar, power::describe(package, point));
  if (!written) print_error(written.error());

  const bool required = arguments.has("--require-power") ||
                        is_one_of(to_lower(environment_variable("REQUIRE_POWER")), {"1", "true", "yes"});
  const bool sound = written && point.valid() && (claim.demands.cpu_source.empty() || point.cpu_valid());
  return sound || !required ? kSuccess : kFailure;
}

Result<int> audit_whole_job(const Arguments& arguments) {
  TRY(arguments.refuse({"--bench-result", "--agg-result", "--prefill-gpus", "--decode-gpus", "--aggregate-gpus",
                        "--power-dir", "--logs-root", "--validation-result"},
                       "{} is for one result, and cannot go with a job"));
  const bundle::OpenedJob job =
      TRY(bundle::open_job(path_of_results(arguments.text("JOB")), [](std::string_view member) {
        return member.ends_with(".json") || member.ends_with(".csv") || contains(member, "/windows/");
      }));
  // A job that srt-slurm ran has no plan.
  const plan::Plan plan = plan::read_plan(job.directory.plan()).value_or(plan::Plan{});
  results::ResultFiles files;
  const power::Package package = results::package_of(plan, job.directory, files);
  if (!is_folder(job.directory.logs()))
    return fail("{} is not a job directory: it has no logs/", arguments.text("JOB"))
        .help("give the folder above logs/, or a bundle");
  if (!is_folder(package.root)) {
    return fail("{} has no power package", arguments.text("JOB"))
        .help("a job writes a power package if its recipe sets `telemetry.enabled`");
  }
  const power::Demands demands = audit_demands(arguments);
  const power::JobAudit audit = TRY(power::audit_job(package, demands));
  Json json = to_json(audit);
  std::string text = describe(audit);
  bool sound = audit.publishable;
  if (arguments.has("--artifact-dir")) {
    const plan::Labels labels = inferencex::read_workflow(current_environment()).labels.value_or(plan::Labels());
    const auto artifacts =
        TRY(inferencex::write_power_artifacts(plan, package, audit, labels, demands, arguments.text("--artifact-dir")));
    Words problems;
    for (const inferencex::PowerArtifact& artifact : artifacts) {
      text += fmt::format("Wrote {}\n", artifact.folder);
      append(problems, artifact.problems);
    }
    for (const std::string& problem : problems) text += "  " + printable(problem) + "\n";
    const Path path = artifacts.size() == 1 ? artifacts[0].folder : Path(arguments.text("--artifact-dir"));
    json.set("artifact", Json::Object{{"path", path.native()}, {"problems", problems}});
    sound = sound && problems.empty();
  }
  print_outcome(arguments, json, text);
  return sound ? kSuccess : kFailure;
}

const Registration kPowerAuditCommand{
    {.name = "power audit",
     .group = Group::results,
     .summary = "Check a power package, and work out watts and joules per token",
     .details =
         "With JOB, it judges every point of that job and changes no file. The exit status is then 1 if the package "
         "may not be published. Without JOB, it replaces InferenceX's validator. It then audits one result, adds the "
         "power figures to that result's aggregate, and writes a validation file. In that form, invalid power gives "
         "the exit status 1 only with --require-power.",
     .examples = {"srtctl power audit outputs/1234",
                  "srtctl power audit --bench-result r.json --agg-result agg_r.json --prefill-gpus 4 --decode-gpus 4"},
     .options = {{.names = "JOB", .help = "A job directory or a bundle"},
                 {.names = "--artifact-dir",
                  .value = "DIR",
                  .help = "With JOB, write InferenceX's folder power_audit_$RESULT_FILENAME into DIR"},
                 {.names = "--bench-result", .value = "FILE", .help = "The benchmark's result"},
                 {.names = "--agg-result", .value = "FILE", .help = "The aggregate that gets the power figures"},
                 integer_option("--prefill-gpus", "The GPUs that prefill workers must have had"),
                 integer_option("--decode-gpus", "The GPUs that decode workers must have had"),
                 integer_option("--aggregate-gpus", "The GPUs that aggregated workers must have had"),
                 {.names = "--power-dir",
                  .value = "DIR",
                  .help = "The power package. The default is $POWER_ARTIFACT_DIR, or else LOGS/power"},
                 {.names = "--logs-root",
                  .value = "DIR",
                  .help = "The job's logs. The default is $POWER_RESULT_ROOT, or else LOGS"},
                 {.names = "--expected-producer-sha",
                  .value = "COMMIT",
                  .help = "The commit that must have written the package. The default is $POWER_PRODUCER_SHA"},
                 {.names = "--validation-result",
                  .value = "FILE",
                  .help = "The validation file to write. The default is power_validation_NAME.json beside the result"},
                 {.names = "--require-power", .help = "Fail if power is not valid; also set by $REQUIRE_POWER"},
                 choice_option("--expected-cpu-source", "SOURCE", "Demand CPU power from this source", "acpi dcgm"),
                 choice_option(
                     "--gap-policy", "POLICY",
                     "`strict` allows no gap of over 3 s between samples. `budget` allows a few gaps of up to 10 s",
                     "strict budget", "strict"),
                 kJsonOption},
     .run = [](const Arguments& arguments) {
       return arguments.has("JOB") ? audit_whole_job(arguments) : audit_one_result(arguments);
     }}};

}  // namespace
}  // namespace srtctl::cli
