#include "srtctl/sweep/export.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/inferencex/workflow.hpp"
#include "srtctl/job/finish.hpp"

namespace srtctl::sweep {
namespace {

/// Lists what an export has put into a folder. That folder is often a project's top folder, so it holds other files
/// too.
struct Receipt {
  Words names;
  Words jobs;  // The job directories that the files were copied from.
};
BOOST_DESCRIBE_STRUCT(Receipt, (), (names, jobs))

constexpr const char* kReceiptName = ".srtctl-export";

Result<std::vector<JobView>> jobs_to_export(const Target& target) {
  if (const auto* directory = std::get_if<record::JobDirectory>(&target)) return std::vector{TRY(look_at(*directory))};
  return TRY(look_at(std::get<Folder>(target))).current_jobs();
}

/// Makes labels for a job whose plan has none. That job was compiled outside a workflow, or by an earlier release.
std::optional<plan::Labels> labels_from_variables(const record::JobDirectory& job, const plan::Plan& plan) {
  const std::optional<Folder> sweep = sweep_of(job);
  TextMap variables = sweep ? sweep->environment() : current_environment();
  variables.update(plan.environment);
  return inferencex::read_workflow(variables).labels;
}

Result<inferencex::Remarks> export_whole(const plan::Plan& plan, const record::JobDirectory& job,
                                         const record::Verdict& verdict, const Path& folder) {
  return inferencex::export_job(plan, job, verdict, labels_from_variables(job, plan), job::SecretMask(plan, job),
                                folder);
}

/// Gives `folder` the files that the member would have exported from a job of its own.
Result<inferencex::Remarks> export_member(const plan::Plan& shared, const JobView& job, const Path& folder) {
  const plan::Plan part = plan::part_for(shared, *job.member);
  record::Verdict verdict = TRY(record::read_verdict(job.directory.verdict()));
  verdict.status = job.verdict->status;
  const Path staging = folder.native() + ".members";
  inferencex::Remarks remarks = TRY(export_whole(part, job.directory, verdict, staging));
  // If a benchmark and its eval have a file of the same name, the benchmark's file is kept.
  for (auto benchmark = part.benchmarks.rbegin(); benchmark != part.benchmarks.rend(); ++benchmark) {
    const std::string name = plan::own_name(job.member->id, benchmark->name).value();
    const bool had_a_folder = !is_one_of(name, {record::kSoleBenchmark, plan::kPostEval});
    TRY(copy_tree(staging / benchmark->name, had_a_folder ? folder / name : folder));
  }
  TRY(remove_tree(staging));
  return remarks;
}

Result<inferencex::Remarks> write_draft(const std::vector<JobView>& jobs, const Path& draft) {
  inferencex::Remarks all;
  for (const JobView& job : jobs) {
    if (!job.verdict || job.verdict->started_at == 0) continue;
    const plan::Plan plan = TRY(job::read_job_plan(job.directory));
    const std::string name = job.member ? job.id + "." + job.member->id : job.id;
    const Path folder = jobs.size() == 1 && !job.member ? draft : draft / name;
    const inferencex::Remarks own =
        TRY(job.member ? export_member(plan, job, folder) : export_whole(plan, job.directory, *job.verdict, folder));
    for (const std::string& text : own.problems) all.problems.push_back(fmt::format("job {}: {}", job.id, text));
    for (const std::string& text : own.warnings) all.warnings.push_back(fmt::format("job {}: {}", job.id, text));
  }
  return all;
}

/// Takes the earlier export out of `folder` and moves the draft's files in.
Result<> publish(const Path& draft, const std::vector<JobView>& jobs, const Path& folder) {
  const Receipt earlier = read_json_file(folder / kReceiptName).and_then(record_from_json<Receipt>).value_or(Receipt{});
  const auto outdated =
      filtered(list_folder(folder), [&](const Path& entry) { return has(earlier.names, entry.filename().native()); });
  for (const std::string& job : earlier.jobs) {
    if (outdated.empty() || is_folder(job)) continue;
    return fail("{} holds the export of {}, which no longer exists, so that export may be the last copy", folder, job)
        .help("move its files away, or export into another folder with `srtctl wait --export`");
  }
  Receipt receipt;
  for (const JobView& job : jobs) receipt.jobs.push_back(absolute_path(job.directory.root));
  for (const Path& entry : list_folder(draft)) {
    const Path target = folder / receipt.names.emplace_back(entry.filename());
    if (!path_exists(target) || has(outdated, target)) continue;
    return fail("{} exists, and is not part of an earlier export by srtctl", target)
        .help("move it away, or export into another folder with `srtctl wait --export`");
  }
  for (const Path& entry : outdated) TRY(remove_tree(entry));
  TRY(write_json_file(folder / kReceiptName, record_to_json(receipt)));
  for (const std::string& name : receipt.names) {
    if (std::rename((draft / name).c_str(), (folder / name).c_str()) != 0)
      return fail_errno("write", (folder / name).native());
  }
  return {};
}

}  // namespace

Result<inferencex::Remarks> export_for_inferencex(const Target& target, const Path& folder) {
  const std::vector<JobView> jobs = TRY(jobs_to_export(target));
  const Path draft = folder / (std::string(kReceiptName) + ".draft");
  TRY(remove_tree(draft));
  TRY(make_directories(draft));
  auto remarks = write_draft(jobs, draft);
  const Result<> published = remarks ? publish(draft, jobs, folder) : Result<>();
  TRY(remove_tree(draft));
  TRY(Result<>(published));
  return remarks;
}

}  // namespace srtctl::sweep
