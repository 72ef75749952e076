#include "srtctl/yaml/fields.hpp"

#include "srtctl/yaml/parse.hpp"
#include "srtctl/yaml/reference.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

struct Disk {
  std::string kind = "ssd";
  int count = 1;

  void fields(yaml::Fields& table) {
    table.add("kind", kind, "What it is.", {.choices = "ssd tape"});
    table.add("count", count, "How many.", {.min = 1});
  }
};

struct Machine {
  std::string name;
  bool shared = false;
  std::optional<double> watts;
  std::vector<Disk> disks;
  TextMap env;

  void fields(yaml::Fields& table) {
    table.add("name", name, "Its name.", {.required = true});
    table.add("shared", shared, "Whether others use it.");
    table.add("watts", watts, "Its limit.");
    table.add("disks", disks, "Its disks.", {.shorthand = "kind"});
    table.add("env", env, "Its variables.");
    table.unused("colour", "Its colour.");
  }
};

Machine read_machine(const std::string& text, Diagnostics& diagnostics) {
  const auto document = yaml::parse({"m.yaml", text}, diagnostics);
  yaml::Reader reader(diagnostics, "the machine");
  return yaml::read<Machine>(document.value().root, reader);
}

}  // namespace

TEST(Fields, ReadsValuesAsUsersTypeThem) {
  Diagnostics diagnostics;
  const Machine machine = read_machine(
      "name: 4:00:00\nshared: 'y'\nwatts:\ndisks: [tape, {count: '8'}]\nenv: {A: 0.10, B: true}\n", diagnostics);
  EXPECT_EQ(render_text(diagnostics), "");
  EXPECT_EQ(machine.name, "4:00:00");
  EXPECT_TRUE(machine.shared);
  EXPECT_EQ(machine.watts, std::nullopt);
  EXPECT_THAT(machine.disks, ElementsAre(Field(&Disk::kind, "tape"), Field(&Disk::count, 8)));
  EXPECT_EQ(machine.env, (TextMap{{"A", "0.10"}, {"B", "true"}}));
}

TEST(Fields, ReportsEveryIndependentFaultWithItsPlace) {
  Diagnostics diagnostics;
  read_machine("nmae: a\ndisks:\n  - {kind: tpe, count: 1.5}\ncolour: red\n", diagnostics);
  diagnostics.sort();
  EXPECT_EQ(render_text(diagnostics), R"(m.yaml:1:1: error[unknown-field]: the machine has no field `nmae`
    1 | nmae: a
      | ^^^^
help: did you mean `name`?

m.yaml:3:12: error[bad-value]: `kind` cannot be `tpe`
    3 |   - {kind: tpe, count: 1.5}
      |            ^^^
help: did you mean `tape`?

m.yaml:3:24: error[wrong-type]: `count` must be a whole number, not `1.5`
    3 |   - {kind: tpe, count: 1.5}
      |                        ^^^

m.yaml:4:1: warning[unused-key]: `colour` has no effect
    4 | colour: red
      | ^^^^^^

)");
}

TEST(Fields, OneDefinitionGivesTheSchemaAndTheReference) {
  const Json schema = yaml::schema_of<Machine>();
  EXPECT_EQ(schema["required"], Json(Words{"name"}));
  EXPECT_EQ(schema["additionalProperties"], Json(false));
  EXPECT_THAT(yaml::reference_tables(schema),
              AllOf(HasSubstr("| `name` | text | required | Its name. |"),
                    HasSubstr("| `disks[].count` | integer from 1 | `1` | How many. |")));
}

TEST(Diagnostics, GithubAnnotationsEscapeWhatWouldEndThem) {
  const Source source{"a,b.yaml", "x: 1\n"};
  Diagnostics diagnostics;
  diagnostics.error({&source, 3, 1}, "bad-value", "100%\n::error::x");
  EXPECT_EQ(render_github(diagnostics),
            "::error file=a%2Cb.yaml,line=1,col=4,endColumn=4,title=bad-value::100%25%0A::error::x\n");
}

TEST(Diagnostics, AQuotedLineHidesItsCredentials) {
  const Source source{"r.yaml", "env: {HF_TOKEN: \"hf_abcdefgh\", B: visible}\n"};
  EXPECT_EQ(locate({&source, 0, 3}).line_text, "env: {HF_TOKEN: \"***********\", B: visible}");
}

}  // namespace srtctl::test
