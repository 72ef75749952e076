#include "srtctl/job/node_fitness.hpp"

#include <cmath>

namespace srtctl::job {
namespace {

using record::Retry;

const plan::Step* step_on(const plan::Plan& plan, const std::string& node, const auto& matches) {
  const auto step =
      std::ranges::find_if(plan.steps, [&](const plan::Step& s) { return has(s.nodes, node) && matches(s); });
  return step == plan.steps.end() ? nullptr : &*step;
}

bool uses_path(const plan::Step& step, const std::string& path) {
  return step.image == path || std::ranges::any_of(step.mounts, [&](const plan::Mount& m) { return m.source == path; });
}

class NodeJudge {
 public:
  NodeJudge(const plan::Plan& plan, const NodeWatch::Nodes& nodes) : plan_(plan), nodes_(nodes) {}

  Fitness judge(bool is_local) {
    for (const auto& [name, node] : nodes_) {
      judge_ports(name, *node.report);
      judge_gpus(name, *node.report);
      if (!is_local) judge_allocation(name, *node.report);
      if (checks_clocks(plan_, is_local)) judge_clock(name, node);
    }
    // Alike nodes give alike warnings, and one of each is enough.
    for (const auto& [text, names] : warned_) {
      const std::string who = names.size() > 1 ? fmt::format("{} and {} more", names[0], names.size() - 1) : names[0];
      fitness_.warnings.push_back(who + ": " + text);
    }
    return std::move(fitness_);
  }

 private:
  void refuse(const std::string& node, const plan::Step* step, record::Cause cause) {
    cause.node = node;
    cause.step = step ? step->name : "";
    fitness_.faults.push_back(std::move(cause));
  }

  void judge_ports(const std::string& name, const node::NodeReport& report) {
    for (const node::Held& port : report.taken_ports) {
      const plan::Step* step = step_on(plan_, name, [&](const plan::Step& s) {
        return std::ranges::any_of(s.ports, [&](const auto& entry) { return entry.second == port.number; });
      });
      refuse(name, step,
             {.kind = record::Fault::port_taken,
              .summary = fmt::format("port {} on {} is held by {}", port.number, name, port.holder),
              .evidence = fmt::format("port {}: {}", port.number, port.holder),
              .retry = Retry::elsewhere,
              .help = "end that process, or give the step another port if a service of the site holds this one"});
    }
  }

  void judge_gpus(const std::string& name, const node::NodeReport& report) {
    for (const node::Held& gpu : report.held_gpus) {
      const plan::Step* step = step_on(plan_, name, [&](const plan::Step& s) { return has(s.gpus, gpu.number); });
      if (!step) continue;
      refuse(name, step,
             {.kind = record::Fault::gpu_held,
              .summary = fmt::format("GPU {} of {} is still held by {}", gpu.number, name, gpu.holder),
              .evidence = fmt::format("GPU {}: {}", gpu.number, gpu.holder),
              .retry = Retry::elsewhere,
              .help = "an earlier job may have left it behind; srtctl does not end other jobs' processes"});
    }
  }

  void judge_allocation(const std::string& name, const node::NodeReport& report) {
    constexpr int kFewestCpusPerGpu = 2;
    if (report.address.empty()) {
      refuse(name, nullptr,
             {.kind = record::Fault::no_address,
              .summary = name + " has no IPv4 address that other nodes could reach",
              .retry = Retry::elsewhere});
    } else if (!report.has_interface && !plan_.site.network_interface.empty()) {
      warned_[fmt::format("there is no address on {}, so the default one is used", plan_.site.network_interface)]
          .push_back(name);
    }
    if (plan_.simulated || !step_on(plan_, name, [](const plan::Step& s) { return !s.gpus.empty(); })) return;
    if (report.cpus < kFewestCpusPerGpu * plan_.gpus_per_node) {
      warned_[fmt::format("the job has only {} for {}, which may hold the engines back; ask for more with "
                          "`sbatch_directives.cpus-per-task`",
                          count_of(report.cpus, "CPU"), count_of(plan_.gpus_per_node, "GPU"))]
          .push_back(name);
    }
    // The plan counts GPUs from 0. On a shared node without device isolation those would be another job's.
    const auto devices = split(report.visible_devices, ',');
    if (parse_integer(devices.back()).value_or(0) >= std::ssize(devices)) {
      refuse(name, nullptr,
             {.kind = record::Fault::gpu_numbering,
              .summary = fmt::format("the job was given GPUs {} of {}, but can see the others too",
                                     report.visible_devices, name),
              .retry = Retry::never,
              .help = "ask for whole nodes with `use_exclusive_sbatch_directive: true`, and for all their GPUs"});
    }
  }

