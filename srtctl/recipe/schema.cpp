#include "srtctl/recipe/schema.hpp"

#include "srtctl/recipe/recipe.hpp"
#include "srtctl/yaml/reference.hpp"

namespace srtctl::recipe {
namespace {

/// Loosens `schema` to match the reader. Every value may be a grid's `{placeholder}`, and every optional member of a
/// block may be null.
void allow_what_the_reader_does(Json& schema) {
  Json::Object& members = schema.edit_members();
  for (const std::string_view key : {"items", "additionalProperties"}) {
    if (schema[key].is_object()) allow_what_the_reader_does(members[key]);
  }
  if (Json* forms = members.find("anyOf")) std::ranges::for_each(forms->edit_items(), allow_what_the_reader_does);
  Json* properties = members.find("properties");
  if (!properties) return;
  for (auto& [key, field] : properties->edit_members()) {
    allow_what_the_reader_does(field);
    if (!field.contains("type") && !field.contains("anyOf")) continue;
    Json outer = Json::Object{{"description", field["description"]}};
    if (field.contains("default")) outer.set("default", field["default"]);
    field.edit_members().erase("description");
    field.edit_members().erase("default");
    outer.set("anyOf", Json::Array{field, Json::Object{{"$ref", "#/definitions/open"}}});
    field = std::move(outer);
  }
}

Json::Object open_value() { return {{"type", Json::Array{"null", "string"}}, {"pattern", R"(\{\w+\})"}}; }

}  // namespace

Json recipe_schema() {
  Json recipe = yaml::schema_of<Recipe>();
  allow_what_the_reader_does(recipe);
  Json& properties = recipe.edit_members()["properties"];
  properties.set("sweep", Json::Object{{"description", "Parameters and their values; each combination is a job."},
                                       {"type", "object"},
                                       {"additionalProperties", Json::Object{{"type", "array"}, {"minItems", 1}}}});
  properties.set("lock", Json::Object{{"description", "The record of an earlier run; ignored."}});
  const Json plain = Json::Object{{"$ref", "#/definitions/recipe"}};
  const Json with_variants =
      Json::Object{{"properties", Json::Object{{"base", plain}}},
                   {"patternProperties",
                    Json::Object{{"^(zip_)?override_", Json::Object{{"type", Json::Array{"object", "null"}}}}}}};
  return yaml::schema_document("srtctl recipe",
                               Json::Object{{"type", "object"},
                                            {"if", Json::Object{{"required", Json::Array{"base"}}}},
                                            {"then", with_variants},
                                            {"else", plain},
                                            {"definitions", Json::Object{{"open", open_value()}, {"recipe", recipe}}}});
}

Json cluster_schema() {
  Json schema = yaml::schema_of<cluster::Cluster>();
  allow_what_the_reader_does(schema);
  schema.set("definitions", Json::Object{{"open", yaml::scalar_schema("null")}});
  return yaml::schema_document("srtctl cluster file", schema);
}

std::string reference_page() {
  return fmt::format(
      "# Recipe reference\n\n"
      "Every key of a [recipe](recipes.md) in schema 2, and then of the [cluster file](#cluster-file-reference).\n"
      "`srtctl schema --markdown` writes this page.\n\n{}\n# Cluster file reference\n\n{}",
      yaml::reference_tables(yaml::schema_of<Recipe>()), yaml::reference_tables(yaml::schema_of<cluster::Cluster>()));
}

}  // namespace srtctl::recipe
