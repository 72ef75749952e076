#include "srtctl/compile/description.hpp"

#include "srtctl/base/shell.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/launch/step_script.hpp"

namespace srtctl::compile {
namespace {

std::string indented(std::string_view text) {
  std::string out;
  for (const std::string_view line : split_lines(text)) out.append("  ").append(printable(line)) += '\n';
  return out;
}

std::string gpu_range(const std::vector<int>& gpus) {
  return gpus.size() > 2 ? fmt::format("{}-{}", gpus.front(), gpus.back()) : join_numbers(gpus);
}

std::string node_table(const plan::Plan& plan) {
  std::vector<Words> rows;
  for (const plan::Host& host : plan.hosts) {
    std::string node = host.name + (host.het_group ? fmt::format(" (group {})", *host.het_group) : "");
    for (const plan::Step& step : plan.steps) {
      const auto position = std::ranges::find(step.nodes, host.name);
      if (position == step.nodes.end()) continue;
      Words ports;
      for (const auto& [purpose, port] : step.ports) ports.push_back(fmt::format("{} {}", purpose, port));
      rows.push_back({std::exchange(node, ""), step.name, gpu_range(step.gpus_on(position - step.nodes.begin())),
                      join(ports, ", ")});
    }
    if (!node.empty()) rows.push_back({node, "(idle)", "", ""});
  }
  return format_table({"node", "step", "GPUs", "ports"}, rows);
}

std::string health_lines(const plan::Health& health) {
  std::string out;
  for (const plan::Probe& probe : health.probes) {
    Words awaited;
    for (const plan::Count& count : probe.counts) awaited.push_back(count_of(count.at_least, count.label));
    out += fmt::format("{} http://{}:{}{}{}{}\n", probe.body.empty() ? "GET " : "POST", probe.address, probe.port,
                       probe.path, awaited.empty() ? "" : " lists ", join(awaited, " and "));
  }
  return out;
}

std::string step_heading(const plan::Step& step) {
  return fmt::format("Step {} ({}{}{})", step.name, name_of(step.stage), step.after.empty() ? "" : ", after ",
                     join(step.after, ", "));
}

std::string benchmark_line(const plan::Benchmark& benchmark) {
  std::string line = fmt::format("Benchmark{}: {}", benchmark.is_listed ? " " + benchmark.name : "", benchmark.type);
  if (const auto& search = benchmark.search) {
    line += fmt::format(", searching concurrency {} to {}", search->low, search->high);
  } else if (!benchmark.concurrencies.empty()) {
    line += " at concurrency " + join_numbers(benchmark.concurrencies, ", ");
  }
  return line + "\n";
}

std::string summary_lines(const plan::Plan& plan) {
  const auto hours = plan.most_gpu_hours();
  const plan::GpuCounts gpus = plan.gpus();
  std::string lines = fmt::format("{} with {}, {} of them in workers\n{}\n", count_of(plan.nodes, "node"),
                                  count_of(gpus.allocated, "GPU"), gpus.working,
                                  hours ? fmt::format("At most {:.4g} GPU-hours, at the time limit of {}", *hours,
                                                      format_duration(plan.time_limit_s))
                                        : "No time limit");
  for (const plan::Benchmark& benchmark : plan.benchmarks) lines += benchmark_line(benchmark);
  return lines + fmt::format("Output: {}\n", plan.job_directory);
}

}  // namespace

std::string describe_plan(const plan::Plan& plan, bool colour) {
  std::string out;
  const auto section = [&](const std::string& heading, std::string_view body) {
    if (!body.empty()) out += styled(printable(heading), Style::bold, colour) + "\n" + indented(body) + "\n";
  };
  section(plan.variant.empty() ? plan.name : fmt::format("{} ({})", plan.name, plan.variant), summary_lines(plan));
  section("Nodes", node_table(plan));
  section(fmt::format("Ready within {} when", format_duration(plan.health.timeout_s)), health_lines(plan.health));
  section("Batch script", launch::batch_script(plan));
  for (const auto& [name, text] : plan.file_texts) section("File logs/" + name, text);
  for (const plan::Step& step : plan.steps) {
    section(step_heading(step), "$ " + shell_join(launch::srun_command(plan, step)) + "\n" +
                                    (step.shell ? launch::step_script(plan, step) : ""));
  }
  return out;
}

}  // namespace srtctl::compile
