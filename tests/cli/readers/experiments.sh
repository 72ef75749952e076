#!/usr/bin/env bash
# The lab has no engine to start.
srtctl() { command srtctl "$@" --simulate --set telemetry.enabled=false --set benchmark.concurrencies=2; }
cp recipe.yaml my-recipe.yaml
cp recipe.yaml new-image.yaml
