#!/bin/sh
# Usage: time-limit.sh DEADLINE COMMAND...
# Every task of the job ends by DEADLINE (Unix time), and every retry after it fails at once.
left=$(($1 - $(date +%s)))
shift
if ! command -v "$1" >/dev/null; then
    echo "Error: this node has no $1. Install it with --bootstrap, or name the node's Python with --node-python." >&2
    exit 127
fi
if [ "$left" -gt 0 ]; then
    timeout -s KILL "$left" "$@"
    code=$?
    [ "$code" -eq 137 ] || exit "$code"
fi
echo "The task was killed: the job has reached its time limit (--max-hours), or the node ran out of memory." >&2
exit 124
