#pragma once

#include "srtctl/base/event_loop.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::node {

/// The supervisor cannot report the loss of its own node, and Slurm would keep the other nodes allocated for minutes.
/// So the agent of one other node watches the supervisor's node. If that node dies, the agent records the loss in the
/// job's directory and cancels the job.
class HeadWatch {
 public:
  HeadWatch(EventLoop& loop, record::JobDirectory job, std::string head);

 private:
  void check();
  void give_up();

  EventLoop& loop_;
  record::JobDirectory job_;
  std::string head_;
  std::string address_;
  bool has_answered_ = false;
  Timer timer_;
  Lifeline lifeline_;
};

/// Whether a HeadWatch has recorded the loss of the supervisor's node.
bool head_was_lost(const record::JobDirectory& job);

}  // namespace srtctl::node
