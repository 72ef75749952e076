#include "srtctl/node/head_watch.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/node/agent_protocol.hpp"
#include "srtctl/node/liveness.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl::node {
namespace {

Path lost_head_note(const record::JobDirectory& job) { return job.logs() / "nodes/batch-host-lost.txt"; }

}  // namespace

HeadWatch::HeadWatch(EventLoop& loop, record::JobDirectory job, std::string head)
    : loop_(loop), job_(std::move(job)), head_(std::move(head)), timer_(loop) {
  check();
}

void HeadWatch::check() {
  if (address_.empty())
    address_ = read_json_file(job_.logs() / node_report_name(head_)).value_or(Json())["address"].text();
  if (address_.empty()) return timer_.after(kHeartbeatPeriod / 4, [this] { check(); });
  check_alive(loop_, address_, lifeline_, [this](bool answers) {
    // A host that has never answered is taken to be behind a firewall, and cannot be watched.
    if (!answers) return has_answered_ ? give_up() : void();
    has_answered_ = true;
    timer_.after(kHeartbeatPeriod, [this] { check(); });
  });
}

void HeadWatch::give_up() {
  // This node may be the one that is cut off. Then it cannot reach the controller either, and the supervisor reports
  // the fault.
  if (!process::output_of({{"scontrol", "show", "job", environment_variable("SLURM_JOB_ID")}}, Seconds(5)))
    return check();
  std::ignore = write_file(lost_head_note(job_), head_ + " does not answer on the network\n");
  std::ignore = process::run({{"scancel", job_.root.filename()}}, Seconds(10));
}

bool head_was_lost(const record::JobDirectory& job) { return path_exists(lost_head_note(job)); }

}  // namespace srtctl::node
