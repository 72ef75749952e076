#pragma once

#include <string_view>

namespace srtctl::recipe {

/// The ways in which the two schemas launch a job differently, and for which schema 2 has no key. The initial values
/// are those of schema 2. upgrade() sets the values of schema 1, so no other code needs to know a file's schema.
struct Conventions {
  // Checks.
  bool colocation_states_gpus = true;
  bool refuses_moving_revision = true;

  // Workers.
  bool sglang_skips_warmup = true;  // For prefill and decode workers behind a router.
  bool mocker_is_given_its_name = true;
  bool vllm_server_gets_kv_flags = true;  // Outside Dynamo, vLLM gets the flags for the connector and the KV events.
  bool trtllm_workers_share_nodes = true;
  bool trtllm_tasks_are_ordered = true;
  bool trtllm_gets_master_address = true;
  bool trtllm_always_states_statistics = true;  // Otherwise only under `observability`.
  bool trtllm_binds_agg_memory = true;
  std::string_view grace_gpu_types = "gb200 gb300 vrnvl72";

  // Frontends and services.
  bool names_absent_nats = false;  // `NATS_SERVER` is set even where no NATS runs.
  bool router_flags_as_written = false;
  bool router_has_metrics_port = true;
  bool router_gets_startup_budget = true;  // If false, the router starts only once the workers are up.
  std::string_view sglang_router_label = "sglang-router";

  // Benchmarks.
  bool metrics_urls_follow_engine = true;  // Otherwise each worker's `/metrics` is listed, whatever it holds.
  bool recipe_may_set_metrics_urls = true;

  // The keys that messages name.
  std::string_view dynamo_source_key = "dynamo.source";
  std::string_view no_workers_help = "set `workers` in each role; without that key a role starts no worker";
};

}  // namespace srtctl::recipe
