#pragma once

#include <map>

namespace srtctl::compile {

constexpr int kPublicPort = 8000;
constexpr int kBalancedFrontendPort = 8180;  // Behind nginx.
constexpr int kEtcdPort = 2379;
constexpr int kNatsPort = 4222;
constexpr int kRendezvousPort = 8300;
constexpr int kMooncakePort = 8700;
constexpr int kMooncakeMetadataPort = 8701;
constexpr int kMooncakeMetricsPort = 8702;
constexpr int kLmcachePort = 8750;
constexpr int kLmcacheHttpPort = 8751;
constexpr int kLlmdSidecarOffset = 1;  // Added to the worker's HTTP port.
constexpr int kRouterMetricsPort = 29000;
constexpr int kMoriioDiscoveryPort = 36367;

constexpr int kFirstSystemPort = 7500;
constexpr int kFirstKvPort = 5200;
constexpr int kFirstRpcPort = 8400;

/// Hands out the workers' ports. Some ranges are counted over the whole job, and others separately on each node.
class Ports {
 public:
  int next_process() { return processes_++; }
  int http(int node) { return 6100 + 32 * http_[node]++; }
  int bootstrap(int node) { return 7200 + bootstrap_[node]++; }
  int rpc(int node) { return kFirstRpcPort + rpc_[node]++; }
  // Returns the first port of a block of `count` ports.
  int kv(int count = 1) { return kFirstKvPort + (kv_ += count) - count; }
  int nixl(int count = 1) { return 5400 + (nixl_ += count) - count; }

 private:
  int processes_ = 0;
  int kv_ = 0;
  int nixl_ = 0;
  std::map<int, int> http_;
  std::map<int, int> bootstrap_;
  std::map<int, int> rpc_;
};

}  // namespace srtctl::compile
