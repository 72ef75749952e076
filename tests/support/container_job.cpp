#include "tests/support/container_job.hpp"

namespace srtctl::test {

constexpr std::string_view kContainerRecipe = R"(
schema: 2
name: containers
model: {path: weights, container: ./engine.sqsh, precision: fp8}
identity: {frameworks: {sglang: "0.5.1", ai-dynamo: "1.0.0"}}
resources: {gpu_type: gb200, gpus_per_node: 4}
engine: sglang
dynamo: {install: false, request_plane: nats}
frontend: {type: dynamo, nginx_container: nginx}
environment:
  HF_TOKEN: hf_0123456789secret
  AWKWARD: "a,b \"c\" 'd' $HOME `id`\n\\"
roles:
  prefill: {nodes: 1, workers: 2, gpus: 2, args: {tp-size: 2}}
  decode: {nodes: 1, workers: 1, args: {tp-size: 4, api-key: sk-engine-secret}}
benchmark: {type: sa-bench, isl: 32, osl: 8, concurrencies: [2], num_prompts_mult: 3, prompt_mode: ids, vocab_size: 1000, use_chat_template: false}
telemetry:
  enabled: true
  required: true
  collect_interval_ms: 200
  dcgm_exporter:
    container_image: dcgm-exporter
    port: 9401
    command: dcgm-exporter --collect-interval=100 --address :{port} -f /configs/dcgm-counters-noprof.csv
)";

void install_stand_in_dynamo(const Lab& lab, std::string_view before_engine) {
  for (const Path& file : list_folder(source_root() / "tests/job/stand_ins/dynamo")) {
    if (file.extension() != ".py") continue;
    const std::string first(file.filename() == "sglang.py" ? before_engine : "");
    lab.add_to_image("/usr/lib/python3/dist-packages/dynamo" / file.filename(), first + must(read_file(file)));
  }
}

std::string prepare_container_job(const Lab& lab) {
  lab.write("weights/config.json", "{}");
  lab.make_image_file("engine.sqsh");
  const Path stand_ins = source_root() / "tests/job/stand_ins";
  const Path packages = "/usr/lib/python3/dist-packages";
  install_stand_in_dynamo(lab);
  lab.add_to_image("/usr/local/bin/dcgm-exporter", must(read_file(stand_ins / "dcgm-exporter")));
  lab.add_to_image(packages / "sglang-0.5.2.dist-info/METADATA", "");
  lab.add_to_image(packages / "ai_dynamo-1.0.0.dist-info/METADATA", "");
  lab.add_to_image("/etc/environment", "AWKWARD=the image's value\n");
  lab.add_to_image("/var/lib/nginx/.keep", "");
  lab.add_to_image("/var/log/nginx/.keep", "");
  return std::string(kContainerRecipe);
}

void ContainerJobTest::prepare() {
  Lab& lab = lab_.emplace(3);
  job_ = {{lab.path("outputs/1")}};
  lab.write("recipe.yaml", prepare_container_job(lab));
  install_stand_in_dynamo(lab, "import os, time\nexec(os.environ.get('AT_START', ''))\n");
}

}  // namespace srtctl::test
