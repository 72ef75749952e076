// The scripts of launchers/container/, on this machine, with stand-ins for what they would install.

#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

class Scripts : public Test {
 protected:
  Scripts() { here.environment["PATH"] = here.path("bin").native() + ":" + here.environment["PATH"]; }

  void stand_in(const std::string& name, const std::string& body) {
    here.write("bin/" + name, "#!/bin/bash\n" + body + "\n", 0777);
  }

  static Words command(const std::string& script, Words words) {
    words.insert(words.begin(), {"bash", source_root() / "launchers/container" / script});
    return words;
  }

  /// Each $CONTAINER is a Python installation of its own. pip logs its calls, and makes a wheel if asked.
  void stand_in_for_python() {
    stand_in("python3", fmt::format(R"(if [[ $1 == -c ]]; then mkdir -p {0}/$CONTAINER; echo {0}/$CONTAINER; exit; fi
echo "$CONTAINER ${{*:3}}" >>{0}/pip.log
while (($#)); do if [[ $1 == --dest || $1 == --wheel-dir ]]; then touch "$2/dynamo.whl"; fi; shift; done)",
                                    here.root()));
  }

  Outcome install_in(const std::string& container, const Words& source) {
    here.environment["CONTAINER"] = container;
    Words words{here.path("cache")};
    append(words, source);
    return here.run(command("install-dynamo.sh", words));
  }

  Workspace here;
};

}  // namespace

TEST_F(Scripts, TasksThatShareAContainerInstallOnce) {
  stand_in_for_python();
  here.environment["CONTAINER"] = "a";
  std::vector<std::unique_ptr<Background>> tasks;
  for (int i = 0; i < 4; ++i) tasks.push_back(here.start(command("install-dynamo.sh", {"cache", "release", "1.2.3"})));
  for (const auto& task : tasks) EXPECT_EQ(task->wait().status, 0);
  EXPECT_THAT(split_lines(here.read("pip.log")), ElementsAre(EndsWith("ai-dynamo-runtime==1.2.3 ai-dynamo==1.2.3")));
}

TEST_F(Scripts, WheelsAreFetchedOnceForAllContainers) {
  stand_in_for_python();
  for (const char* container : {"a", "b"}) EXPECT_EQ(install_in(container, {"wheel", "1.5.dev1"}).status, 0);
  EXPECT_THAT(split_lines(here.read("pip.log")),
              ElementsAre(StartsWith("a download"), StartsWith("a install"), StartsWith("b install")));
}

TEST_F(Scripts, NvidiasIndexIsAskedUnlessAnotherOrNoneIsNamed) {
  stand_in_for_python();
  EXPECT_EQ(install_in("a", {"release", "1.5.dev1"}).status, 0);
  here.environment["DYNAMO_INDEX_URL"] = "https://mirror.example/a b";
  EXPECT_EQ(install_in("b", {"wheel", "1.5.dev1"}).status, 0);
  here.environment["DYNAMO_INDEX_URL"] = "";
  EXPECT_EQ(install_in("c", {"release", "1.5.dev1"}).status, 0);
  EXPECT_THAT(split_lines(here.read("pip.log")), ElementsAre(HasSubstr("--extra-index-url https://pypi.nvidia.com "),
                                                             HasSubstr("--extra-index-url https://mirror.example/a b "),
                                                             HasSubstr("--no-index"), Not(HasSubstr("index"))));
}

TEST_F(Scripts, AFailedFetchFailsTheStepAndLeavesNothingToReuse) {
  stand_in("python3", "[[ $1 == -c ]] && echo .");
  EXPECT_NE(install_in("a", {"wheel", "1"}).status, 0);
  stand_in_for_python();
  EXPECT_EQ(install_in("a", {"wheel", "1"}).status, 0);
  EXPECT_THAT(here.read("pip.log"), StartsWith("a download"));
}

TEST_F(Scripts, ABuildIsPatchedAndKeptUnderTheCommitThatItsNameStandsFor) {
  stand_in_for_python();
  stand_in("cargo", "");
  stand_in("protoc", "");
  stand_in("maturin", fmt::format("cat Cargo.toml >>{}", here.path("built")));
  const auto commit = [&](const std::string& manifest) {
    here.write("repo/lib/bindings/python/Cargo.toml", manifest);
    EXPECT_EQ(here.run({"bash", "-c",
                        "cd repo && git init -q && git add . && git -c user.name=t -c user.email=t@t commit -qm t"})
                  .status,
              0);
  };
  const Words source{"source", here.path("repo"), "HEAD", "tokio = { path = \"a&b\" }"};
  commit("tokio = \"1\"\ntokio-util = \"1\"\n");
  for (const char* container : {"a", "b"}) EXPECT_EQ(install_in(container, source).status, 0);
  commit("moved\n");
  EXPECT_EQ(install_in("c", source).status, 0);
  EXPECT_EQ(here.read("built"), "tokio = { path = \"a&b\" }\ntokio-util = \"1\"\nmoved\n");
}

TEST_F(Scripts, StagingFollowsLinksAndCopiesOnlyWhatDiffers) {
  here.write("model/sub dir/a b.bin", "weights");
  std::filesystem::create_symlink(here.write("blobs/1", "config"), here.path("model/config.json"));
  const Words stage = command("stage-model.sh", {here.path("model"), here.path("local/m")});
  EXPECT_THAT(here.run(stage).out, HasSubstr("copied"));
  EXPECT_FALSE(std::filesystem::is_symlink(here.path("local/m/config.json")));
  EXPECT_THAT(here.run(stage).out, HasSubstr("up to date"));
  here.write("local/m/sub dir/a b.bin", "cut");
  EXPECT_THAT(here.run(stage).out, HasSubstr("copied"));
  EXPECT_EQ(here.read("local/m/sub dir/a b.bin"), "weights");
  EXPECT_NE(here.run(command("stage-model.sh", {here.path("gone"), here.path("local/n")})).status, 0);
}

TEST_F(Scripts, ASetupScriptIsFoundAmongThePatchesAndItsFailureCounts) {
  here.write("configs/patches/s.sh", "exit 3");
  EXPECT_EQ(here.run(command("run-setup-script.sh", {"configs", "s.sh"})).status, 3);
  EXPECT_THAT(here.run(command("run-setup-script.sh", {"configs", "other.sh"})).out, HasSubstr("warning"));
}

TEST_F(Scripts, AServiceComesFromTheConfigsFirstAndItsDataGoesWithIt) {
  const Words start = command("start-with-fresh-data.sh", {"configs", "store", "--data", "more"});
  EXPECT_THAT(here.run(start).out, HasSubstr("neither in the configs folder nor in the image"));
  stand_in("store", "exit 4");
  EXPECT_EQ(here.run(start).status, 4);
  here.write("configs/store", "#!/bin/bash\necho $2\nexec sleep 600\n", 0777);
  const auto running = here.start(start);
  ASSERT_TRUE(eventually([&] { return running->out().ends_with('\n'); }));
  const Path data = trim(running->out());
  EXPECT_TRUE(is_folder(data));
  running->signal(SIGTERM);
  running->wait();
  EXPECT_FALSE(path_exists(data));
}

TEST_F(Scripts, ACancelWhileApptainersFolderIsMadeStartsNothingAndLeavesNothing) {
  // Like Slurm, this mktemp signals every process of the task. It does so before it prints the folder's name.
  stand_in("mktemp", R"(name=$(command -p mktemp "$@"); kill -TERM 0; echo "$name")");
  stand_in("apptainer", "echo started");
  here.environment["APPTAINER_TMPDIR"] = here.path("scratch");
  ASSERT_TRUE(make_directories(here.path("scratch")));
  const Outcome outcome = here.run(command("run-in-apptainer.sh", {"writable", "exec", "image.sif", "true"}));
  EXPECT_EQ(outcome.status, 143);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(list_folder(here.path("scratch")), IsEmpty());
}

TEST_F(Scripts, ASidecarStartsOnceTheEngineListensAndEndsItWithItself) {
  const std::string port = std::to_string(free_port());
  const Outcome outcome =
      here.run(command("run-with-sidecar.sh", {port, "60", "3", "bash", "-c", "exit 5", "/usr/bin/python3", "-m",
                                               "http.server", "--bind", "127.0.0.1", port}));
  EXPECT_EQ(outcome.status, 5) << outcome;
  EXPECT_EQ(here.run(command("run-with-sidecar.sh", {port, "60", "1", "true", "bash", "-c", "exit 6"})).status, 6);
}

TEST_F(Scripts, EachNodeGetsItsOwnMask) {
  here.environment["SLURMD_NODENAME"] = "n1";
  EXPECT_EQ(here.run(command("mask-gpus.sh", {"MASK", "n10=0,1,2,3 n1=2,3", "printenv", "MASK"})).out, "2,3\n");
}

}  // namespace srtctl::test
