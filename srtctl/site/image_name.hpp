#pragma once

#include <string>
#include <string_view>

namespace srtctl::site {

/// Whether pyxis takes `image` for a name in a registry, and not for a file.
bool is_registry_image(std::string_view image);

/// The URI by which enroot imports it: `docker://nvcr.io#nvidia/pytorch:25.06`. A digest takes the tag's place.
std::string enroot_uri(std::string_view image);

/// Its file's name in a cache, without `.sqsh`. `style` is the cluster file's `key_style`.
std::string cache_key(std::string_view image, std::string_view style);

}  // namespace srtctl::site
