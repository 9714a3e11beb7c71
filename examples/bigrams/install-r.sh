#!/bin/sh
# A bootstrap script for EMR 7, whose nodes run Amazon Linux 2023.
set -eu
command -v Rscript >/dev/null || sudo dnf install -y R-core
