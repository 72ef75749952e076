#!/usr/bin/env bash
git add --all
git commit --quiet --message base
git remote add origin https://github.com/owner/name.git
git update-ref refs/remotes/origin/main HEAD
git checkout --quiet -b change
sed -i 's/sglang:v0.5.12/sglang:v0.5.13/' recipes/matrix/master.yaml
env srtctl changelog add --from-diff origin/main
git commit --quiet --all --message 'Update the image'
# The page goes on to add entries for this further change.
srtctl() {
  [[ $* != *--from-diff* ]] || sed -i 's/runtime:1.4.2/runtime:1.4.3/' recipes/matrix/master.yaml
  command srtctl "$@"
}
