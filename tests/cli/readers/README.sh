#!/usr/bin/env bash
rm srtslurm.yaml
mkdir my-recipes
mv my-recipe.yaml my-recipes/
