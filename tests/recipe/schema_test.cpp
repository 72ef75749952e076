#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Schemas, TheCheckedInOnesAndTheReferencePageAreCurrent) {
  const Workspace here;
  const OrderedMap<Words> generated{{"schemas/recipe.schema.json", {"schema"}},
                                    {"schemas/cluster.schema.json", {"schema", "--cluster"}},
                                    {"docs/recipe-reference.md", {"schema", "--markdown"}}};
  for (const auto& [file, command] : generated) {
    EXPECT_TRUE(here.srtctl(command).out == must(read_file(source_root() / file)))
        << file << " is stale: run tests/compile/regenerate";
  }
}

TEST(Schemas, AValidatorAcceptsTheExamplesAndRefusesAMisspeltKey) {
  const Workspace here;
  const auto validate = [&](const std::string& schema, const std::vector<Path>& files) {
    Words argv{"/usr/bin/python3", source_root() / "tests/recipe/check_schema.py", source_root() / "schemas" / schema};
    argv.insert(argv.end(), files.begin(), files.end());
    return here.run(argv);
  };
  std::vector<Path> recipes = list_folder(source_root() / "recipes/examples");
  std::erase_if(recipes, [](const Path& file) { return file.filename() == "schema-1.yaml"; });
  for (const Outcome& outcome : {validate("recipe.schema.json", recipes),
                                 validate("cluster.schema.json", list_folder(source_root() / "launchers/clusters"))}) {
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
  const std::string good = must(read_file(source_root() / "recipes/examples/sglang-single.yaml"));
  for (const std::string& bad :
       {replace_all(good, "workers", "wrokers"), replace_all(good, "nodes: 1", "nodes: some")}) {
    EXPECT_THAT(validate("recipe.schema.json", {here.write("bad.yaml", bad)}).out, HasSubstr("bad.yaml"));
  }
}

}  // namespace srtctl::test
