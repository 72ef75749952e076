#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

constexpr std::string_view kMooncakeStoreFile = "mooncake_store_config.json";

/// Adds the services that start in `phase`, each after the steps in `after`. Gives the steps' names.
Words add_services(Job& job, std::string_view phase, const Words& after);

/// The nodes that a service runs on.
std::vector<int> nodes_of(const Job& job, const recipe::Service& service);

/// The variables that tell clients where the Mooncake master is.
TextMap mooncake_environment(const Job& job, const recipe::Service& master);

/// The defaults of one type of service.
struct ServiceType {
  std::string_view name;
  std::string_view placement;
  std::string_view start;
  bool critical = false;
  /// Gives the step its default command, its ports and its readiness checks. `step.index` counts the service's
  /// instances.
  void (*describe)(Job& job, const recipe::Service& service, plan::Step& step, int node) = nullptr;
};

const ServiceType& type_of(const recipe::Service& service);

}  // namespace srtctl::compile
