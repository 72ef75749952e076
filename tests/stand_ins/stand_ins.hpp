#pragma once

#include "tests/support/harness.hpp"

namespace srtctl::test {

/// Programs that run in `space` then find the stand-in drivers. Files in its `gpus/` change what NVML reads.
inline void install_stand_in_drivers(Workspace& space) {
  space.environment["LD_LIBRARY_PATH"] =
      (build_root() / "tests/stand_ins").native() + ":" + space.environment.get("LD_LIBRARY_PATH");
  space.environment["STAND_IN_GPUS"] = space.path("gpus");
}

}  // namespace srtctl::test
