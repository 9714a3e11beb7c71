#!/bin/sh
# Usage: power-off.sh MINUTES
# The first bootstrap action. A cluster ends with its primary node, whatever is stuck on it.
if [ -f /mnt/var/lib/info/instance.json ]; then  # only ever on an EMR node
    sudo shutdown -h "+$1"
fi
