#include "srtctl/base/version.hpp"
#include "srtctl/cli/help.hpp"

namespace srtctl::cli {
namespace {

/// Escapes a line for roff, in which a leading dot, a leading quote and a backslash are special.
std::string roff_line(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq") + "\n";
}

std::string manual_entry(const Command& command) {
  std::string page =
      fmt::format(".SS {}", roff_line(usage_of(command))) + roff_line(command.summary + ". " + command.details);
  for (const Option& option : command.options)
    page += ".TP\n.B " + roff_line(spelling_of(option)) + roff_line(description_of(option));
  page += ".PP\n.RS\n.EX\n";
  for (const std::string& example : command.examples) page += roff_line(example);
  return page + ".EE\n.RE\n";
}

Result<int> run_manual(const Arguments&) {
  std::string page = fmt::format(R"(.TH SRTCTL 1 "" "srtctl {}"
.SH NAME
srtctl \- run multi-node LLM inference benchmarks on Slurm
.SH SYNOPSIS
.B srtctl
COMMAND [OPTIONS]
.SH DESCRIPTION
srtctl compiles a YAML recipe into a plan, runs it as a Slurm job, measures throughput, latency and power, and gathers
every host's files into one bundle.
The exit status is 0 for success, 1 for a failure or findings, and 2 for bad usage.
)",
                                 version());
  std::optional<Group> group;
  for (const Command& command : all_commands()) {
    if (command.group == Group::internal) continue;
    if (std::exchange(group, command.group) != command.group)
      page += fmt::format(".SH {}\n", to_upper(heading_of(command.group)));
    page += manual_entry(command);
  }
  print(page + R"(.SH ENVIRONMENT
.TP
.B SRTSLURM_CONFIG
The cluster file. Without it, srtslurm.yaml is looked for here and in the two folders above.
.TP
.B NO_COLOR
Turns colour off.
)");
  return kSuccess;
}

const Registration kManualCommand{{.name = "manual",
                                   .group = Group::setup,
                                   .summary = "Print the manual page",
                                   .examples = {"srtctl manual | man -l -"},
                                   .run = run_manual}};

}  // namespace
}  // namespace srtctl::cli
