#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

constexpr int kFirstNcclPort = 17500;

/// If the role sets a port, that port wins on the command line. So routers must be told the role's port.
void lay_out_sglang(Job& job, Worker& worker, Ports& ports) {
  lay_out_by_node(job, worker, ports);
  const recipe::Role& role = *worker.role;
  for (Process& process : worker.processes) {
    if (process.bootstrap != 0)
      process.bootstrap = role.integer_arg({"disaggregation-bootstrap-port"}).value_or(process.bootstrap);
    if (process.http != 0 && !job.recipe.worker_is_the_frontend())
      process.http = role.integer_arg({"port"}).value_or(process.http);
  }
}

void launch_sglang(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  const bool direct = !job.recipe.uses_dynamo();
  const bool sidecar = job.recipe.uses_sidecar();
  launch.add({"python3", "-m", direct || sidecar ? "sglang.launch_server" : "dynamo.sglang", "--model-path",
              job.model.for_workers(), "--served-model-name", job.served_model, "--host", "0.0.0.0"});
  launch.flag("--port", process.http);
  launch.flag("--nccl-port", kFirstNcclPort + process.number);
  if (direct && !mentions_flag(role.args, "enable-metrics")) launch.add({"--enable-metrics"});
  launch.add(launch.mode_flag());
  if (direct && !worker.is("agg") && job.recipe.conventions.sglang_skips_warmup) launch.add({"--skip-server-warmup"});
  if (worker.is("prefill")) launch.flag("--disaggregation-bootstrap-port", process.bootstrap);
  if (worker.spans_nodes()) {
    launch.flag("--dist-init-addr", job.endpoint(worker.leader().node, kRendezvousPort));
    launch.flag("--nnodes", static_cast<int>(worker.slots.size()));
    launch.flag("--node-rank", process.rank);
  }
  launch.flag_kv_events();
  if (sidecar) {
    launch.flag("--grpc-port", sidecar_port(launch));
    launch.add({"--incremental-streaming-output"});
  } else if (!direct) {
    launch.flag("--request-plane", job.recipe.dynamo.request_plane);
  }
  std::vector<std::string_view> managed{"model-path", "served-model-name", "nccl-port"};
  if (job.recipe.worker_is_the_frontend()) managed.emplace_back("port");
  launch.add_args(managed);

  if (launch.is_leader()) {
    step.ports["nccl"] = kFirstNcclPort + process.number;
    if (worker.is("prefill")) step.ports["bootstrap"] = process.bootstrap;
    if (worker.spans_nodes()) step.ports["rendezvous"] = kRendezvousPort;
  }
  if (sidecar) add_sidecar(launch);
}

int sglang_dp_ranks(const recipe::Role& role) {
  return std::clamp(role.integer_arg({"dp-size", "data-parallel-size", "dp"}).value_or(1), 1, 65536);
}

/// With DP attention the data-parallel ranks lie inside the tensor-parallel group.
std::vector<ParallelSize> sglang_sizes(const recipe::Role& role) {
  auto sizes = given_sizes(role, {{"tp-size", "tensor-parallel-size", "tp"}, {"pp-size", "pipeline-parallel-size"}});
  if (!role.has_switch("enable-dp-attention"))
    append(sizes, given_sizes(role, {{"dp-size", "data-parallel-size", "dp"}}));
  return sizes;
}

/// Under data-parallel attention SGLang divides the limit among its ranks.
std::optional<std::int64_t> sglang_batch_limit(const recipe::Role& role) {
  return limit_over_ranks(role, "max-running-requests",
                          role.has_switch("enable-dp-attention") ? 1 : sglang_dp_ranks(role));
}

void sglang_fields(recipe::Engine& /*knobs*/, yaml::Fields& table) {
  table.unused("gpu_type", "sglang: see `resources.gpu_type`.");
}

bool has_data_parallel_followers(const recipe::Recipe& recipe, const recipe::Role& role) {
  return recipe.uses_dynamo() && role.integer_arg({"dp-size", "data-parallel-size"}) > 1;
}

constexpr const char* kSglangLength = "SGLANG_SIMULATE_ACC_LEN";

recipe::RoleChanges fix_sglang_length(const recipe::Role& /*role*/, double length) {
  return {.env = {{kSglangLength, fmt::format("{:g}", length)},
                  {"SGLANG_SIMULATE_ACC_METHOD", "match-expected"},
                  {"SGLANG_SIMULATE_ACC_TOKEN_MODE", "real-draft-token"}}};
}

}  // namespace

recipe::Draft sglang_draft(const recipe::Role& role) {
  const std::string method = to_lower(recipe::flag_in(role.args, {"speculative-algorithm", "speculative-algo"}).text);
  return {.method = method,
          .length = method == "dspark"   ? role.integer_arg({"speculative-dspark-block-size"}).value_or(0)
                    : method == "dflash" ? role.integer_arg({"speculative-num-draft-tokens"}).value_or(0) - 1L
                                         : role.integer_arg({"speculative-num-steps"}).value_or(0),
          .model = role.arg("speculative-draft-model-path").text,
          .verification = role.has_switch("speculative-use-block-verification") ? "block" : "standard"};
}

extern constexpr Engine kSglang{
    .kind = {.type = "sglang",
             .frontends = "dynamo direct sglang sglang-router smg",
             .fields = sglang_fields,
             .sidecar = recipe::Sidecar::plain,
             .runs_without_gpus = true,
             .runs_heterogeneous = true,
             .reads_kv_events = true,
             .context_args = "context-length",
             .speculation = {sglang_draft, fix_sglang_length, kSglangLength, 0, "SGLANG_SIMULATE_ACC_"}},
    .lay_out = lay_out_sglang,
    .launch = launch_sglang,
    .ranks_listed_by_router = sglang_dp_ranks,
    .router_needs_bootstrap_port = true,
    .followers_publish_metrics = has_data_parallel_followers,
    .request_gauges = "sglang:num_running_reqs sglang:num_queue_reqs sglang:num_decode_prealloc_queue_reqs",
    .waiting_gauges = "sglang:num_queue_reqs sglang:num_decode_prealloc_queue_reqs",
    .kv_gauges = "sglang:token_usage",
    .batch_limit = sglang_batch_limit,
    .parallel_sizes = sglang_sizes,
    .spare_context_tokens = 2,
    .shared_args = "page-size kv-cache-dtype disaggregation-transfer-backend"};

}  // namespace srtctl::compile
