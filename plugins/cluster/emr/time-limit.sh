#!/bin/sh
# Usage: time-limit.sh DEADLINE COMMAND...
# Every task of the job ends by DEADLINE (Unix time), and every retry after it fails at once.
left=$(($1 - $(date +%s)))
shift
if [ "$left" -gt 0 ]; then
    timeout -s KILL "$left" "$@"
    code=$?
    [ "$code" -eq 137 ] || exit "$code"
fi
echo "The task was killed: the job has reached its time limit (--max-hours), or the node ran out of memory." >&2
exit 124
