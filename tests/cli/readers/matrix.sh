#!/usr/bin/env bash
git add --all
git commit --quiet --message base
git update-ref refs/remotes/origin/main HEAD
git checkout --quiet -b change
sed -i 's/sglang:v0.5.12/sglang:v0.5.13/' recipes/matrix/master.yaml
srtctl changelog add --from-diff origin/main
git commit --quiet --all --message 'Update the image'
