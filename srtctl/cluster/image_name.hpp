#pragma once

#include <string>
#include <string_view>

namespace srtctl::cluster {

// The default images of the exporters. A container alias with the exporter's name overrides them.
constexpr const char* kDcgmExporterImage = "nvcr.io#nvidia/k8s/dcgm-exporter:4.6.0-4.8.3-distroless";
constexpr const char* kNodeExporterImage = "quay.io#prometheus/node-exporter:v1.8.2";

/// Whether pyxis takes `image` for a name in a registry, and not for a file.
bool is_registry_image(std::string_view image);

/// Spells an image's name as pyxis wants it: `REGISTRY#PATH`.
std::string pyxis_name(std::string name);

/// The URI by which enroot imports it: `docker://nvcr.io#nvidia/pytorch:25.06`. A digest takes the tag's place.
std::string enroot_uri(std::string_view image);

/// The URI by which Apptainer pulls it: `docker://nvcr.io/nvidia/pytorch:25.06`.
std::string apptainer_uri(std::string_view image);

/// The name of the image's file in an image cache, without the extension. `style` is the cluster file's `key_style`.
std::string cache_key(std::string_view image, std::string_view style);

}  // namespace srtctl::cluster
