#pragma once

#include "srtctl/job/roll_call.hpp"

namespace srtctl::job {

/// After a benchmark has failed, an Inquest finds out whether a server is dying. A dying server fails requests for
/// seconds before its step ends. That end is the better cause, so the code that sees it destroys the Inquest.
class Inquest {
 public:
  /// `on_end` may destroy the Inquest.
  Inquest(const Context& context, Callback on_end);

  /// The fault of a server that has stopped serving but has not ended. Absent if all servers still serve.
  const std::optional<record::Cause>& finding() const { return finding_; }

 private:
  void judge(const std::vector<RollCall::Absence>& absent);

  const Context& context_;
  Callback on_end_;
  std::optional<record::Cause> finding_;
  Instant started_ = now();
  std::optional<RollCall> roll_call_;
  Timer timer_;
};

}  // namespace srtctl::job
