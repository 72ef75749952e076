#pragma once

// pyxis unpacks an image anew for each step. Here the steps of a node that leave the image as it is share one unpacked
// root, so that it is unpacked once.
//
// Giving those steps one `--container-name` would not do. Steps that start together would race to create that root, and
// pyxis keeps a named root after the job unless the site has set `container_scope=job`. So an unnamed step, the holder,
// unpacks the image and then sleeps. pyxis calls its root JOB.STEP, and deletes it when the holder ends. The other
// steps, the guests, start in that root by that name. If a guest cannot, it unpacks a copy of its own.

#include <map>

#include "srtctl/launch/slurm_step.hpp"

namespace srtctl::launch {

/// The names of the steps that share an unpacked root with `step`, itself among them. Empty if it shares none.
Words steps_sharing_root(const plan::Plan& plan, const plan::Step& step);

class SharedRoots {
 public:
  explicit SharedRoots(Srun& srun) : srun_(srun) {}

  /// Starts any step, in a shared root if it may have one. `plan` must outlive the step.
  Result<std::unique_ptr<Launched>> start(const plan::Plan& plan, const plan::Step& step, StepHandlers handlers);

 private:
  class Root;
  class Guest;

  Srun& srun_;
  std::map<Words, std::weak_ptr<Root>> roots_;  // By the steps that share each.
  int holders_ = 0;
};

}  // namespace srtctl::launch
