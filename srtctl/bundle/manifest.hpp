#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::bundle {

constexpr int kBundleFormat = 1;
constexpr std::string_view kManifestName = "bundle-manifest.json";

struct Member {
  std::string path;
  std::int64_t size = 0;
  std::string sha256;
};
BOOST_DESCRIBE_STRUCT(Member, (), (path, size, sha256))

/// A file that a host was to deliver.
struct HostFile {
  std::string host;
  std::string path;
};
BOOST_DESCRIBE_STRUCT(HostFile, (), (host, path))

struct LeftOut {
  std::string path;
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(LeftOut, (), (path, reason))

/// The last member of a bundle, which lists all the other members.
struct Manifest {
  int format = kBundleFormat;
  std::string job_id;
  bool simulated = false;
  std::string created_by;
  Words hosts;
  std::vector<Member> members;
  std::vector<HostFile> never_arrived;
  std::vector<LeftOut> left_out;
};
BOOST_DESCRIBE_STRUCT(Manifest, (), (format, job_id, simulated, created_by, hosts, members, never_arrived, left_out))

Json to_json(const Manifest& manifest);
Result<Manifest> parse_manifest(std::string_view text);

/// Converts a member's name to a form that the manifest's JSON can hold.
std::string manifest_path(std::string_view name);

}  // namespace srtctl::bundle
