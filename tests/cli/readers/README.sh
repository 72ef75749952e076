#!/usr/bin/env bash
rm srtslurm.yaml
mkdir my-recipes
mv my-recipe.yaml my-recipes/

# The real llama.cpp runs this example in tests/realserver.
touch FILE.gguf
mkdir llama
cat >llama/llama-server <<'END'
#!/bin/sh
exec srtctl sim --job "$SRTCTL_OUTPUT_DIR" --step agg-0
END
chmod +x llama/llama-server
PATH=$PWD/llama:$PATH
