#!/usr/bin/env bash
rm srtslurm.yaml
