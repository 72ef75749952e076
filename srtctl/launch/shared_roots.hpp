#pragma once

// pyxis unpacks an image anew for each step. Here the steps of a node that leave the image as it is share one unpacked
// root, so that it is unpacked once.
//
// Giving those steps one `--container-name` would not do. Steps that start together would race to create that root, and
// pyxis keeps a named root after the job unless the site has set `container_scope=job`. So an unnamed step, the holder,
// unpacks the image and then sleeps. pyxis calls its root JOB.STEP, and deletes it when the holder ends. The other
// steps, the guests, start in that root by that name. If a guest cannot, it unpacks a copy of its own.

#include <map>

#include "srtctl/launch/launcher.hpp"

namespace srtctl::launch {

/// The unpacked root that a step is to start in. Without a name, the step unpacks its own.
struct RootToJoin {
  std::string name;
  std::string log;  // Takes the runtime's lines, so that a failed attempt does not stand in the step's own log.

  /// This replaces `--container-image`. Without `no_exec`, pyxis would also join the holder's namespaces, and ignore
  /// the step's mounts.
  std::string srun_option() const { return "--container-name=" + name + ":no_exec"; }
};

/// The names of the steps that share an unpacked root with `step`, itself among them. Empty if it shares none.
Words steps_sharing_root(const plan::Plan& plan, const plan::Step& step);

class SharedRoots {
 public:
  using RunSrun = std::function<Result<std::unique_ptr<Launched>>(const plan::Plan&, const plan::Step&, StepHandlers,
                                                                  const RootToJoin&)>;

  SharedRoots(EventLoop& loop, RunSrun run_srun) : loop_(loop), run_srun_(std::move(run_srun)) {}

  /// Starts any step, in a shared root if it may have one. `plan` must outlive the step.
  Result<std::unique_ptr<Launched>> start(const plan::Plan& plan, const plan::Step& step, StepHandlers handlers);

 private:
  class Root;
  class Guest;

  EventLoop& loop_;
  RunSrun run_srun_;
  std::map<Words, std::weak_ptr<Root>> roots_;  // By the steps that share each.
  int holders_ = 0;
};

}  // namespace srtctl::launch
