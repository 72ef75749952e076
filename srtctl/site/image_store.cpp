#include "srtctl/site/image_store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/expansion.hpp"
#include "srtctl/base/log.hpp"
#include "srtctl/base/random.hpp"
#include "srtctl/cluster/image_file.hpp"
#include "srtctl/cluster/image_name.hpp"
#include "srtctl/launch/compute_program.hpp"
#include "srtctl/launch/slurm_environment.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::site {
namespace {

/// The pauses before the second and the third try of an import.
constexpr Seconds kImportPauses[] = {Seconds(2), Seconds(30)};

/// Each import gets its own enroot folders, because imports that share a layer cache corrupt one another.
constexpr std::string_view kImportScript = R"(
scratch=$(mktemp -d) || exit
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
mkdir "$scratch"/{cache,data,runtime,temp}
ENROOT_CACHE_PATH=$scratch/cache ENROOT_DATA_PATH=$scratch/data ENROOT_RUNTIME_PATH=$scratch/runtime \
  ENROOT_TEMP_PATH=$scratch/temp enroot import "$@"
)";

/// Apptainer would otherwise keep a second copy of the image in the home folder, which often has a small quota.
constexpr std::string_view kPullScript = R"(exec apptainer pull --disable-cache "$@")";

/// What enroot and Apptainer say when the registry has answered that there is no such image for this user.
const Literals kRefusals = {"error code: 401", "error code: 404", "manifest unknown",
                            "name unknown",    "unauthorized",    "access to the resource is denied"};

Path with_suffix(const Path& file, std::string_view suffix) { return file.native() + std::string(suffix); }

std::string why_import_failed(const std::string& importer, const process::Output& output) {
  if (output.exit.ok()) return "the imported file is not a complete image";
  const auto said = split_lines(trim(output.err));
  if (said.empty()) return importer + " " + output.exit.describe();
  const auto first_error = std::ranges::find_if(
      said, [](std::string_view line) { return contains(to_lower(line), "error") || contains(line, "FATAL"); });
  return printable(first_error == said.end() ? said.back() : *first_error);
}

Result<Descriptor> lock_image(const Path& file, Seconds patience) {
  const Path path = with_suffix(file, ".lock");
  Descriptor lock = TRY(open_file(path, O_RDWR | O_CREAT));
  ::fchmod(lock.get(), 0666);  // Other users import here too.
  const Instant start = now();
  for (bool told = false; ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0; std::this_thread::sleep_for(Seconds(0.1))) {
    if (errno != EWOULDBLOCK) return fail_errno("lock", path.native());
    if (since(start) > patience) {
      return fail("another import of {} still runs after {}", file, format_duration(patience))
          .help("try again, or raise `image_cache.lock_timeout_seconds`");
    }
    if (!std::exchange(told, true)) log::info("waiting for another import of {}", file);
  }
  return lock;
}

Words on_a_compute_node(const plan::Plan& plan) {
  Words argv{"srun", "--nodes=1", "--ntasks=1", "--job-name=srtctl-import", "--time=90"};
  for (const auto& [name, value] : plan.sbatch.at(0)) {
    if (is_one_of(name, {"account", "partition", "qos", "reservation", "exclude"}))
      argv.push_back("--" + name + "=" + value);
  }
  return argv;
}

}  // namespace

std::string importer_of(plan::ContainerRuntime runtime) {
  return runtime == plan::ContainerRuntime::apptainer ? "apptainer" : "enroot";
}

ImageStore::ImageStore(cluster::ImageCache cache, plan::ContainerRuntime runtime, const TextMap& environment)
    : cache_(std::move(cache)), runtime_(runtime) {
  cache_.dir = expand_path(cache_.dir, environment);
}

Result<> ImageStore::provide_for(plan::Plan& plan) {
  for (plan::Step& step : plan.steps) {
    if (!cluster::is_registry_image(step.image)) continue;
    if (!provided_.contains(step.image)) provided_[step.image] = TRY(provide(step.image, plan));
    const std::string name = std::exchange(step.image, provided_.at(step.image));
    if (find_by(plan.required_paths, step.image, &plan::RequiredPath::path)) continue;
    plan.required_paths.push_back({step.image, "the image " + name, "the nodes must see `image_cache.dir`", true});
  }
  return {};
}

