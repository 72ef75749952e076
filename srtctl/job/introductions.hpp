#pragma once

#include "srtctl/job/context.hpp"
#include "srtctl/node/agent_protocol.hpp"

namespace srtctl::job {

/// Introduces the agents of a job to one another. That proves that the nodes reach each other at their addresses, and
/// finds ports that all of them can claim.
class Introductions {
 public:
  /// `reports` are in the order of the allocation, and must outlive this object. Their `ports` are updated. In the end
  /// either `on_agreed` is called, or the job fails.
  Introductions(const Context& context, std::string password, OrderedMap<node::NodeReport*> reports,
                Callback on_agreed);

 private:
  bool refuse_shared_address() const;
  void begin_round();
  std::vector<node::Peer> peers_of(std::size_t position) const;
  void end_round();
  int latest_shift_index() const;

  const Context& context_;
  std::string password_;
  OrderedMap<node::NodeReport*> reports_;
  Callback on_agreed_;
  int rounds_ = 0;
  std::size_t open_ = 0;
  /// Each pair is a node, and a node that it could not reach.
  std::vector<std::pair<std::string, std::string>> broken_links_;
  Lifeline lifeline_;
};

/// The node that is at one end of every broken link. Empty if there is not exactly one such node.
std::string node_to_blame(const std::vector<std::pair<std::string, std::string>>& broken_links);

}  // namespace srtctl::job
