#include "srtctl/cluster/image_name.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::cluster {
namespace {

constexpr std::string_view kDockerScheme = "docker://";

std::string without_scheme(std::string_view image) {
  return std::string(image.starts_with(kDockerScheme) ? image.substr(kDockerScheme.size()) : image);
}

/// Turns `NAME:TAG@sha256:...` into `NAME@sha256:...`. Neither enroot nor Apptainer takes both a tag and a digest.
std::string without_tag_before_digest(std::string name) {
  const std::size_t digest = name.find("@sha256:");
  if (digest == std::string::npos) return name;
  const std::size_t tag = name.find(':', name.find_last_of("/#", digest) + 1);
  if (tag < digest) name.erase(tag, digest - tag);
  return name;
}

}  // namespace

bool is_registry_image(std::string_view image) { return !image.empty() && image[0] != '/' && image[0] != '.'; }

std::string pyxis_name(std::string name) {
  // By Docker's rule, the first part of the name is a registry if it looks like a host name.
  const std::size_t slash = name.find('/');
  const std::string first = name.substr(0, slash);
  if (!contains(name, "#") && slash != std::string::npos && is_registry_image(name) &&
      (first.find_first_of(".:") != std::string::npos || first == "localhost")) {
    name[slash] = '#';
  }
  return name;
}

std::string enroot_uri(std::string_view image) {
  std::string name = pyxis_name(replace_all(without_tag_before_digest(without_scheme(image)), "@sha256:", ":sha256:"));
  // Drop `docker.io`. Docker Hub's registry does not answer at that host name, and enroot uses Docker Hub by default.
  if (name.starts_with("docker.io#")) name.erase(0, name.find('#') + 1);
  return std::string(kDockerScheme) + name;
}

std::string apptainer_uri(std::string_view image) {
  std::string name = without_scheme(image);
  if (contains(name, "://")) return name;  // Apptainer has further schemes, such as oras://.
  return std::string(kDockerScheme) + replace_all(without_tag_before_digest(name), "#", "/");
}

std::string cache_key(std::string_view image, std::string_view style) {
  std::string key = without_scheme(image);
  if (style == "plus-strip-nvcr" && starts_with_any(key, {"nvcr.io/", "nvcr.io#"}))
    key.erase(0, key.find_first_of("/#") + 1);
  std::ranges::replace_if(key, [](char c) { return contains("/:@#", {&c, 1}); }, style == "underscore" ? '_' : '+');
  return key;
}

}  // namespace srtctl::cluster