bool ImageStore::is_whole_image(const Path& file) const {
  return cluster::check_image_file(file, runtime_).has_value();
}

Words ImageStore::import_command(const std::string& image, const Path& file, const plan::Plan& plan) const {
  const std::string architecture = launch::compute_architecture(plan.site);
  const TextMap registry_names{{"x86_64", "amd64"}, {"aarch64", "arm64"}};
  Words argv{"bash", "-c", std::string(is_apptainer() ? kPullScript : kImportScript), "import", "--arch"};
  append(argv, is_apptainer()
                   ? Words{registry_names.get(architecture, architecture), file, cluster::apptainer_uri(image)}
                   : Words{architecture, "-o", file, cluster::enroot_uri(image)});
  return argv;
}

Result<Path> ImageStore::provide(const std::string& image, const plan::Plan& plan) const {
  const std::string architecture = launch::compute_architecture(plan.site);
  const Path stem = absolute_path(Path(plan.site.root) / cache_.dir) / cluster::cache_key(image, cache_.key_style);
  // Other tools look for the name without an architecture. The first architecture that is imported gets that name.
  const std::string extension = is_apptainer() ? ".sif" : ".sqsh";
  const Path plain = with_suffix(stem, extension);
  const auto file_to_use = [&] {
    const std::string owner = read_file(with_suffix(plain, ".arch")).value_or(architecture);
    return trim(owner) == architecture ? plain : with_suffix(stem, "." + architecture + extension);
  };
  if (cache_.import == "unchecked" || is_whole_image(file_to_use())) return file_to_use();
  if (cache_.import == "pre-staged") {
    return fail("{} is missing or damaged; it is the image {}", file_to_use(), image)
        .help(is_apptainer() ? fmt::format("stage it with `apptainer pull FILE {}`", cluster::apptainer_uri(image))
                             : fmt::format("stage it with `enroot import -o FILE {}`", cluster::enroot_uri(image)));
  }

  TRY(make_directories(plain.parent_path()));
  const Descriptor lock = TRY(lock_image(plain, Seconds(cache_.lock_timeout_seconds)));
  Path file = file_to_use();
  if (is_whole_image(file)) return file;
  if (file == plain) TRY(write_file(with_suffix(plain, ".arch"), architecture + "\n"));
  TRY(import(image, file, plan));
  return file;
}

Result<> ImageStore::import(const std::string& image, const Path& file, const plan::Plan& plan) const {
  const std::string importer = importer_of(runtime_);
  if (cache_.import != "compute" && !process::find_program(importer)) {
    return fail("{} is not in PATH, so {} cannot be imported here", importer, image)
        .help("set `image_cache.import: compute`");
  }
  const Path draft = with_suffix(file, ".tmp." + random_hex(8));
  Words argv = cache_.import == "compute" ? on_a_compute_node(plan) : Words{};
  append(argv, import_command(image, draft, plan));
  const auto remove_drafts = [&] {
    std::error_code ignored;
    for (const Path& entry : list_folder(file.parent_path())) {
      if (entry.native().starts_with(file.native() + ".tmp.")) std::filesystem::remove(entry, ignored);
    }
  };

  for (std::size_t tries = 0;; std::this_thread::sleep_for(kImportPauses[tries++])) {
    remove_drafts();
    log::info("importing {} to {}", image, file);
    const process::Output output = TRY(process::run({argv, launch::sbatch_environment(current_environment(), plan)}));
    if (output.exit.ok() && is_whole_image(draft)) break;
    remove_drafts();
    const std::string why = why_import_failed(importer, output);
    if (contains_any(to_lower(output.err), kRefusals)) {
      return fail("cannot import {}: {}", image, why)
          .help(is_apptainer() ? "check its name and tag; a private registry needs `apptainer registry login`"
                               : "check its name and tag; a 401 may also mean that ~/.config/enroot/.credentials lacks "
                                 "the registry");
    }
    if (tries == std::size(kImportPauses)) return fail("cannot import {}: {}", image, why);
    log::warning("{}; trying again in {}", why, format_duration(kImportPauses[tries]));
  }
  if (::chmod(draft.c_str(), 0644) != 0 || ::rename(draft.c_str(), file.c_str()) != 0)
    return fail_errno("write", file.native());
  return {};
}

}  // namespace srtctl::site
