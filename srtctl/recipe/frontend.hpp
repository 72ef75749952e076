#pragma once

#include "srtctl/yaml/fields.hpp"

namespace srtctl::recipe {

struct Placement {
  std::string node = "head";

  void fields(yaml::Fields& table);
  bool is_dedicated() const { return node == "dedicated"; }
};

struct Frontend {
  std::string type = "dynamo";
  yaml::Node args;
  TextMap env;
  std::string container_image;
  Placement placement;
  bool numa_bind = false;

  bool enable_multiple_frontends = true;
  int num_additional_frontends = 9;
  std::string nginx_container = "nginx:1.27.4";
  bool nginx_session_affinity = false;
  std::string nginx_session_affinity_header = "X-Dynamo-Session-ID";
  std::string nginx_keepalive_timeout = "600s";
  std::optional<bool> nginx_raise_ulimit;

  yaml::Node ctx_router;
  yaml::Node gen_router;
  yaml::Node server_config_extra;
  yaml::Node worker_selection;
  yaml::Node epp_config;

  void fields(yaml::Fields& table);
  bool is_always_the_worker() const { return is_one_of(type, {"direct", "sglang", "vllm"}); }
};

struct DynamoSource {
  std::string pypi;
  std::string wheel;
  std::string rev;
  std::string git;
  std::string sha;
  Words patches;

  void fields(yaml::Fields& table);
};

struct Dynamo {
  bool install = true;
  DynamoSource source;
  bool top_of_tree = false;
  std::string request_plane = "tcp";
  std::string event_plane;

  bool sidecar = false;
  int sidecar_port = 50051;
  std::string sidecar_binary;
  int sidecar_startup_timeout = 3600;
  std::optional<int> sidecar_context_length;
  Words sidecar_args;

  void fields(yaml::Fields& table);
  bool names_a_source() const { return top_of_tree || !(source.pypi + source.wheel + source.rev).empty(); }
};

/// What is installed when a recipe names no source.
constexpr std::string_view kDefaultDynamoRelease = "0.8.0";

}  // namespace srtctl::recipe
