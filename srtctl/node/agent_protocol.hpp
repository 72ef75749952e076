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
};
BOOST_DESCRIBE_STRUCT(NodeNeeds, (), (ports, paths))

struct AgentRequest {
  std::string network_interface;
  bool check_clock = false;
  bool list_gpus = false;
  bool follow_gpus = false;  // List them in each heartbeat too, until the servers are ready.
  std::string head;          // The supervisor's node,
  std::string head_watcher;  // and the one whose agent watches it.
  OrderedMap<NodeNeeds> nodes;
};
BOOST_DESCRIBE_STRUCT(AgentRequest, (),
                      (network_interface, check_clock, list_gpus, follow_gpus, head, head_watcher, nodes))

/// A port or a GPU that is in use.
struct Held {
  int number = 0;
  std::string holder;
};
BOOST_DESCRIBE_STRUCT(Held, (), (number, holder))

struct NodeReport {
  std::string address;  // Empty if it has none that other nodes could use.
  bool has_interface = false;
  std::string architecture;
  std::string kernel;
  int cpus = 0;  // That the job's steps may use.
  std::string visible_devices;
  std::vector<Held> taken_ports;
  Words missing_paths;
  std::vector<Gpu> gpus;
  std::vector<Held> held_gpus;
  std::string clock_fault;  // What the node's time service says, if that is "not synchronised".
};
BOOST_DESCRIBE_STRUCT(NodeReport, (),
                      (address, has_interface, architecture, kernel, cpus, visible_devices, taken_ports, missing_paths,
                       gpus, held_gpus, clock_fault))

struct AgentMessage {
  std::string node;
  double time = 0;    // Unix time on the node.
  bool busy = false;  // Its processors, disks or network have done real work since the last message.
  std::optional<NodeReport> report;
  Words missing_paths;  // Those of the report that are still missing.
  std::vector<Gpu> gpus;
};
BOOST_DESCRIBE_STRUCT(AgentMessage, (), (node, time, busy, report, missing_paths, gpus))

Result<> write_agent_request(const record::JobDirectory& job, const AgentRequest& request);
Result<AgentRequest> read_agent_request(const record::JobDirectory& job);

/// srun cuts a line of over 1,024 bytes, and mixes the pieces with other nodes'. So a message travels as short lines,
/// each of which names its node.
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
