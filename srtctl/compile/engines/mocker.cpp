#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

void launch_mocker(const Launch& launch) {
  const recipe::MockerKnobs& knobs = launch.knobs.mocker;
  launch.add({"python3", "-m", "dynamo.mocker", "--model-path", launch.job.model.for_workers()});
  if (launch.job.recipe.schema == 2) launch.flag("--model-name", launch.job.served_model);
  launch.flag_mode();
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

}  // namespace

constexpr Engine kMocker{.type = "mocker", .launch = launch_mocker};

}  // namespace srtctl::compile
