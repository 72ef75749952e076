#include "srtctl/base/json_record.hpp"
#include "srtctl/plan/host_paths.hpp"
#include "srtctl/plan/references.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

struct LacksItsLast {
  int first;
  int second;
};
BOOST_DESCRIBE_STRUCT(LacksItsLast, (), (first))

struct LacksItsMiddle {
  int first;
  std::string second;
  int third;
};
BOOST_DESCRIBE_STRUCT(LacksItsMiddle, (), (first, third))

}  // namespace

TEST(Plan, AMemberThatWouldNotBeStoredDoesNotCompile) {
  EXPECT_TRUE(detail::kIsDescribedWhole<plan::Step>);
  EXPECT_FALSE(detail::kIsDescribedWhole<LacksItsLast>);
  EXPECT_FALSE(detail::kIsDescribedWhole<LacksItsMiddle>);
}

TEST(Plan, ReferencesAreResolvedAndOtherTextStays) {
  const plan::Host host = plan::host_reference(1);
  plan::Plan made{.job_directory = "/out/⟦job⟧", .sbatch = {{{"nodes", "2"}}}};
  made.steps.push_back({.nodes = {host.name}, .argv = {host.address + ":80", "{node} $ip ⟦ip9⟧ ⟦⟦x⟧"}});
  const plan::Plan resolved = plan::resolve(made, "7", {{"a", "10.0.0.1"}, {"b", "10.0.0.2"}});
  EXPECT_EQ(resolved.job_directory, "/out/7");
  EXPECT_THAT(resolved.steps[0].nodes, ElementsAre("b"));
  EXPECT_THAT(resolved.steps[0].argv, ElementsAre("10.0.0.2:80", "{node} $ip ⟦ip9⟧ ⟦⟦x⟧"));
  EXPECT_EQ(to_json(must(plan::plan_from_json(to_json(resolved)))), to_json(resolved));
}

TEST(Plan, OnTheBareHostMountedPathsBecomeHostPaths) {
  plan::Step step{.image = "image",
                  .mounts = {{"/out/7/logs", "/logs"}, {"/my models", "/model"}},
                  .env = {{"A", "/model/a:/logs"}, {"B", "http://host/logs /logsx"}},
                  .argv = {"bash", "-lc", "ls /model >/logs/x", "--at=/model"}};
  plan::move_to_bare_host({}, step);
  EXPECT_THAT(step.argv, ElementsAre("bash", "-lc", "ls '/my models' >/out/7/logs/x", "--at=/my models"));
  EXPECT_EQ(step.env, (TextMap{{"A", "/my models/a:/out/7/logs"}, {"B", "http://host/logs /logsx"}}));
  EXPECT_EQ(step.image, "");
}

TEST(HostPaths, AValueThatOnlyMentionsAMountStaysText) {
  const std::vector<plan::Mount> mounts{{"/a \"b\"", "/model"}, {"tmpfs", "/model/cache"}};
  for (const char* text : {"describe /model", "/model is big", "http://host/model", "/models", "/model/cache/x"})
    EXPECT_EQ(plan::value_with_host_paths(text, mounts), text);
  EXPECT_EQ(plan::value_with_host_paths(R"({"draft": "/model/d"})", mounts), R"({"draft": "/a \"b\"/d"})");
}

TEST(HostPaths, OnlyAWholePathIsTranslated) {
  const std::vector<plan::Mount> mounts{{"/host", "/logs"}, {"/weights", "/model"}};
  for (const char* text : {"/models/x", "/data/logs", "./logs", "~/logs", "/logs.old", "/model-2", "$HOME/logs",
                           "${HOME}/logs", R"("$HOME"/logs)", "'/data'/logs", "$(pwd)/logs", "`pwd`/logs",
                           R"x("$(pwd)"/logs)x", "s3://logs/x", "file:///logs", "http://host:8000/model",
                           R"("http://$HOST:$PORT"/model)", "https://host/login?next=/logs", "me@host:/logs"}) {
    EXPECT_EQ(plan::value_with_host_paths(text, mounts), text);
    EXPECT_EQ(plan::script_with_host_paths(std::string("ls ") + text, mounts), std::string("ls ") + text);
  }
  EXPECT_EQ(plan::value_with_host_paths(R"(["http://a/logs","/logs"])", mounts), R"(["http://a/logs","/host"])");
  EXPECT_EQ(plan::script_with_host_paths("curl http://a/logs>/logs/x; `/model/run` \"$A\" \"/logs\"", mounts),
            "curl http://a/logs>/host/x; `/weights/run` \"$A\" \"/host\"");
}

TEST(HostPaths, AShellReadsEachHostPathWhole) {
  const Workspace space;
  const std::string host = "/it's $(a) \"b\" `c`";
  const std::string script = plan::script_with_host_paths(
      "# Don't.\n"
      R"(printf '%s\n' /logs "/logs/a" '/logs/b' --x=/logs ${UNSET:-/logs} "see /logs"; )"
      R"(sh -c "printf '%s\n' /logs/c")",
      {{host, "/logs"}});
  EXPECT_THAT(split_lines(space.run({"bash", "-c", script}).out),
              ElementsAre(host, host + "/a", host + "/b", "--x=" + host, host, "see /logs", host + "/c"));
}

}  // namespace srtctl::test
