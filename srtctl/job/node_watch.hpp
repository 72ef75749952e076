#pragma once

#include <map>

#include "srtctl/job/introductions.hpp"

namespace srtctl::job {

/// Starts the agents, gathers their reports, and notices a node that is lost.
class NodeWatch {
 public:
  struct Node {
    std::optional<node::NodeReport> report;
    /// The node's clock minus ours, from the message in which that difference was smallest. A message's delay can only
    /// make the difference larger.
    double clock_offset_s = 0;
    int messages = 0;
    int silent_ticks = 0;         // The heartbeat periods since the last message.
    bool knocking = false;        // Whether node::check_alive() is at work on the node.
    std::vector<node::Gpu> gpus;  // As last seen.
    Words other_jobs;             // As last seen.
  };
  using Nodes = std::map<std::string, Node, std::less<>>;

  /// If two clocks differ by more seconds than this, a window by one clock does not match the samples by the other.
  static constexpr double kClockTolerance = 0.5;

  /// `on_reported` is called once, when every node has reported and they have reached each other.
  NodeWatch(const Context& context, Callback on_reported);

  void stop();
  void kill();
  bool is_running() const { return running_ > 0; }
  /// Called when the last agent has ended.
  Callback on_ended;

  const Nodes& nodes() const { return nodes_; }
  /// What the nodes have agreed to add to the movable ports.
  int port_shift() const;
  const Words& lost_nodes() const { return lost_; }
  /// When some node last did real work.
  Instant last_busy() const { return last_busy_; }

 private:
  Result<> start_agents();
  void on_message(std::string_view line);
  void note_other_processes(const node::AgentMessage& message, Node& node);
  void introduce();
  void on_agent_lost(const launch::TaskEnd& end);
  void tick();
  void knock(const std::string& name);
  void lose(const std::string& name, const std::string& how);

  const Context& context_;
  Callback on_reported_;
  node::AgentRequest request_;
  Nodes nodes_;
  bool have_reported_ = false;
  std::optional<Introductions> introductions_;
  node::AgentMessageReader messages_;
  Words lost_;
  Instant started_ = now();
  Instant last_busy_ = now();
  bool stopping_ = false;
  int running_ = 0;
  Lifeline lifeline_;
  Timer ticker_;
  Timer grace_;
  std::vector<std::unique_ptr<launch::Launched>> agents_;
};

}  // namespace srtctl::job
