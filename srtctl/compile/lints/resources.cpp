#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/lints/lints.hpp"

namespace srtctl::compile {
namespace {

void lint_parallel_sizes(const Job& job, const Worker& worker) {
  const recipe::Role& role = *worker.role;
  const Engine& engine = engine_of(job.recipe, role);
  // With `config`, the engine may read its sizes from a file that srtctl cannot see.
  if (!engine.parallel_sizes || !job.recipe.uses_gpus() || role.find_arg({"config"})) return;
  double used = 1;
  Words factors;
  const std::vector<ParallelSize> sizes = engine.parallel_sizes(role);
  for (const ParallelSize& factor : sizes) {
    used *= factor.size;
    if (factor.size > 1) factors.push_back(fmt::format("{} {}", factor.given->key, factor.size));
  }
  const int held = worker.gpu_count();
  if (used == held) return;
  const Span place = sizes.empty() ? job.recipe.at(role.path("args"))
                                   : std::ranges::max(sizes, {}, &ParallelSize::size).given->place();
  job.lints
      .add(used > held ? Severity::error : Severity::warning, place, used > held ? "too-few-gpus" : "idle-gpus",
           fmt::format("each {} worker has {}, but {} uses {}{}", role.name, count_of(held, "GPU"), engine.kind.type,
                       used, factors.empty() ? "" : " (" + join(factors, " x ") + ")"))
      .also(job.recipe.at(role.size_path()), "the worker's GPUs follow from this")
      .help(used > held ? "lower the parallel sizes, or give the workers more GPUs" : "");
}

void lint_idle_nodes(const Job& job) {
  const auto reserved = std::ssize(job.layout.worker_nodes);
  const auto idle = reserved - std::ssize(job.layout.occupied_nodes());
  if (idle == 0) return;
  job.lints
      .warning(job.recipe.at(job.layout.workers.back().role->path("nodes")), "idle-nodes",
               "{} of {} would run no worker", idle, count_of(reserved, "worker node"))
      .help("reserve fewer nodes, or add workers");
}

void lint_idle_dedicated_nodes(const Job& job) {
  const auto check = [&](bool dedicated, int node, std::string_view path) {
    const auto runs_there = [&](const plan::Step& step) {
      return step.kind != plan::StepKind::hook && has(step.nodes, job.name_of(node));
    };
    if (!dedicated || std::ranges::any_of(job.plan.steps, runs_there)) return;
    job.lints.warning(job.recipe.at(path), "idle-nodes", "this reserves a node on which nothing would run");
  };
  check(job.recipe.infra.etcd_nats_dedicated_node, job.layout.infra, "infra.etcd_nats_dedicated_node");
  check(job.recipe.frontend.placement.is_dedicated(), job.layout.head, "frontend.placement.node");
  if (const recipe::Benchmark* given = job.recipe.dedicated_client())
    check(true, job.layout.client, given->path("placement.node"));
}

/// The position at which the recipe names `port`, if it does.
Span port_place(const yaml::Node& node, const std::string& port) {
  if (node.text == port && node.key.ends_with("port")) return node.place();
  for (const yaml::Node& child : node.children) {
    if (const Span found = port_place(child, port)) return found;
  }
  return {};
}

void lint_ports(const Job& job) {
  std::map<std::pair<int, std::string_view>, const plan::Step*> owners;
  std::vector<int> reported;
  for (const plan::Step& step : job.plan.steps) {
    // In a worker's MPI step, only the first task listens.
    const std::span nodes(step.nodes.data(), step.kind == plan::StepKind::worker ? 1 : step.nodes.size());
    for (const auto& [purpose, port] : step.ports) {
      for (const std::string& node : nodes) {
        const plan::Step* owner = owners.try_emplace({port, node}, &step).first->second;
        if ((owner == &step && port <= 65535) || has(reported, port) || reported.size() >= 4) continue;
        reported.push_back(port);
        const Span place = port_place(job.recipe.tree, std::to_string(port));
        job.lints
            .error(place ? place : job.recipe.at("roles"), "port-clash", "{} cannot have {} for its {} port: {}",
                   step.name, port, purpose,
                   owner == &step ? "there is no such port" : owner->name + " listens on it on the same node")
            .help(place ? "choose another, or remove the key where srtctl can give each worker its own" : "");
      }
    }
  }
}

/// A GPU mask in the recipe gives every worker of a role the same GPUs.
void lint_shared_gpus(const Job& job) {
  std::map<std::pair<std::string_view, std::string>, const plan::Step*> owners;
  for (const plan::Step& step : job.plan.steps) {
    const auto flag = std::find(step.argv.rbegin(), step.argv.rend(), "--device-ids");
    if (step.kind != plan::StepKind::worker || flag == step.argv.rend() || flag == step.argv.rbegin()) continue;
    for (const std::string_view gpu : split(flag[-1], ',')) {
      const plan::Step* owner = owners.try_emplace({step.nodes.front(), std::string(gpu)}, &step).first->second;
      if (owner == &step) continue;
      job.lints
          .error(job.recipe.at(fmt::format("roles.{}.args.device-ids", step.role)), "gpu-clash",
                 "{} and {} would both use GPU {} of their node", owner->name, step.name, gpu)
          .help("remove `device-ids`; srtctl gives each worker its own");
      return;
    }
  }
}

}  // namespace

void lint_resources(const Job& job) {
  const bool sizes_are_reported = find_by(job.diagnostics.items(), "data-parallel-layout", &Diagnostic::name);
  for (const Worker& worker : job.layout.workers) {
    if (worker.index == 0 && !sizes_are_reported) lint_parallel_sizes(job, worker);
  }
  lint_idle_nodes(job);
  lint_idle_dedicated_nodes(job);
  lint_ports(job);
  lint_shared_gpus(job);
}

}  // namespace srtctl::compile
