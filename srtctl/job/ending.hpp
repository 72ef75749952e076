#pragma once

#include "srtctl/job/context.hpp"
#include "srtctl/job/inquest.hpp"
#include "srtctl/job/provenance.hpp"
#include "srtctl/power/collector.hpp"
#include "srtctl/results/read.hpp"

namespace srtctl::job {

/// Decides how a job ends, and writes its records. Several failures and signals may arrive at once.
class Ending {
 public:
  struct Callbacks {
    Callback on_decided;      // Called once, when the job must wind down.
    Callback on_insisted;     // Called at a second Ctrl-C.
    Callback on_told_to_end;  // Called at a cancel or at the time limit. Nothing may delay the end after that.
    Callback on_out_of_time;  // Slurm is about to kill the job, so the records cannot wait for the steps.
  };

  Ending(const Context& context, Callbacks callbacks);

  void complete() { decide(record::Status::completed); }
  /// Takes effect on a later turn of the loop.
  void fail(record::Cause cause);
  /// Fails the job if its own files cannot be written.
  void check(const Result<>& written);

  /// Whether the job has failed, or is winding down.
  bool is_near() const { return decided_ || verdict_.cause; }
  bool was_signalled() const { return signalled_; }
  const record::Verdict& verdict() const { return verdict_; }

  /// Writes the lock file, the verdict, the results and the bundle. A second call keeps the verdict, and bundles the
  /// logs again.
  void write_records(const Provenance& provenance, const NodeWatch::Nodes& nodes, const power::Outcome* power);

 private:
  void on_signal(int signal);
  void on_time_warning();
  void interrupt(std::string_view slurm_state);
  void decide(record::Status status);
  void warn_of_old_image();
  void conclude_verdict(const power::Outcome* power);
  void fail_afterwards(record::Cause cause);

  const Context& context_;
  Callbacks callbacks_;
  Instant started_ = now();
  Instant failed_at_;
  record::Verdict verdict_{.started_at = unix_now()};
  results::Results results_;
  bool cause_is_an_exit_ = false;
  bool decided_ = false;
  bool signalled_ = false;
  bool concluded_ = false;
  SignalWatch signals_;
  std::optional<Inquest> inquest_;
  Timer decision_;
  Timer hurry_;
  Timer time_limit_;
};

/// Whether a line of a job's log belongs to the copy of the verdict that ends it.
bool is_closing_line(std::string_view line);

}  // namespace srtctl::job
