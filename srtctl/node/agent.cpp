#include "srtctl/node/agent.hpp"

#include <sys/utsname.h>

#include <csignal>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/limits.hpp"
#include "srtctl/base/parallel.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/net/http_server.hpp"
#include "srtctl/net/tcp.hpp"
#include "srtctl/node/addresses.hpp"
#include "srtctl/node/checks.hpp"
#include "srtctl/node/head_watch.hpp"
#include "srtctl/node/ports.hpp"
#include "srtctl/node/read_ahead.hpp"
#include "srtctl/plan/task.hpp"

namespace srtctl::node {
namespace {

constexpr Seconds kPeerPatience{8};
/// The period is short, because a client can be seen only while it is connected.
constexpr Seconds kClientWatchPeriod{0.1};

class Agent {
 public:
  Agent(EventLoop& loop, record::JobDirectory job, AgentRequest request)
      : loop_(loop), job_(std::move(job)), request_(std::move(request)) {}

  Result<> start() {
    report_ = check_node();
    if (request_.nodes.size() > 1 && !report_.address.empty()) {
      listener_ = TRY(net::HttpServer::listen(loop_, report_.address, 0,
                                              [this](const auto& exchange) { be_introduced(exchange); }));
      report_.agent_port = listener_->port();
    }
    port_watch_.emplace(processes_,
                        request_.is_local ? Words{report_.address} : Words{report_.address, "127.0.0.1", "::1"});
    TRY(store_report());
    send({.report = report_});
    if (const std::string weights = request_.nodes.get(name_).weights; !weights.empty())
      read_ahead_ = read_ahead(weights, request_.reads_local_weights, job_, name_);
    if (request_.head_watcher == name_) head_watch_.emplace(loop_, job_, request_.head);
    heartbeat_.after(kHeartbeatPeriod, [this] { beat(); });
    watch_clients();
    return {};
  }

  /// A very short benchmark can end between two heartbeats, so the agent checks the ports once more before it ends.
  void look_a_last_time() { send({.foreign_listeners = port_watch_->new_foreign_listeners(claim_.ports())}); }

 private:
  NodeReport check_node() {
    utsname system{};
    ::uname(&system);
    NodeReport report{
        .address = request_.is_local ? plan::own_listen_address() : address_of_interface(request_.network_interface),
        .architecture = system.machine,
        .kernel = system.release,
        .cpus = usable_cores(),
        .visible_devices = environment_variable("CUDA_VISIBLE_DEVICES"),
        .ports = claim_.claim(0),
        .missing_paths = request_.nodes.get(name_).paths};
    report.has_interface = !report.address.empty();
    if (!report.has_interface) report.address = address_for_job(other_nodes());
    for (const std::string& name : request_.names) report.names[name] = address_of_name(name);
    std::erase_if(report.missing_paths, path_exists);
    if (request_.list_gpus) report.gpus = list_gpus();
    for (const Gpu& gpu : report.gpus) {
      if (!gpu.pids.empty()) report.held_gpus.push_back({gpu.index, describe_process(gpu.pids.front())});
    }
    if (request_.check_clock) report.clock_fault = clock_fault();
    return report;
  }

  Words other_nodes() const {
    return filtered(request_.nodes.keys(), [this](const std::string& name) { return name != name_; });
  }

  Result<> store_report() const {
    return write_json_file(job_.logs() / node_report_name(name_), record_to_json(report_));
  }

  void be_introduced(const std::shared_ptr<net::HttpExchange>& exchange) {
    const auto introduction = parse_json(exchange->body()).and_then(record_from_json<Introduction>);
    if (!introduction || introduction->password != request_.password) return exchange->respond(403, "text/plain", "");
    if (introduction->shift_index > report_.ports.shift_index) {
      report_.ports = claim_.claim(introduction->shift_index);
      std::ignore = store_report();
    }
    const auto reply = std::make_shared<IntroductionReply>(IntroductionReply{name_, report_.ports});
    const auto open = std::make_shared<std::size_t>(introduction->peers.size() + 1);
    const auto close_one = [exchange, reply, open] {
      if (--*open == 0) exchange->respond(200, "application/json", dump_json(record_to_json(*reply)));
    };
    for (const Peer& peer : introduction->peers) {
      if (peer.name == request_.api_node) api_address_ = peer.address;
      net::try_connect(loop_, peer.address, peer.port, kPeerPatience, [reply, close_one, peer](net::Connection answer) {
        if (answer != net::Connection::accepted) reply->unreached.push_back(peer.name);
        close_one();
      });
    }
    close_one();
  }

  void beat() {
    std::erase_if(report_.missing_paths, path_exists);
    send({.busy = activity_.was_busy(),
          .gpus = follows_gpus_ ? list_gpus() : std::vector<Gpu>{},
          .foreign_listeners = port_watch_->new_foreign_listeners(claim_.ports())});
    follows_gpus_ = follows_gpus_ && !path_exists(job_.server_ready());
    heartbeat_.after(kHeartbeatPeriod, [this] { beat(); });
  }

  void watch_clients() {
    if (request_.api_port == 0) return;
    client_timer_.after(kClientWatchPeriod, [this] { watch_clients(); });
    if (claim_.shift() == 0) return;
    if (auto client = port_watch_->own_client_of(api_address_, request_.api_port)) send({.stray_client = client});
  }

  void send(AgentMessage message) {
    message.node = name_;
    message.missing_paths = report_.missing_paths;
    if (request_.may_share_nodes) message.other_jobs = processes_.other_jobs();
    message.time = unix_now();
    for (const std::string& line : lines_of(message)) print(line + "\n");
  }

  EventLoop& loop_;
  record::JobDirectory job_;
  AgentRequest request_;
  std::string name_ = plan::own_node_name();
  PortClaim claim_{request_, request_.nodes.get(name_), plan::own_listen_address()};
  NodeReport report_;
  JobProcesses processes_;
  ActivityMeter activity_;
  bool follows_gpus_ = request_.follow_gpus;
  std::string api_address_;
  std::optional<PortWatch> port_watch_;
  std::optional<HeadWatch> head_watch_;
  std::unique_ptr<net::HttpServer> listener_;
  std::jthread read_ahead_;
  Timer heartbeat_{loop_};
  Timer client_timer_{loop_};
};

}  // namespace

Result<> run_agent(const record::JobDirectory& job) {
  raise_descriptor_limit();
  EventLoop loop;
  const SignalWatch signals(loop, {SIGTERM, SIGINT}, [&](int) { loop.stop(); });
  Agent agent(loop, job, TRY(read_agent_request(job)));
  TRY(agent.start());
  loop.run();
  agent.look_a_last_time();
  return {};
}

}  // namespace srtctl::node
