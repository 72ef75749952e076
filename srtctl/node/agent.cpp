#include "srtctl/node/agent.hpp"

#include <sys/utsname.h>

#include <csignal>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/event_loop.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/parallel.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/node/agent_protocol.hpp"
#include "srtctl/node/checks.hpp"
#include "srtctl/node/head_watch.hpp"
#include "srtctl/plan/task.hpp"

namespace srtctl::node {
namespace {

NodeReport check_node(const AgentRequest& request, const NodeNeeds& needs) {
  utsname system{};
  ::uname(&system);
  const std::string interface_address = address_of_interface(request.network_interface);
  NodeReport report{.address = interface_address.empty() ? default_address() : interface_address,
                    .has_interface = !interface_address.empty(),
                    .architecture = system.machine,
                    .kernel = system.release,
                    .cpus = usable_cores(),
                    .visible_devices = environment_variable("CUDA_VISIBLE_DEVICES")};
  for (const int port : needs.ports) {
    if (auto holder = port_holder(plan::own_listen_address(), port)) report.taken_ports.push_back({port, *holder});
  }
  for (const std::string& path : needs.paths) {
    if (!path_exists(path)) report.missing_paths.push_back(path);
  }
  if (request.list_gpus) report.gpus = list_gpus();
  for (const Gpu& gpu : report.gpus) {
    if (!gpu.pids.empty()) report.held_gpus.push_back({gpu.index, describe_process(gpu.pids.front())});
  }
  if (request.check_clock) report.clock_fault = clock_fault();
  return report;
}

void send_agent_message(AgentMessage message) {
  message.node = plan::own_node_name();
  message.time = unix_now();
  for (const std::string& line : lines_of(message)) print(line + "\n");
}

}  // namespace

Result<> run_agent(const record::JobDirectory& job) {
  EventLoop loop;
  const SignalWatch signals(loop, {SIGTERM, SIGINT}, [&](int) { loop.stop(); });
  const auto request = TRY(read_agent_request(job));
  const NodeReport report = check_node(request, request.nodes.get(plan::own_node_name()));
  TRY(write_json_file(job.logs() / node_report_name(plan::own_node_name()), record_to_json(report)));
  send_agent_message({.report = report});

  std::optional<HeadWatch> head_watch;
  if (request.head_watcher == plan::own_node_name()) head_watch.emplace(loop, job, request.head);
  ActivityMeter activity;
  Words missing_paths = report.missing_paths;
  bool following = request.follow_gpus;
  Timer timer(loop);
  const Callback beat = [&] {
    std::erase_if(missing_paths, path_exists);
    send_agent_message({.busy = activity.was_busy(),
                        .missing_paths = missing_paths,
                        .gpus = following ? list_gpus() : std::vector<Gpu>{}});
    following = following && !path_exists(job.server_ready());
    timer.after(kHeartbeatPeriod, beat);
  };
  timer.after(kHeartbeatPeriod, beat);
  loop.run();
  return {};
}

}  // namespace srtctl::node
