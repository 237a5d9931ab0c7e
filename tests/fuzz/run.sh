#!/usr/bin/env bash
# Runs one fuzzer: run.sh BINARY SECONDS
#
# The corpus, the log and any input that fails are kept in BINARY.work. `BINARY FILE` tries one
# input again.
set -euo pipefail

if (($# != 2)); then
    echo "Usage: $0 BINARY SECONDS" >&2
    exit 2
fi
work=$1.work
mkdir -p "$work/corpus"

export PERENNIAL_FUZZ_SEEDS=$work/corpus G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1
if ! "$1" -max_total_time="$2" -timeout=60 -max_len=400000 -len_control=0 \
    -entropic_scale_per_exec_time=1 -artifact_prefix="$work/" "$work/corpus" 2>"$work/log"; then
    tail -n 60 "$work/log" >&2
    exit 1
fi
echo "$(basename "$1"): $(tail -n 1 "$work/log")"
