#!/usr/bin/env bash
# hold-image.sh GATE
# Keeps a container running, so that other steps can start in its unpacked image. It prints the name that pyxis has
# given that image, and ends when the file GATE gains a line. A file is used because Slurm delivers no signal of
# srtctl's to a job that has been cancelled.
#
# A cancel sends SIGTERM to all steps at once, and the others need the image while they stop. So this script ends only
# after their grace. It must end by itself then, because the supervisor may have died.
grace_seconds=10
told_at=
trap 'told_at=${told_at:-$SECONDS}' TERM
echo "srtctl: root $SLURM_JOB_ID.$SLURM_STEP_ID"
until read -r _ <"$1" || { [[ -n $told_at ]] && ((SECONDS > told_at + grace_seconds)); }; do sleep 0.5; done 2>/dev/null
exit 0