  void judge_clock(const std::string& name, const NodeWatch::Node& node) {
    std::string evidence = node.report->clock_fault;
    if (std::abs(node.clock_offset_s) > NodeWatch::kClockTolerance) {
      evidence = fmt::format("it is {:+.1f} s from the batch host's", node.clock_offset_s);
    }
    if (evidence.empty()) return;
    const std::string summary = fmt::format("the clock of {} is not synchronised ({})", name, evidence);
    fitness_.unsynchronised.push_back(name);
    if (!plan_.telemetry->required) return fitness_.warnings.push_back(summary + ", so power cannot be published");
    refuse(
        name, nullptr,
        {.kind = record::Fault::clock_unsynchronised,
         .summary = summary,
         .evidence = evidence,
         .retry = Retry::elsewhere,
         .help = "power samples and windows must share a clock; `telemetry.clock_sync_check: false` skips the check"});
  }

  const plan::Plan& plan_;
  const NodeWatch::Nodes& nodes_;
  OrderedMap<Words> warned_;
  Fitness fitness_;
};

}  // namespace

bool checks_clocks(const plan::Plan& plan, bool is_local) {
  return !is_local && plan.measures_power() && plan.telemetry->clock_sync_check;
}

bool follows_gpus(const plan::Plan& plan) {
  return std::ranges::any_of(plan.steps, [](const plan::Step& step) { return step.is(plan::Role::probe); });
}

node::AgentRequest agent_request(const plan::Plan& plan, bool is_local) {
  node::AgentRequest request{.network_interface = plan.site.network_interface,
                             .check_clock = checks_clocks(plan, is_local),
                             .list_gpus = !plan.simulated,
                             .follow_gpus = follows_gpus(plan)};
  if (!is_local && plan.hosts.size() > 1) {
    request.head = plan.hosts[0].name;
    request.head_watcher = plan.hosts[1].name;
  }
  for (const plan::Step& step : plan.steps) {
    for (const std::string& name : step.nodes) {
      node::NodeNeeds& needs = request.nodes[name];
      for (const auto& [purpose, port] : step.ports) {
        if (port > 0) add_once(needs.ports, port);
      }
      for (const plan::RequiredPath& required : plan.required_paths) {
        if (is_local || uses_path(step, required.path)) add_once(needs.paths, required.path);
      }
    }
  }
  return request;
}

std::vector<record::Cause> judge_paths(const plan::Plan& plan, const NodeWatch::Nodes& nodes) {
  std::vector<record::Cause> faults;
  for (const plan::RequiredPath& required : plan.required_paths) {
    Words lacking;
    for (const auto& [name, node] : nodes) {
      if (has(node.report->missing_paths, required.path)) lacking.push_back(name);
    }
    if (lacking.empty()) continue;
    faults.push_back({.node = lacking.front(),
                      .kind = record::Fault::path_missing,
                      .summary = fmt::format("{} does not exist on {}; it is {}", required.path, join(lacking, ", "),
                                             required.purpose),
                      .evidence = required.path,
                      .retry = nodes.size() > 1 && lacking.size() == nodes.size() ? Retry::never : Retry::elsewhere,
                      .help = required.help});
  }
  return faults;
}

Fitness judge_nodes(const plan::Plan& plan, const NodeWatch::Nodes& nodes, bool is_local) {
  return NodeJudge(plan, nodes).judge(is_local);
}

}  // namespace srtctl::job
