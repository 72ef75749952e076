#include "srtctl/recipe/frontend.hpp"

namespace srtctl::recipe {

void Placement::fields(yaml::Fields& table) {
  table.add("node", node, "The first worker node, one that leads a decode worker, or a node without workers.",
            {.choices = "head first_decode last_decode dedicated"});
}

void Frontend::fields(yaml::Fields& table) {
  table.add(
      "type", type,
      "What receives the requests. With `direct`, `sglang` and `vllm` it is the one worker itself. For a `custom` "
      "engine the default is `direct`.",
      {.choices =
           "dynamo direct sglang sglang-router vllm vllm-router trtllm_serve atomesh tilert-router smg llm-d none"});
  table.add("args", args, "The frontend's flags.");
  table.add("env", env, "Its environment variables.");
  table.add("container_image", container_image, "Its image. Default: `model.container`.");
  table.add("placement", placement, "Where a single frontend runs.");
  table.add("numa_bind", numa_bind, "Bind the frontend to NUMA node 0.");
  table.add("enable_multiple_frontends", enable_multiple_frontends,
            "If the job has several worker nodes, run several frontends behind nginx.");
  table.add("num_additional_frontends", num_additional_frontends, "The most frontends besides the first.", {.min = 0});
  table.add("nginx_container", nginx_container, "nginx's image, or an alias.");
  table.add("nginx_session_affinity", nginx_session_affinity, "Send each session to one frontend.");
  table.add("nginx_session_affinity_header", nginx_session_affinity_header, "The header that names a session.");
  table.add("nginx_keepalive_timeout", nginx_keepalive_timeout, "How long idle connections stay open.");
  table.add("nginx_raise_ulimit", nginx_raise_ulimit, "Raise nginx's limit on open files to 1048576.");
  table.add("ctx_router", ctx_router, "trtllm_serve: the prefill `router` in `ser.yaml`.");
  table.add("gen_router", gen_router, "trtllm_serve: the decode `router`.");
  table.add("server_config_extra", server_config_extra, "trtllm_serve: more top-level keys of `ser.yaml`.");
  table.add("worker_selection", worker_selection, "dynamo: the router's policy, passed as a file.");
  table.add("epp_config", epp_config, "llm-d: the endpoint picker's configuration.");
  table.also_known("orchestrator_placement dedicated_node");
}

void DynamoSource::fields(yaml::Fields& table) {
  table.add("pypi", pypi, "A release.");
  table.add("wheel", wheel, "A nightly version.");
  table.add("rev", rev, "A commit, a tag or `refs/pull/N/head` to build.");
  table.add("git", git, "The repository of `rev`. Default: Dynamo's own.");
  table.add("sha", sha, "The commit that `rev` stands for. If it is set, this commit is built.");
  table.add("patches", patches,
            "Lines of the form `crate = spec`. Each replaces that crate's line in every `Cargo.toml`.");
}

void Dynamo::fields(yaml::Fields& table) {
  table.add("install", install, "Whether to install Dynamo. Set it to false if the image has Dynamo.");
  table.add("source", source, "What to install: one of `pypi`, `wheel` and `rev`. Default: release 0.8.0.");
  table.add("top_of_tree", top_of_tree, "Build Dynamo's newest commit, in place of `source`.");
  table.add("request_plane", request_plane, "How requests reach workers.", {.choices = "tcp nats http"});
  table.add("event_plane", event_plane, "How events travel.", {.choices = "nats zmq"});
  table.add("sidecar", sidecar, "Run the engine's own gRPC server, with a Dynamo sidecar beside it.");
  table.add("sidecar_port", sidecar_port, "The first gRPC port.", {.min = 1, .max = 65535});
  table.add("sidecar_binary", sidecar_binary, "Replaces `python3 -m dynamo.<engine>.sidecar`.");
  table.add("sidecar_startup_timeout", sidecar_startup_timeout, "Seconds to wait for the gRPC port.", {.min = 1});
  table.add("sidecar_context_length", sidecar_context_length, "trtllm: the sidecar's `--context-length`.", {.min = 1});
  table.add("sidecar_args", sidecar_args, "More arguments for the sidecar.");
  table.also_known("version hash wheel cargo_patches");
}

}  // namespace srtctl::recipe
