#include "srtctl/sweep/export.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/tree_copy.hpp"
#include "srtctl/inferencex/workflow.hpp"
#include "srtctl/job/finish.hpp"
#include "srtctl/sweep/environment.hpp"

namespace srtctl::sweep {
namespace {

/// What an export has put into a folder. The folder is often a project's root, so it holds other files too.
struct Receipt {
  Words names;
  Words jobs;  // The directories that they were copied from.
};
BOOST_DESCRIBE_STRUCT(Receipt, (), (names, jobs))

constexpr const char* kReceiptName = ".srtctl-export";

Result<std::vector<JobView>> jobs_to_export(const Target& target) {
  if (const auto* directory = std::get_if<record::JobDirectory>(&target)) return std::vector{TRY(look_at(*directory))};
  std::vector<JobView> jobs;
  const Progress progress = TRY(look_at(std::get<Folder>(target)));
  for (std::size_t index = 0; index < progress.items.size(); ++index) {
    if (!progress.state.items[index].superseded)
      std::ranges::copy(progress.items[index].jobs, std::back_inserter(jobs));
  }
  return jobs;
}

/// For a job that was compiled outside a workflow, or before plans held labels.
std::optional<plan::Labels> labels_from_variables(const record::JobDirectory& job, const plan::Plan& plan) {
  const std::optional<Folder> sweep = sweep_of(job);
  TextMap variables = sweep ? submission_environment(*sweep) : current_environment();
  variables.update(plan.environment);
  return inferencex::read_workflow(variables).labels;
}

Result<inferencex::Remarks> write_draft(const std::vector<JobView>& jobs, const Path& draft) {
  inferencex::Remarks all;
  for (const JobView& job : jobs) {
    if (!job.verdict || job.verdict->started_at == 0) continue;
    const plan::Plan plan = TRY(job::read_job_plan(job.directory));
    const inferencex::Remarks own =
        TRY(inferencex::export_job(plan, job.directory, *job.verdict, labels_from_variables(job.directory, plan),
                                   job::SecretMask(plan, job.directory), jobs.size() == 1 ? draft : draft / job.id));
    for (const std::string& text : own.problems) all.problems.push_back(fmt::format("job {}: {}", job.id, text));
    for (const std::string& text : own.warnings) all.warnings.push_back(fmt::format("job {}: {}", job.id, text));
  }
  return all;
}

/// Takes the earlier export out of `folder` and moves the draft's files in.
Result<> publish(const Path& draft, const std::vector<JobView>& jobs, const Path& folder) {
  const Receipt earlier = read_json_file(folder / kReceiptName).and_then(record_from_json<Receipt>).value_or(Receipt{});
  std::vector<Path> outdated = list_folder(folder);
  std::erase_if(outdated, [&](const Path& entry) { return !has(earlier.names, entry.filename().native()); });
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
    return fail("{} exists, and is not from an earlier export that srtctl knows of", target)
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
