#pragma once

// One run of srun. What srun and the tasks print on standard error is turned into the calls of a step's handlers.

#include "srtctl/launch/terminator.hpp"

namespace srtctl::launch {

/// The unpacked root that a step is to start in. Without a name, the step unpacks its own.
struct RootToJoin {
  std::string name;
  std::string log;  // Takes the runtime's lines, so that a failed attempt does not stand in the step's own log.

  /// This replaces `--container-image`. Without `no_exec`, pyxis would also join the holder's namespaces, and ignore
  /// the step's mounts.
  std::string srun_option() const { return "--container-name=" + name + ":no_exec"; }
};

/// How the steps of one allocation are started and signalled.
struct Srun {
  EventLoop& loop;
  Path program;
  TextMap environment;
  Terminator terminator;

  Result<std::unique_ptr<Launched>> start(const plan::Plan& plan, const plan::Step& step, StepHandlers handlers,
                                          const RootToJoin& root = {});
};

}  // namespace srtctl::launch
