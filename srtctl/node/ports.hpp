#pragma once

// A job must talk only to processes that it started. It claims its ports before anything starts, and then watches who
// listens on them.

#include "srtctl/node/agent_protocol.hpp"
#include "srtctl/node/processes.hpp"

namespace srtctl::node {

/// Keeps other srtctl jobs off a job's ports on this node. That works even while the job's servers are loading and do
/// not listen yet.
class PortClaim {
 public:
  /// `request` must outlive the PortClaim. `address` is the address that the job's servers may listen on.
  PortClaim(const AgentRequest& request, NodeNeeds needs, std::string address)
      : request_(request), needs_(std::move(needs)), address_(std::move(address)) {}

  /// Tries the request's shifts in order, from the index `first`. Claims the ports with the first shift at which all of
  /// them are free.
  PortOffer claim(int first);

  /// The ports, with the claimed shift added.
  std::vector<int> ports() const;
  int shift() const { return shift_; }

 private:
  /// Returns the ports that could not be claimed. Their holders are not filled in.
  std::vector<Held> try_to_claim(const std::vector<int>& wanted);

  const AgentRequest& request_;
  NodeNeeds needs_;
  std::string address_;
  int shift_ = 0;
  std::vector<Descriptor> claims_;
};

class PortWatch {
 public:
  /// `own_addresses` are the addresses at which this node is reached. `processes` must outlive the PortWatch.
  PortWatch(const JobProcesses& processes, Words own_addresses)
      : processes_(processes), own_addresses_(std::move(own_addresses)) {}

  /// The processes outside the job that have begun to listen on one of `ports` since the last call.
  std::vector<Held> new_foreign_listeners(const std::vector<int>& ports);

  /// A process of the job that has connected to `port`, on this node or on `server`, since the last call.
  std::optional<Held> own_client_of(const std::string& server, int port);

 private:
  const JobProcesses& processes_;
  Words own_addresses_;
  std::set<unsigned> judged_;
};

/// Closes to the network the listening sockets of this process's descendants, by tying them to the loopback device.
class ListenerConfiner {
 public:
  /// Closes the sockets that have begun to listen since the last call. Returns those that it could not close.
  std::vector<Held> confine_new_listeners();

 private:
  std::set<unsigned> judged_;
};

}  // namespace srtctl::node
