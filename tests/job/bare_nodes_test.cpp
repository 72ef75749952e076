// Jobs on a cluster that has no container runtime.

#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {

constexpr std::string_view kBareRecipe = R"(
schema: 2
name: bare
model: {path: "the model's", precision: fp8}
resources: {gpus_per_node: 0}
extra_mount: ["data (x):/data"]
setup_script: setup.sh
engine: {type: custom, command: "python3 /configs/server.py {port} {model}", health_path: /health}
roles: {agg: {nodes: 1, workers: 1, env: {ROWS: /data/rows, PROMPT: "describe /model"}}}
benchmark:
  type: custom
  command: cat /model/weights "/data/rows" >/logs/seen; echo "see /logs" >>"$SRT_LOG_DIR/seen"
)";

constexpr std::string_view kBareServer = R"(
import http.server, os, sys

print(open(sys.argv[2] + "/weights").read(), open(os.environ["ROWS"]).read(), os.environ["PROMPT"], flush=True)

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"data": [{"id": "a"}], "choices": [{"text": "a"}], "usage": {"completion_tokens": 1}}')
    do_POST = do_GET

http.server.ThreadingHTTPServer(("", int(sys.argv[1])), Handler).serve_forever()
)";

class BareNodes : public LabTest {};

TEST_F(BareNodes, AJobNeedsNoImageAndFindsItsFilesOnTheHost) {
  Lab lab(1);
  lab.append_to("srtslurm.yaml", "container_runtime: none\n");
  lab.write("recipe.yaml", kBareRecipe);
  lab.write("the model's/weights", "W");
  lab.write("data (x)/rows", "R");
  lab.write("configs/server.py", kBareServer);
  EXPECT_THAT(lab.srtctl({"apply", "-f", "recipe.yaml"}).err, HasSubstr("it is the setup script"));
  lab.write("configs/setup.sh", "echo is set up\n");
  lab.write("configs/dcgm-counters-noprof.csv", "the user's counters");

  const Outcome done = lab.srtctl({"apply", "-f", "recipe.yaml", "--wait", "-o", "my \"runs\", all"});
  ASSERT_EQ(done.status, 0) << done;
  const JobFiles job{{lab.path("my \"runs\", all/1")}};
  EXPECT_THAT(job.log("node01_agg_w0.out"), AllOf(HasSubstr("is set up"), HasSubstr("W R describe /model\n")));
  EXPECT_EQ(must(read_file(job.runtime() / "counters/dcgm-counters-noprof.csv")), "the user's counters");
  EXPECT_EQ(job.log("seen"), "WRsee /logs\n");
  EXPECT_THAT(lab.srtctl({"dry-run", "-f", "recipe.yaml"}).out, Not(HasSubstr("--container-")));
  EXPECT_THAT(lab.srtctl({"doctor"}).out, HasSubstr("none are used"));
}

TEST_F(BareNodes, InitFindsTheRuntimeThatTheClusterHas) {
  Lab lab(1);
  const auto proposal = [&] { return lab.srtctl({"init", "-o", "-"}).out; };
  EXPECT_THAT(proposal(), HasSubstr("container_runtime: pyxis"));
  lab.shadow_program("srun", "#!/bin/sh\n/usr/bin/srun \"$@\" 2>&1 | grep -v container\n");
  if (!process::find_program("apptainer")) {
    EXPECT_THAT(proposal(), HasSubstr("container_runtime: none"));
  }
  lab.shadow_program("apptainer", "#!/bin/sh\n");
  EXPECT_THAT(proposal(), HasSubstr("container_runtime: apptainer"));
}

}  // namespace srtctl::test
