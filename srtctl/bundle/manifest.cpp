#include "srtctl/bundle/manifest.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::bundle {

Json to_json(const Manifest& manifest) { return record_to_json(manifest); }

Result<Manifest> parse_manifest(std::string_view text) {
  const Json json = TRY(parse_json(text));
  if (json["format"] != Json(kBundleFormat)) {
    return fail("it is not of format {}", kBundleFormat).help("a newer srtctl may have written it");
  }
  return record_from_json<Manifest>(json);
}

std::string manifest_path(std::string_view name) {
  std::string path;
  while (!name.empty()) {
    const std::size_t length = utf8_sequence_length(name);
    path += length > 0 ? std::string(name.substr(0, length))
                       : fmt::format("\\x{:02x}", static_cast<unsigned char>(name[0]));
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return path;
}

}  // namespace srtctl::bundle
