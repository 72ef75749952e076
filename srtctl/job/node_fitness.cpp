#include "srtctl/job/node_fitness.hpp"

#include <cmath>

#include "srtctl/job/agent_request.hpp"
#include "srtctl/plan/endpoints.hpp"
#include "srtctl/plan/references.hpp"

namespace srtctl::job {
namespace {

using record::Retry;

const plan::Step* step_on(const plan::Plan& plan, const std::string& node, const auto& matches) {
  return find_where(plan.steps, [&](const plan::Step& step) { return has(step.nodes, node) && matches(step); });
}

class NodeJudge {
 public:
  NodeJudge(const plan::Plan& plan, const NodeWatch::Nodes& nodes) : plan_(plan), nodes_(nodes) {}

  Fitness judge(bool is_local) {
    for (const auto& [name, node] : nodes_) {
      judge_ports(name, node);
      judge_gpus(name, *node.report);
      if (!is_local) judge_allocation(name, *node.report);
      if (checks_clocks(plan_, is_local)) judge_clock(name, node);
    }
    // Similar nodes give the same warnings, so each warning is given only once.
    for (const auto& [text, names] : warned_) fitness_.warnings.push_back(first_few(names, 1) + ": " + text);
    return std::move(fitness_);
  }

 private:
  void refuse(const std::string& node, const plan::Step* step, record::Cause cause) {
    cause.node = node;
    cause.step = step ? step->name : "";
    fitness_.faults.push_back(std::move(cause));
  }

  void judge_ports(const std::string& name, const NodeWatch::Node& node) {
    for (const node::Held& port : node.report->ports.taken) {
      // A neighbouring job will end, so a port that it holds is no reason to exclude the node.
      const bool is_a_neighbours = port.holder == node::kAnotherJob || !node.other_jobs.empty();
      const plan::Step* step = step_on(plan_, name, [&](const plan::Step& s) { return s.listens_on(port.number); });
      refuse(name, step,
             {.kind = record::Fault::port_taken,
              .summary = fmt::format("port {} on {} is held by {}", port.number, name, port.holder),
              .evidence = fmt::format("port {}: {}", port.number, port.holder),
              .retry = is_a_neighbours ? Retry::as_is : Retry::elsewhere,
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
    // The plan numbers GPUs from 0. On a shared node without device isolation, those GPUs would be another job's.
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

plan::Plan fit_to_nodes(const Context& context, const NodeWatch& watch) {
  std::vector<plan::Host> hosts = context.launcher.hosts();
  for (plan::Host& host : hosts) host.address = watch.nodes().at(host.name).report->address;

  TextMap misleading;
  for (const auto& [asker, node] : watch.nodes()) {
    for (const auto& [name, found] : node.report->names) {
      const std::string& address = watch.nodes().at(name).report->address;
      if (found == address || misleading.contains(name)) continue;
      misleading[name] = address;
      context.journal.say(fmt::format("on {}, the name {} leads {}, so {} is used in its place", asker, name,
                                      found.empty() ? "nowhere" : "to " + found, address));
    }
  }
  if (watch.port_shift() != 0)
    context.journal.say(fmt::format("the usual ports are in use, so this job's are {} higher", watch.port_shift()));
  const plan::Plan fitted = with_addresses_for_names(with_ports_shifted(context.plan, watch.port_shift()), misleading);
  return plan::resolve(fitted, fitted.job_id, hosts);
}

Fitness judge_nodes(const plan::Plan& plan, const NodeWatch::Nodes& nodes, bool is_local) {
  return NodeJudge(plan, nodes).judge(is_local);
}

}  // namespace srtctl::job
