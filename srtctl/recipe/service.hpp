#pragma once

#include "srtctl/yaml/fields.hpp"

namespace srtctl::recipe {

struct ServicePlacement {
  std::string node;
  std::string per = "node";
  std::string pool;

  void fields(yaml::Fields& table);
};

struct TcpReadiness {
  int port = 0;

  void fields(yaml::Fields& table);
};

struct HttpReadiness {
  int port = 0;
  std::string path = "/health";
  int status = 200;

  void fields(yaml::Fields& table);
};

struct LogReadiness {
  std::string pattern;

  void fields(yaml::Fields& table);
};

struct Readiness {
  std::optional<int> port;
  std::optional<TcpReadiness> tcp;
  std::optional<HttpReadiness> http;
  std::optional<LogReadiness> log;
  double timeout_seconds = 120;

  void fields(yaml::Fields& table);
};

struct ServiceSource {
  std::string git;
  std::string rev;
  std::string path;
  std::string sha;

  void fields(yaml::Fields& table);
};

struct ServiceOptions {
  std::string type;  // The service's type, which decides which keys are allowed.
  std::optional<int> max_payload_mb;
  yaml::Node store_config;
  std::optional<int> port;
  std::optional<int> collect_interval_ms;
  int dashboard_port = 8265;
  std::optional<int> num_gpus;

  void fields(yaml::Fields& table);
};

struct Service {
  std::string name;
  std::string type = "generic";
  bool enabled = true;
  Words command;
  Words args;
  std::string container;
  TextMap env;
  std::string preamble;
  ServicePlacement placement;
  std::optional<int> nodes;
  std::string start;
  std::optional<Readiness> readiness;
  std::optional<bool> critical;
  bool terminal = false;
  bool inherit_discovery_env = true;
  std::string external;
  ServiceOptions options;
  std::optional<ServiceSource> source;
  Words build_command;
  int build_timeout_seconds = 1800;
  std::optional<int> cpus_per_task;
  std::string cpu_bind;
  TextMap srun_options;

  void fields(yaml::Fields& table);

  /// etcd, NATS and the Mooncake master share the infra node.
  bool is_infrastructure() const { return is_one_of(type, {"etcd", "nats", "mooncake-master"}); }
  bool is_launched() const { return enabled && external.empty(); }
};

}  // namespace srtctl::recipe
