#include "srtctl/job/node_watch.hpp"

#include <cmath>

#include "srtctl/job/agent_request.hpp"
#include "srtctl/node/liveness.hpp"

namespace srtctl::job {
namespace {

constexpr Seconds kReportDeadline{300};  // A site's prolog may run before a node's first step.
constexpr int kMessagesToTrustAnOffset = 4;

/// A silent node may only be busy, so it is probed before it counts as lost. A dead node is noticed in about 8 s.
constexpr int kSilentTicksBeforeKnocking = 3;

}  // namespace

NodeWatch::NodeWatch(const Context& context, Callback on_reported)
    : context_(context),
      on_reported_(std::move(on_reported)),
      request_(agent_request(context.plan, context.launcher.is_local())),
      ticker_(context.loop),
      grace_(context.loop) {
  for (const plan::Host& host : context.launcher.hosts()) nodes_[host.name];
  if (const Result<> started = start_agents(); !started) {
    context_.fail(
        {.kind = record::Fault::launch_failed, .summary = started.error().message, .retry = record::Retry::as_is});
  }
  tick();
}

Result<> NodeWatch::start_agents() {
  TRY(make_directories((context_.directory.logs() / node::node_report_name("")).parent_path()));
  TRY(node::write_agent_request(context_.directory, request_));
  std::map<std::optional<int>, Words> groups;
  for (const plan::Host& host : context_.launcher.hosts()) groups[host.het_group].push_back(host.name);
  for (const auto& [group, names] : groups) {
    const plan::Step step{.name = group.value_or(0) == 0 ? "agent" : fmt::format("agent-{}", *group),
                          .kind = plan::StepKind::agent,
                          .nodes = names,
                          .het_group = group,
                          .ntasks = static_cast<int>(names.size()),
                          .shell = false,
                          .argv = {context_.directory.program(), "agent", context_.directory.root}};
    const auto on_end = [this](const launch::TaskEnd& end) {
      on_agent_lost(end);
      if (--running_ == 0 && on_ended) on_ended();
    };
    agents_.push_back(TRY(context_.launcher.start(context_.plan, step,
                                                  {[this](const auto& end) { on_agent_lost(end); }, on_end,
                                                   [this](std::string_view line) { on_message(line); }})));
    ++running_;
  }
  return {};
}

void NodeWatch::on_message(std::string_view line) {
  auto message = messages_.add(line);
  const auto found = message ? nodes_.find(message->node) : nodes_.end();
  if (found == nodes_.end()) return;  // A site's prolog may print too.
  Node& node = found->second;
  const double offset = message->time - unix_now();
  if (node.messages++ == 0 || std::abs(offset) < std::abs(node.clock_offset_s)) node.clock_offset_s = offset;
  node.silent_ticks = 0;
  note_other_processes(*message, node);
  if (message->busy) last_busy_ = now();
  if (!message->gpus.empty()) node.gpus = std::move(message->gpus);
  if (node.report) node.report->missing_paths = std::move(message->missing_paths);
  if (message->report) {
    node.gpus = message->report->gpus;
    node.report = std::move(message->report);
    context_.journal.record({.type = record::EventType::node_checked, .node = found->first});
  }

  const auto has_reported = [this](const auto& entry) {
    const Node& other = entry.second;
    const bool offset_is_known = !request_.check_clock || std::abs(other.clock_offset_s) <= kClockTolerance ||
                                 other.messages >= kMessagesToTrustAnOffset;
    return other.report && offset_is_known;
  };
  if (!have_reported_ && !stopping_ && std::ranges::all_of(nodes_, has_reported)) introduce();
}

void NodeWatch::note_other_processes(const node::AgentMessage& message, Node& node) {
  if (std::exchange(node.other_jobs, message.other_jobs) != message.other_jobs) {
    context_.journal.record({.type = record::EventType::node_shared, .node = message.node, .data = message.other_jobs});
  }
  // Ignore a node on which the job was refused for a taken port. The job has sent no request, so no foreign server can
  // have answered.
  if (!node.report || !node.report->ports.taken.empty()) return;
  const auto spoil = [&](const std::string& summary, const std::string& help) {
    // Record an event, from which the verdict is made. The agents' last check may come after the job was marked
    // completed.
    context_.journal.record({.type = record::EventType::foreign_server, .node = message.node, .message = summary});
    context_.fail({.node = message.node,
                   .kind = record::Fault::foreign_server,
                   .summary = summary,
                   .retry = record::Retry::as_is,
                   .help = help});
  };
  for (const node::Held& port : message.foreign_listeners) {
    spoil(fmt::format("port {} on {} is answered by {}, which this job did not start", port.number, message.node,
                      port.holder),
          "");
  }
  if (const auto& client = message.stray_client) {
    spoil(fmt::format("{} on {} connected to port {}, but this job serves on {}", client->holder, message.node,
                      client->number, context_.plan.health.port),
          "have the benchmark use $SRT_FRONTEND_PORT, or ask for whole nodes");
  }
}

void NodeWatch::introduce() {
  have_reported_ = true;
  OrderedMap<node::NodeReport*> reports;
  for (const plan::Host& host : context_.launcher.hosts()) reports.append(host.name, &*nodes_.at(host.name).report);
  const auto lacks_address = [](const auto& entry) { return entry.second->address.empty(); };
  if (reports.size() == 1 || std::ranges::any_of(reports, lacks_address)) return on_reported_();
  introductions_.emplace(context_, request_.password, std::move(reports), [this] {
    if (!stopping_) on_reported_();
  });
}

int NodeWatch::port_shift() const { return request_.port_shifts.at(nodes_.begin()->second.report->ports.shift_index); }

void NodeWatch::on_agent_lost(const launch::TaskEnd& end) {
  if (stopping_) return;
  context_.fail({.step = "agent",
                 .node = end.node,
                 .kind = end.lacked_controller ? record::Fault::launch_failed : record::FaultKind(),
                 .summary = fmt::format("srtctl's agent {}{}", end.how, end.node.empty() ? "" : " on " + end.node),
                 .log = "agent.out",
                 .retry = end.lacked_controller ? record::Retry::as_is : record::Retry::elsewhere});
}

void NodeWatch::tick() {
  ticker_.after(node::kHeartbeatPeriod, [this] { tick(); });
  for (auto& [name, node] : nodes_) {
    if (!node.report && since(started_) > kReportDeadline) {
      lose(name, "did not report within " + format_duration(kReportDeadline));
    }
    // Count ticks and not seconds, so that a pause of the supervisor itself does not count against the nodes.
    const bool is_silent = node.report && ++node.silent_ticks > kSilentTicksBeforeKnocking;
    if (is_silent && !node.knocking && !context_.launcher.is_local() && !has(lost_, name)) knock(name);
  }
}

void NodeWatch::knock(const std::string& name) {
  Node& node = nodes_.at(name);
  node.knocking = true;
  node::check_alive(context_.loop, node.report->address, lifeline_, [this, &node, name](bool answers) {
    node.knocking = false;
    if (!answers && node.silent_ticks > kSilentTicksBeforeKnocking)
      lose(name, "sends no heartbeat and does not answer on the network");
  });
}

void NodeWatch::lose(const std::string& name, const std::string& how) {
  if (stopping_ || has(lost_, name)) return;
  lost_.push_back(name);
  context_.fail({.node = name,
                 .kind = record::Fault::node_lost,
                 .summary = fmt::format("{} {}", name, how),
                 .retry = record::Retry::elsewhere});
}

void NodeWatch::stop() {
  if (std::exchange(stopping_, true)) return;
  ticker_.cancel();
  if (!lost_.empty()) return kill();
  for (const auto& agent : agents_) agent->terminate();
  grace_.after(Seconds(2), [this] { kill(); });
}

void NodeWatch::kill() {
  stopping_ = true;
  for (const auto& agent : agents_) agent->kill();
}

}  // namespace srtctl::job
