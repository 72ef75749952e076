#pragma once

// Blocks that both a recipe and the cluster file may have. If the recipe lacks one, it gets the cluster file's whole
// block.

#include "srtctl/yaml/fields.hpp"

namespace srtctl::cluster {

struct HealthCheck {
  int max_attempts = 180;
  double interval_seconds = 10;
  std::optional<double> no_progress_timeout_seconds;
  bool fatal_log_markers = true;
  Words extra_fatal_log_patterns;

  void fields(yaml::Fields& table);
};

struct HostSetup {
  Words commands;
  Words teardown;
  std::string nodes = "all";
  bool ignore_failure = false;
  int timeout_seconds = 300;

  void fields(yaml::Fields& table);
};

struct StatusReporting {
  std::string endpoint;
  Words endpoints;
  std::string token_env;

  void fields(yaml::Fields& table);
};

struct Reporting {
  StatusReporting status;

  void fields(yaml::Fields& table);
};

}  // namespace srtctl::cluster
