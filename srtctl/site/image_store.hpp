#pragma once

#include <map>

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::site {

/// The program that imports images for `runtime`.
std::string importer_of(plan::ContainerRuntime runtime);

/// The cluster's folder of images: squashfs files for pyxis, and SIF files for Apptainer. Each is imported once, before
/// any GPU is held, and appears whole or not at all.
class ImageStore {
 public:
  ImageStore(cluster::ImageCache cache, plan::ContainerRuntime runtime, const TextMap& environment);

  /// Changes each step of `plan` that names a registry image, so that the step uses the image's file. Imports the image
  /// if its file is missing.
  Result<> provide_for(plan::Plan& plan);

 private:
  bool is_apptainer() const { return runtime_ == plan::ContainerRuntime::apptainer; }
  bool is_whole_image(const Path& file) const;
  Words import_command(const std::string& image, const Path& file, const plan::Plan& plan) const;
  Result<Path> provide(const std::string& image, const plan::Plan& plan) const;
  Result<> import(const std::string& image, const Path& file, const plan::Plan& plan) const;

  cluster::ImageCache cache_;
  plan::ContainerRuntime runtime_;
  std::map<std::string, Path> provided_;
};

}  // namespace srtctl::site
