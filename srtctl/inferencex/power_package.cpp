#include "srtctl/inferencex/power_package.hpp"

#include "srtctl/power/closing.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::inferencex {
namespace {

/// Cutting writes a new manifest. For a package that was tampered with, that would hide that the old manifest does not
/// fit its files.
bool may_be_cut(const power::PackageAudit& source) {
  return source.manifest["producer_implementation"].text() == "srtctl" &&
         source.stored_verdict() == source.recomputed_verdict() && has_its_own_samples(source);
}

Result<> copy_whole(const power::PackageAudit& source, const power::Package& target) {
  for (const auto& [key, window] : source.evidence->scan.windows) {
    const Path result = source.package.logs / window.result_path;
    if (path_exists(result)) TRY(copy_tree(result, target.logs / window.result_path));
  }
  return {};
}

Result<> keep_only(const power::PackageAudit& source, const std::vector<results::Point>& points,
                   const power::Package& target) {
  TRY(remove_tree(target.windows()));
  std::vector<power::WindowKey> kept;
  for (const auto& [key, marked] : source.evidence->scan.windows) {
    const auto point = std::ranges::find(points, key.point(), &results::Point::id);
    if (point == points.end() || !point->gpu_watts) continue;
    const record::Window window = TRY(record::read_window(source.package.root / marked.file));
    TRY(record::write_window(target.windows(), window));
    TRY(copy_tree(source.package.logs / marked.result_path, target.logs / window.result_path));
    kept.push_back({key.benchmark_type, key.concurrency});
  }
  // InferenceX's validator would accept readings that srtctl has found implausible.
  if (std::ranges::none_of(points, [](const results::Point& point) { return point.cpu_watts.has_value(); }))
    TRY(remove_tree(target.cpu_samples().parent_path()));
  TRY(power::close_cut_package(target, source.manifest, kept));
  return {};
}

}  // namespace

Result<> cut_package(const power::PackageAudit& source, const std::vector<results::Point>& points,
                     const power::Package& target) {
  if (!source.evidence) return fail("{}", source.unreadable->text);
  TRY(copy_tree(source.package.root, target.root));
  TRY(may_be_cut(source) ? keep_only(source, points, target) : copy_whole(source, target));
  if (source.simulated()) {
    // InferenceX's validator ignores our `simulated` key, but it obeys this key.
    Json manifest = TRY(read_json_file(target.manifest()));
    manifest.set("publication_valid", false);
    TRY(write_json_file(target.manifest(), manifest));
  }
  TRY(write_file(target.root / "power-producer-sha.txt", source.manifest["producer_git_commit"].text() + "\n"));
  const std::string& digest = source.manifest["dcgm_exporter"]["container_image_sha256"].text();
  return digest.empty() ? Result<>() : write_file(target.root / "exporter-image.sha256", digest + "\n");
}

}  // namespace srtctl::inferencex
