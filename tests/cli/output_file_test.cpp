// A command that writes among the user's files replaces only what it wrote itself.

#include "tests/support/jobs.hpp"

namespace srtctl::test {
namespace {

/// Runs `command` twice, edits the `file` that it wrote, and expects the edit to last until `--force` is given.
void expect_edits_to_last(const Workspace& space, Words command, const Path& file) {
  for (int round = 0; round < 2; ++round) {
    const Outcome done = space.srtctl(command);
    ASSERT_EQ(done.status, 0) << done;
  }
  const std::string edited = "# Mine.\n" + space.read(file);
  space.write(file, edited);
  const Outcome refused = space.srtctl(command);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr(file.native()), HasSubstr("--force")));
  EXPECT_EQ(space.read(file), edited);
  command.emplace_back("--force");
  EXPECT_EQ(space.srtctl(command).status, 0);
  EXPECT_NE(space.read(file), edited);
}

}  // namespace

TEST(EditedFiles, AreNotOverwritten) {
  const Workspace space;
  space.write("v.yaml", "base: {name: a}\noverride_b: {name: b}\n");
  space.write("recipe.yaml", short_recipe());
  expect_edits_to_last(space, {"resolve-override", "-f", "v.yaml"}, "v_b.yaml");
  expect_edits_to_last(space, {"migrate", "-f", source_root() / "recipes/examples/schema-1.yaml", "-o", "m.yaml"},
                       "m.yaml");
  expect_edits_to_last(space, {"schema", "-o", "s.json"}, "s.json");
  expect_edits_to_last(space, {"render", "-f", "recipe.yaml", "--simulate", "--to", "r"}, "r/sbatch_script.sh");
}

TEST(EditedFiles, ACopyOfAPrivateRecipeIsPrivate) {
  const Workspace space;
  space.write("v.yaml", "base: {name: a}\noverride_b: {name: b}\n", 0600);
  space.write("old.yaml", must(read_file(source_root() / "recipes/examples/schema-1.yaml")), 0600);
  space.srtctl({"resolve-override", "-f", "v.yaml"});
  space.srtctl({"migrate", "-f", "old.yaml", "-o", "new.yaml"});
  EXPECT_EQ(space.run({"stat", "--format=%a", "v_b.yaml", "new.yaml"}).out, "600\n600\n");
}

TEST(EditedFiles, AVariantThatNobodyEditedFollowsItsSource) {
  const Workspace space;
  for (const std::string name : {"first", "second"}) {
    space.write("v.yaml", "base: {name: a}\noverride_b: {name: " + name + "}\n");
    EXPECT_EQ(space.srtctl({"resolve-override", "-f", "v.yaml"}).status, 0);
    EXPECT_THAT(space.read("v_b.yaml"), HasSubstr(name));
  }
}

}  // namespace srtctl::test
