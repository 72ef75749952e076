#!/usr/bin/env bash
# . guard-sockets.sh
# A step's script sources this to preload the library that is built from srtctl/socket_guard.cpp.

srtctl_guard=${BASH_SOURCE[0]%/*}/socket_guard.so
# LD_PRELOAD cannot hold a path with a blank or a colon, so such a file is named by a descriptor.
if [[ $srtctl_guard == *[\ :]* ]]; then
  exec {srtctl_guard_descriptor}<"$srtctl_guard"
  srtctl_guard=/proc/$$/fd/$srtctl_guard_descriptor
fi
# It comes last, because it calls the kernel and not the next library.
export LD_PRELOAD=${LD_PRELOAD:+$LD_PRELOAD:}$srtctl_guard
# A program that was built with AddressSanitizer refuses to start after any preloaded library, unless it is told this.
export ASAN_OPTIONS=verify_asan_link_order=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}
