#!/usr/bin/env bash
sed '/^benchmark:/,/^$/d' recipe.yaml >agentic.yaml
echo 'benchmark: {type: custom, command: bash agentic.sh}' >>agentic.yaml
