#include "srtctl/job/provenance.hpp"

#include <sys/stat.h>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/sha256.hpp"
#include "srtctl/base/version.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/yaml/parse.hpp"
#include "srtctl/yaml/write.hpp"

namespace srtctl::job {
namespace {

constexpr int kLockFormat = 2;

/// The file that caches an image's digest for all jobs of one output folder. Empty if the image is not a file.
Path digest_file(const record::JobDirectory& job, const std::string& image) {
  struct stat status{};
  if (!image.starts_with('/') || ::stat(image.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  const std::string key =
      fmt::format("{} {} {}.{}", image, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  return job.root.parent_path() / ".image-digests" / sha256(key);
}

void digest_image(const std::string& image, const Path& file, const std::stop_token& stop) {
  Sha256 hash;
  const Result<> read = read_in_pieces(image, [&](std::string_view piece) -> Result<> {
    if (stop.stop_requested()) return fail("the digest was abandoned");
    hash.add(piece);
    return {};
  });
  if (read && make_directories(file.parent_path())) std::ignore = write_file(file, hash.finish());
}

Json image_digest(const record::JobDirectory& job, const std::string& image) {
  if (const std::size_t at = image.find("@sha256:"); at != std::string::npos) return image.substr(at + 1);
  const auto digest = read_file(digest_file(job, image));
  return digest ? Json("sha256:" + *digest) : Json();
}

std::string package_key(std::string_view name) {
  std::string key = replace_all(replace_all(to_lower(name), "-", "_"), ".", "_");
  return key == "dynamo" ? "ai_dynamo" : key;
}

/// The recipe that the job runs. That is the variant's own file, if there is one.
Path running_recipe(const record::JobDirectory& job) {
  for (const Path& file : list_folder(job.root)) {
    if (file.filename().native().starts_with("config_")) return file;
  }
  return job.config();
}

}  // namespace

Provenance::Provenance(const plan::Plan& plan, record::JobDirectory job) : plan_(plan), job_(std::move(job)) {
  for (const plan::Step& step : plan.steps) {
    if (!step.image.empty()) add_once(images_, step.image);
  }
  if (images_.empty()) return;
  digester_ = std::jthread([images = images_, directory = job_](const std::stop_token& stop) {
    for (const std::string& image : images) {
      const Path file = digest_file(directory, image);
      if (!file.empty() && !path_exists(file)) digest_image(image, file, stop);
    }
  });
}

void Provenance::stop_reading() { digester_.request_stop(); }

Json Provenance::packages() const {
  Json by_role = Json::Object{};
  for (const plan::Step& step : plan_.steps) {
    if (!launch::lists_packages(step)) continue;
    const auto text = read_file(job_.logs() / launch::package_list_name(step));
    if (!text) continue;
    Json::Object versions;
    for (const std::string_view line : split_lines(*text)) {
      if (const auto parts = split(line, '-'); parts.size() == 2) versions.set_default(package_key(parts[0]), parts[1]);
    }
    by_role.set(step.role, versions);
  }
  return by_role;
}

Json Provenance::verification() const {
  Json checks = Json::Array{};
  const Json by_role = packages();
  for (const auto& [role, versions] : by_role.members()) {
    for (const auto& [name, expected] : plan_.identity["frameworks"].members()) {
      const Json& found = versions[package_key(name)];
      const char* status = found == expected ? "match" : "mismatch";
      checks.push_back(Json::Object{{"role", role},
                                    {"package", name},
                                    {"expected", expected},
                                    {"found", found},
                                    {"status", found.is_null() ? "not found" : status}});
    }
  }
  return checks;
}

Words Provenance::mismatches() const {
  Words found;
  const Json checks = verification();
  for (const Json& check : checks.items()) {
    if (check["status"].text() != "mismatch") continue;
    found.push_back(fmt::format("the {} workers have {} {}, but the recipe's identity says {}", check["role"].text(),
                                check["package"].text(), check["found"].text(), check["expected"].text()));
  }
  return found;
}

Result<> Provenance::write_lockfile(const NodeWatch::Nodes& nodes, const record::Verdict* verdict) const {
  const Json images = mapped(images_, [&](const std::string& image) {
    return Json::Object{{"image", image}, {"digest", image_digest(job_, image)}};
  });
  Json hosts = Json::Array{};
  for (const auto& [name, node] : nodes) {
    if (!node.report) continue;
    Json host = Json::Object{{"name", name},
                             {"architecture", node.report->architecture},
                             {"kernel", node.report->kernel},
                             {"cpus", node.report->cpus}};
    if (const auto& gpus = node.report->gpus; !gpus.empty()) {
      host.edit_members().update({{"gpu", gpus[0].name}, {"gpus", gpus.size()}, {"driver", gpus[0].driver_version}});
    }
    hosts.push_back(std::move(host));
  }
  Json lock = Json::Object{{"version", kLockFormat},
                           {"generated_at", format_utc(unix_now())},
                           {"simulated", plan_.simulated},
                           {"srtctl", Json::Object{{"version", version()}, {"commit", build_commit()}}},
                           {"slurm", Json::Object{{"job_id", plan_.job_id},
                                                  {"cluster", plan_.site.name},
                                                  {"account", environment_variable("SLURM_JOB_ACCOUNT")},
                                                  {"partition", environment_variable("SLURM_JOB_PARTITION")}}},
                           {"images", images},
                           {"nodes", hosts},
                           {"packages", packages()},
                           {"verification", verification()}};
  if (verdict)
    lock.edit_members().update({{"status", name_of(verdict->status)}, {"results", to_json(*verdict)["points"]}});

  Diagnostics ignored;
  auto recipe = yaml::parse_file(running_recipe(job_), ignored);
  if (!recipe) return fail("cannot read {}", running_recipe(job_));
  recipe->root.set("lock", yaml::from_json(lock));
  return write_file(job_.lockfile(), yaml::write(recipe->root));
}

}  // namespace srtctl::job
