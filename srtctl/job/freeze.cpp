#include "srtctl/job/freeze.hpp"

#include <unistd.h>

#include "srtctl/base/json_record.hpp"
#include "srtctl/base/random.hpp"
#include "srtctl/base/version.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/plan/references.hpp"

namespace srtctl::job {
namespace {

Path origin_file(const record::JobDirectory& job) { return job.runtime() / "origin.json"; }

Result<> fill_job_directory(const record::JobDirectory& draft, const Frozen& job, const std::string& job_id,
                            const Path& program, const Origin& origin) {
  TRY(make_directories(draft.logs()));
  TRY(make_directories(draft.program().parent_path()));
  if (::link(program.c_str(), draft.program().c_str()) != 0) TRY(copy_program(program, draft.program()));
  TRY(create_file(draft.job_log(job_id), ""));
  TRY(create_file(origin_file(draft), dump_json(record_to_json(origin))));
  const SecretMask mask = mask_of(job);
  TRY(create_file(draft.metadata(job_id), dump_json(job_metadata(job, job_id), {.indent = 2}) + "\n"));
  const TextMap recipes = recipe_files(job, mask);
  for (const auto& [name, text] : recipes) TRY(create_file(draft.root / name, text));
  if (recipes.get("config.yaml") != job.source_yaml) TRY(create_file(draft.unmasked_config(), job.source_yaml, 0600));

  const auto text_of = [&](const plan::Plan& plan) {
    return plan::resolve_text(dump_json(to_json(plan), {.compact = true}), job_id) + "\n";
  };
  const std::string plan_text = text_of(job.plan);
  // Without secrets, `plan.json` and the plan that the job runs from are links to one file. That file is read-only, so
  // that editing `plan.json` cannot change the job.
  TRY(create_file(draft.plan(), mask.is_empty() ? plan_text : text_of(mask.apply(job.plan)), 0444));
  if (!mask.is_empty() || ::link(draft.plan().c_str(), draft.frozen_plan().c_str()) != 0)
    TRY(create_file(draft.frozen_plan(), plan_text, 0600));
  return create_file(draft.batch_script(), mask.apply(launch::batch_script(job.plan)));
}

}  // namespace

Json to_json(const Frozen& job) {
  return Json::Object{{"plan", to_json(job.plan)},      {"recipe_path", job.recipe_path},
                      {"source_yaml", job.source_yaml}, {"resolved_yaml", job.resolved_yaml},
                      {"suffix", job.suffix},           {"tags", job.tags},
                      {"overrides", job.overrides}};
}

Result<Frozen> frozen_from_json(const Json& json) {
  Frozen job{TRY(plan::plan_from_json(json["plan"])), json["recipe_path"].text(), json["source_yaml"].text(),
             json["resolved_yaml"].text(), json["suffix"].text()};
  job.tags = TRY(record_from_json<Words>(json["tags"]));
  job.overrides = TRY(record_from_json<Words>(json["overrides"]));
  return job;
}

std::string slurm_name(const plan::Plan& plan) { return plan.sbatch.at(0).get("job-name", plan.name); }

Json job_metadata(const Frozen& job, const std::string& job_id) {
  Json::Object metadata{{"version", "2.0"},
                        {"orchestrator", true},
                        {"job_id", job_id},
                        {"job_name", slurm_name(job.plan)},
                        {"generated_at", format_utc(unix_now(), "%Y-%m-%d %H:%M:%S")}};
  metadata.update(SecretMask(job.plan).apply_to_json(job.plan.metadata).members());
  if (!job.tags.empty()) metadata["tags"] = job.tags;
  metadata["simulated"] = job.plan.simulated;
  metadata["srtctl"] = Json::Object{{"version", version()}, {"commit", build_commit()}};
  return metadata;
}

SecretMask mask_of(const Frozen& job) {
  SecretMask mask(job.plan);
  mask.learn_from_recipe(job.source_yaml);
  if (!job.suffix.empty()) mask.learn_from_recipe(job.resolved_yaml);
  for (const auto& [member, recipe] : job.member_yamls) mask.learn_from_recipe(recipe);
  return mask;
}

TextMap recipe_files(const Frozen& job, const SecretMask& mask) {
  TextMap files{{"config.yaml", mask.apply_to_recipe(job.source_yaml)}};
  if (!job.suffix.empty())
    files["config_" + replace_all(job.suffix, "/", "_") + ".yaml"] = mask.apply_to_recipe(job.resolved_yaml);
  for (const auto& [member, recipe] : job.member_yamls)
    files["config_" + member + ".yaml"] = mask.apply_to_recipe(recipe);
  return files;
}

std::string attempt_of(const Path& script) {
  return script.empty() ? "" : script.parent_path().parent_path().filename() / script.stem();
}

Origin read_origin(const record::JobDirectory& job) {
  return read_json_file(origin_file(job)).and_then(record_from_json<Origin>).value_or(Origin{});
}

Result<> copy_program(const Path& program, const Path& target) {
  TRY(make_directories(target.parent_path()));
  return write_file(target, TRY(read_file(program)), 0777);
}

record::JobDirectory directory_of(const plan::Plan& plan, std::string_view job_id) {
  return {plan::resolve_text(plan.job_directory, job_id)};
}

Result<record::JobDirectory> create_job_directory(const Frozen& job, const std::string& job_id, const Path& program,
                                                  const Origin& origin) {
  record::JobDirectory directory = directory_of(job.plan, job_id);
  const record::JobDirectory draft{directory.root.parent_path() / (".job-" + random_hex(12))};
  Result<> made = fill_job_directory(draft, job, job_id, program, origin);
  // rename() replaces a folder only if it is empty, so an existing job is never lost.
  if (made && ::rename(draft.root.c_str(), directory.root.c_str()) == 0) return directory;
  const Error error = made ? fail_errno("create", directory.root.native()).error : made.error();
  std::ignore = remove_tree(draft.root);
  if (!path_exists(directory.root)) return fail(error);
  return fail("{} already exists, and a job directory is never overwritten", directory.root)
      .help("Slurm's job ids may have started again; move the old directories away, or choose another folder with -o");
}

}  // namespace srtctl::job
