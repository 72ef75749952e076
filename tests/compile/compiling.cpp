#include "tests/compile/compiling.hpp"

#include "srtctl/plan/references.hpp"

namespace srtctl::test {

compile::Compilation compiled(const std::string& text, const Words& edits, compile::Settings settings) {
  for (const std::string& edit : edits) {
    settings.edits.push_back(must(contains(edit, "=") ? recipe::parse_set(edit) : recipe::parse_unset(edit)));
  }
  settings.working_directory = "/site";
  return compile::compile(Source{"r.yaml", text}, "", settings);
}

std::string example(const std::string& name) {
  return must(read_file(source_root() / "recipes/examples" / (name + ".yaml")));
}

plan::Plan planned(const compile::Compilation& compilation) {
  if (compilation.variants.empty() || !compilation.variants.front().plan)
    throw std::runtime_error(render_text(compilation.findings()));
  return on_numbered_hosts(*compilation.variants.front().plan);
}

plan::Plan on_numbered_hosts(const plan::Plan& plan) {
  std::vector<plan::Host> hosts;
  for (int i = 0; i < plan.nodes; ++i) hosts.push_back({fmt::format("n{}", i), fmt::format("10.0.0.{}", i)});
  return plan::resolve(plan, "7", hosts);
}

const plan::Step& step_of(const plan::Plan& plan, std::string_view name) {
  if (const plan::Step* step = plan.find_step(name)) return *step;
  throw std::runtime_error(fmt::format("there is no step {}", name));
}

Words findings_of(const compile::Compilation& compilation) {
  Words lines;
  const Diagnostics findings = compilation.findings();
  for (const Diagnostic& finding : findings.items())
    lines.push_back(fmt::format("{}[{}] {}", name_of(finding.severity), finding.name, finding.message));
  return lines;
}

}  // namespace srtctl::test
