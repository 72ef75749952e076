#pragma once

#include <map>

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::site {

/// The cluster's folder of squashfs images. Each is imported once, before any GPU is held, and appears whole or not at
/// all.
class ImageStore {
 public:
  ImageStore(cluster::ImageCache cache, const TextMap& environment);

  /// Makes each step of `plan` that names a registry's image use its file, which is imported if need be.
  Result<> provide_for(plan::Plan& plan);

 private:
  Result<Path> provide(const std::string& image, const plan::Plan& plan) const;
  Result<> import(const std::string& image, const Path& file, const plan::Plan& plan) const;

  cluster::ImageCache cache_;
  std::map<std::string, Path> provided_;
};

}  // namespace srtctl::site
