# shellcheck shell=sh
# Usage: set_up_environment CHECKOUT REQUIREMENT
# Installs the checkout into its .venv/, and again whenever a source file comes or goes. A user's files in sites/ are none.
set_up_environment() {
    if [ ! -x "$1/.venv/bin/pip" ]; then
        for python in python3 python3.14 python3.13 python3.12 python3.11 ""; do
            [ -n "$python" ] || { echo "Python 3.11 or later is needed, and is not on the PATH." >&2; exit 1; }
            "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        "$python" -m venv "$1/.venv"
    fi
    state=$(cd "$1" && { find framework plugins sites/*/ templates -type f ! -name '*.pyc' | sort; cat pyproject.toml; } | cksum)
    if ! grep -qsxF "$state $2" "$1/.venv/installed" || [ ! -d "$1/build" ]; then
        echo "Setting up $1/.venv" >&2
        # Strict mode lays the four source folders out as one package, which mypy needs.
        "$1/.venv/bin/pip" install --quiet --editable "$2" --config-settings editable_mode=strict >&2
        "$1/.venv/bin/python" -m compileall -q "$1/build"  # as an ordinary installation would
        printf '%s\n' "$state $1" "$state $2" >"$1/.venv/installed"
    fi
}
