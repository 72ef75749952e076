#!/usr/bin/env bash
mkdir my-recipes
cp my-recipe.yaml my-recipes/
sed 's/^name: .*/name: second/' my-recipe.yaml >my-recipes/second.yaml
