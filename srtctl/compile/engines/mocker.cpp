#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

struct MockerSettings {
  std::string engine_type = "vllm";
  double speedup_ratio = 100;
  double decode_speedup_ratio = 1;
  int num_gpu_blocks_override = 16384;
  int max_num_seqs = 256;
  int max_num_batched_tokens = 8192;
  int data_parallel_size = 1;
  int num_workers = 1;
  bool enable_prefix_caching = true;
  bool enable_chunked_prefill = true;
  std::optional<int> block_size;
  std::optional<double> startup_time;
  std::optional<double> kv_transfer_bandwidth;
  std::string kv_cache_dtype;
  std::string preemption_mode;
};

void launch_mocker(const Launch& launch) {
  const auto& knobs = launch.knobs.own<MockerSettings>();
  launch.add({"python3", "-m", "dynamo.mocker", "--model-path", launch.job.model.for_workers()});
  if (launch.job.recipe.conventions.mocker_is_given_its_name) launch.flag("--model-name", launch.job.served_model);
  launch.add(launch.mode_flag());
  if (launch.worker.is("prefill")) {
    launch.flag("--bootstrap-ports", launch.process.bootstrap);
    launch.step.ports["bootstrap"] = launch.process.bootstrap;
  }
  launch.flag("--engine-type", knobs.engine_type);
  launch.flag("--speedup-ratio", format_float(knobs.speedup_ratio));
  launch.flag("--data-parallel-size", knobs.data_parallel_size);
  launch.flag("--num-gpu-blocks-override", knobs.num_gpu_blocks_override);
  launch.flag("--max-num-seqs", knobs.max_num_seqs);
  launch.flag("--max-num-batched-tokens", knobs.max_num_batched_tokens);
  if (knobs.block_size) launch.flag("--block-size", *knobs.block_size);
  if (knobs.startup_time) launch.flag("--startup-time", format_float(*knobs.startup_time));
  if (knobs.kv_transfer_bandwidth) launch.flag("--kv-transfer-bandwidth", format_float(*knobs.kv_transfer_bandwidth));
  if (!knobs.kv_cache_dtype.empty()) launch.flag("--kv-cache-dtype", knobs.kv_cache_dtype);
  if (!knobs.preemption_mode.empty()) launch.flag("--preemption-mode", knobs.preemption_mode);
  if (knobs.decode_speedup_ratio != 1) launch.flag("--decode-speedup-ratio", format_float(knobs.decode_speedup_ratio));
  if (knobs.num_workers > 1) launch.flag("--num-workers", knobs.num_workers);
  if (!knobs.enable_prefix_caching) launch.add({"--no-enable-prefix-caching"});
  if (!knobs.enable_chunked_prefill) launch.add({"--no-enable-chunked-prefill"});
  launch.add_args({});
}

void mocker_fields(recipe::Engine& engine, yaml::Fields& table) {
  auto& knobs = engine.own_settings.emplace<MockerSettings>();
  table.add("engine_type", knobs.engine_type, "mocker: the engine that it imitates.");
  table.add("speedup_ratio", knobs.speedup_ratio, "mocker: how much faster than real time it runs.");
  table.add("decode_speedup_ratio", knobs.decode_speedup_ratio, "mocker: a further factor for decoding.");
  table.add("num_gpu_blocks_override", knobs.num_gpu_blocks_override, "mocker: blocks in the KV cache.");
  table.add("max_num_seqs", knobs.max_num_seqs, "mocker: requests in a batch.");
  table.add("max_num_batched_tokens", knobs.max_num_batched_tokens, "mocker: tokens in a batch.");
  table.add("data_parallel_size", knobs.data_parallel_size, "mocker: data-parallel ranks.");
  table.add("num_workers", knobs.num_workers, "mocker: workers in one process.");
  table.add("enable_prefix_caching", knobs.enable_prefix_caching, "mocker: reuse cached prefixes.");
  table.add("enable_chunked_prefill", knobs.enable_chunked_prefill, "mocker: split long prompts.");
  table.add("block_size", knobs.block_size, "mocker: tokens in a block.");
  table.add("startup_time", knobs.startup_time, "mocker: seconds until it is ready.");
  table.add("kv_transfer_bandwidth", knobs.kv_transfer_bandwidth, "mocker: GB/s from prefill to decode.");
  table.add("kv_cache_dtype", knobs.kv_cache_dtype, "mocker: the cache's data type.");
  table.add("preemption_mode", knobs.preemption_mode, "mocker: which request is preempted.");
}

std::string_view mocker_name_arg(const recipe::Recipe& recipe) {
  return recipe.conventions.mocker_is_given_its_name ? "model-name" : "";
}

}  // namespace

extern constexpr Engine kMocker{
    .kind = {.type = "mocker", .frontends = "dynamo", .fields = mocker_fields, .runs_without_gpus = true},
    .launch = launch_mocker,
    .served_name_arg = mocker_name_arg};

}  // namespace srtctl::compile
