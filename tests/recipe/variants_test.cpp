#include "srtctl/recipe/variants.hpp"

#include "srtctl/recipe/edits.hpp"
#include "srtctl/yaml/parse.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

/// Each variant's label and its content as JSON; or the first error.
Words expanded(const std::string& text, std::string_view selector = "", const Words& sets = {},
               const Words& unsets = {}) {
  Diagnostics diagnostics;
  yaml::Document document = yaml::parse({"r.yaml", text}, diagnostics).value();
  std::vector<recipe::Edit> edits;
  for (const std::string& argument : unsets) edits.push_back(must(recipe::parse_unset(argument)));
  for (const std::string& argument : sets) edits.push_back(must(recipe::parse_set(argument)));
  recipe::apply_edits(document.root, edits, diagnostics);
  Words found;
  for (const recipe::Choice& choice : recipe::select_variants(document.root, selector, diagnostics)) {
    found.push_back(
        choice.label() + " " +
        replace_all(dump_json(to_json(resolve_variant(document.root, choice)), {.compact = true}), "\"", "'"));
  }
  return diagnostics.has_errors() ? Words{diagnostics.first_error()->name} : found;
}

const std::string kVariantsFile = R"(
base: {name: b, m: {x: 1, y: [1]}}
zip_override_a: {m: {x: [2, null], y: [[7, 8]]}}
override_z: {m: {y: [2]}}
override_n: {name: own, m: {x: null}}
)";

}  // namespace

TEST(Variants, OverridesRunSortedAndBeforeZipGroups) {
  EXPECT_THAT(expanded(kVariantsFile),
              ElementsAre("override_n {'name':'own','m':{'y':[1]}}", "override_z {'name':'b_z','m':{'x':1,'y':[2]}}",
                          "zip_override_a[0] {'name':'b_a_0','m':{'x':2,'y':[7,8]}}",
                          "zip_override_a[1] {'name':'b_a_1','m':{'y':[7,8]}}"));
}

TEST(Variants, ASelectorPicksAmongThem) {
  EXPECT_THAT(expanded(kVariantsFile, "base"), ElementsAre(StartsWith("base {'name':'b',")));
  EXPECT_THAT(expanded(kVariantsFile, "zip_override_a[1]"), ElementsAre(StartsWith("zip_override_a[1]")));
  EXPECT_THAT(expanded(kVariantsFile, "override_?"), SizeIs(2));
  EXPECT_THAT(expanded(kVariantsFile, "*"), SizeIs(4));
  for (const char* wrong : {"override_q", "zip_override_a[2]", "override_z[0]", "bas*", "junk"}) {
    EXPECT_THAT(expanded(kVariantsFile, wrong), ElementsAre("bad-selector")) << wrong;
  }
}

TEST(Variants, AZipGroupNeedsListsOfOneLength) {
  for (const char* group : {"{a: 1}", "{a: []}", "{a: [1, 2], b: {c: [1, 2, 3]}}", "3"}) {
    EXPECT_THAT(expanded(fmt::format("base: {{}}\nzip_override_x: {}\n", group)), ElementsAre("bad-variants")) << group;
  }
}

TEST(Variants, ASweptValueKeepsItsTypeAndTheLastVariesFastest) {
  EXPECT_THAT(expanded("name: s\nsweep: {p: [0.50, [1, 2]], q: [true, x]}\nv: ['{p}', '{q}', '{p}-{q}-{r}']\n"),
              ElementsAre("sweep[0] {'name':'s_p0.5_qTrue','v':[0.5,true,'0.5-True-{r}']}",
                          "sweep[1] {'name':'s_p0.5_qx','v':[0.5,'x','0.5-x-{r}']}",
                          "sweep[2] {'name':'s_p1,2_qTrue','v':[[1,2],true,'1,2-True-{r}']}", StartsWith("sweep[3]")));
}

TEST(Variants, AGridPastTheLimitIsRefused) {
  std::string text = "sweep:\n";
  for (int i = 0; i < 40; ++i) text += fmt::format("  p{}: [1, 2, 3, 4]\n", i);
  EXPECT_THAT(expanded(text), ElementsAre("input-too-large"));
}

TEST(Edits, AValueIsYamlUnlessItIsAMappingOrDoesNotParse) {
  EXPECT_THAT(
      expanded("name: n", "", {"a=720", "b=\"720\"", "c=[4,8]", "d=", "e={\"k\": 1}", "f=[open", "g=x=y", "h=null"}),
      ElementsAre(
          R"( {'name':'n','a':720,'b':'720','c':[4,8],'d':'','e':'{\'k\': 1}','f':'[open','g':'x=y','h':null})"));
}

TEST(Edits, APathMakesMappingsButNotItems) {
  EXPECT_THAT(expanded("{name: n, l: [1, {k: 2}]}", "", {"l[1].k=3", "a.'b.c'.d=1"}, {"l[0]", "no.such"}),
              ElementsAre(" {'name':'n','l':[{'k':3}],'a':{'b.c':{'d':1}}}"));
  EXPECT_THAT(expanded("l: [1]", "", {"l[1]=2"}), ElementsAre("bad-edit"));
  EXPECT_THAT(expanded("a: 1", "", {"a.b=2"}), ElementsAre("bad-edit"));
  for (const char* malformed : {"novalue", "=1", "a..b=1", "a[x]=1", "a[0=1", "'a=1", "a.=1"}) {
    EXPECT_TRUE(recipe::parse_set(malformed).error().usage) << malformed;
  }
}

TEST(Edits, TheyReachEveryVariantAndUnsetsComeLast) {
  EXPECT_THAT(expanded(kVariantsFile, "", {"m.y=[5]", "m.z=1"}, {"m.z"}),
              AllOf(SizeIs(4), Each(EndsWith("'y':[5]}}"))));
  EXPECT_THAT(expanded(kVariantsFile, "", {"m.y[0]=9"}), AllOf(SizeIs(4), Each(HasSubstr("'y':[9"))));
}

}  // namespace srtctl::test
