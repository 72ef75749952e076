#include "srtctl/matrix/table.hpp"

#include "srtctl/base/terminal.hpp"

namespace srtctl::matrix {
namespace {

std::string describe_sizes(const Json& worker) {
  std::string text = "tp" + plain_text(worker["tp"]);
  for (const std::string_view size : {"pp", "dcp-size", "pcp-size", "dwdp-size", "ep"}) {
    if (worker[size].integer() > 1) text += fmt::format(" {}{}", split(size, '-').front(), plain_text(worker[size]));
  }
  return text + (worker["dp-attn"].boolean() == true ? " dpa" : "");
}

}  // namespace

std::string describe_topology(const Row& row) {
  if (!row.is_multinode()) return describe_sizes(row.fields);
  const auto role = [&](std::string_view name, std::string_view letter) {
    return fmt::format("{}{} {}", plain_text(row.fields[name]["num-worker"]), letter, describe_sizes(row.fields[name]));
  };
  return gpus_of_role(row["decode"]) == 0 ? role("prefill", "x") : role("prefill", "P") + " + " + role("decode", "D");
}

std::string describe_size(const Rows& rows) {
  if (rows.empty()) return "no job";
  std::string size = fmt::format("{}, {}", count_of(std::ssize(rows), "job"), count_of(total_gpus(rows), "GPU"));
  if (rows.size() == 1) return size;
  return fmt::format("{} in all, at most {} in one", size, std::ranges::max_element(rows, {}, &Row::gpus)->gpus());
}

std::string rows_table(const Rows& rows) {
  std::vector<Words> lines;
  for (const Row& row : rows) {
    const std::string& speculation = row["spec-decoding"].text();
    lines.push_back({row.name(), row["runner"].text(), row.workload(),
                     describe_topology(row) + (speculation == "none" ? "" : ", " + speculation),
                     join_numbers(row.concurrencies(), ","), std::to_string(row.gpus()),
                     row.is_on("eval-only")  ? "only"
                     : row.is_on("run-eval") ? "yes"
                                             : ""});
  }
  return format_table({"key", "runner", "workload", "workers", "concurrency", "GPUs", "eval"}, lines) +
         describe_size(rows) + "\n";
}

}  // namespace srtctl::matrix
