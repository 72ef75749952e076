#!/usr/bin/env bash
for _ in 1 2; do srtctl apply -f recipe.yaml --simulate --wait; done
mkdir last-week today
cp -r outputs/1234 last-week/
cp -r outputs/1234 today/
