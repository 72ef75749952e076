#pragma once

// What the supervisor asks of the agents, and what they answer.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"
#include "srtctl/node/gpus.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::node {

constexpr Seconds kHeartbeatPeriod{1};

/// What a job needs of one node.
struct NodeNeeds {
  std::vector<int> ports;
  Words paths;
  std::string weights;  // A folder to read ahead.
};
BOOST_DESCRIBE_STRUCT(NodeNeeds, (), (ports, paths, weights))

struct AgentRequest {
  std::string password;  // The password that the agents' listeners require.
  bool is_local = false;
  std::string network_interface;
  bool check_clock = false;
  bool list_gpus = false;
  bool follow_gpus = false;  // If set, each heartbeat lists the GPUs too, until the servers are ready.
  bool may_share_nodes = false;
  bool reads_local_weights = false;
  std::vector<int> movable_ports;
  std::vector<int> port_shifts;  // The amounts that may be added to the movable ports, in order of preference.
  int port_span = 1;             // The number of consecutive ports that are claimed, starting at each port.
  /// If set, a client may have this port of `api_node` hard-coded. After a shift, that client would miss the job's own
  /// server.
  int api_port = 0;
  std::string api_node;
  Words names;               // The host names that the job's programs connect to.
  std::string head;          // The supervisor's node.
  std::string head_watcher;  // The node whose agent watches the supervisor's node.
  OrderedMap<NodeNeeds> nodes;
};
BOOST_DESCRIBE_STRUCT(AgentRequest, (),
                      (password, is_local, network_interface, check_clock, list_gpus, follow_gpus, may_share_nodes,
                       reads_local_weights, movable_ports, port_shifts, port_span, api_port, api_node, names, head,
                       head_watcher, nodes))

/// A port or a GPU that is in use.
struct Held {
  int number = 0;
  std::string holder;
};
BOOST_DESCRIBE_STRUCT(Held, (), (number, holder))

/// The name that is reported as the holder of a port that another job's agent has claimed.
constexpr const char* kAnotherJob = "another srtctl job";

/// The ports that an agent has claimed, and those that it could not.
struct PortOffer {
  int shift_index = 0;  // An index into the request's `port_shifts`.
  std::vector<Held> taken;
};
BOOST_DESCRIBE_STRUCT(PortOffer, (), (shift_index, taken))

struct NodeReport {
  std::string address;  // Empty if the node has no address that other nodes could use.
  bool has_interface = false;
  int agent_port = 0;  // In a job of several nodes, the agent takes its Introduction on this port.
  TextMap names;       // The address to which each of the request's names resolves.
  std::string architecture;
  std::string kernel;
  int cpus = 0;  // The processors that the job's steps may use.
  std::string visible_devices;
  PortOffer ports;
  Words missing_paths;
  std::vector<Gpu> gpus;
  std::vector<Held> held_gpus;
  std::string clock_fault;  // The time service's message, if it reports that the clock is not synchronised.
};
BOOST_DESCRIBE_STRUCT(NodeReport, (),
                      (address, has_interface, agent_port, names, architecture, kernel, cpus, visible_devices, ports,
                       missing_paths, gpus, held_gpus, clock_fault))

struct AgentMessage {
  std::string node;
  double time = 0;    // Unix time on the node.
  bool busy = false;  // The node's processors, disks or network have done real work since the last message.
  std::optional<NodeReport> report;
  Words missing_paths;  // The paths that the report called missing, and that are still missing.
  std::vector<Gpu> gpus;
  Words other_jobs;                     // The other Slurm jobs that have a running task on the node.
  std::vector<Held> foreign_listeners;  // Other processes that listen on the job's ports.
  std::optional<Held> stray_client;     // A process of the job that is connected to the request's `api_port`.
};
BOOST_DESCRIBE_STRUCT(AgentMessage, (),
                      (node, time, busy, report, missing_paths, gpus, other_jobs, foreign_listeners, stray_client))

struct Peer {
  std::string name;
  std::string address;
  int port = 0;
};
BOOST_DESCRIBE_STRUCT(Peer, (), (name, address, port))

/// What the supervisor posts to each agent once all have reported.
struct Introduction {
  std::string password;
  int shift_index = 0;  // The first port shift that all nodes may still be able to claim.
  std::vector<Peer> peers;
};
BOOST_DESCRIBE_STRUCT(Introduction, (), (password, shift_index, peers))

struct IntroductionReply {
  std::string node;
  PortOffer ports;
  Words unreached;  // The peers that the agent could not reach.
};
BOOST_DESCRIBE_STRUCT(IntroductionReply, (), (node, ports, unreached))

Result<> write_agent_request(const record::JobDirectory& job, const AgentRequest& request);
Result<AgentRequest> read_agent_request(const record::JobDirectory& job);

/// Splits a message into short lines, each of which names its node. srun cuts a line of over 1,024 bytes, and mixes the
/// pieces with the output of other nodes.
Words lines_of(const AgentMessage& message);

class AgentMessageReader {
 public:
  /// The message that this line completes, if any.
  std::optional<AgentMessage> add(std::string_view line);

 private:
  std::map<std::string, std::string, std::less<>> unfinished_;
};

Json to_json(const std::vector<Gpu>& gpus);

/// Where each agent keeps its report, below `logs/`.
std::string node_report_name(std::string_view node);

}  // namespace srtctl::node
