# Sourced by ./run and ./check, which set $root. Keeps .venv in step with pyproject.toml.

venv=$root/.venv

die() {
    echo "$*" >&2
    exit 2
}

find_python() {
    for candidate in ${PYTHON:+"$PYTHON"} python3 python3.13 python3.12 python3.11 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    found=$(python3 --version 2>/dev/null) || found="no Python"
    die "Mitate needs Python 3.11 or newer, and found $found. Install one, or name one: PYTHON=/path/to/python $0"
}

# install_project [EXTRA]: does nothing when .venv already holds this pyproject.toml, from this folder.
install_project() {
    wanted="$root $(cksum <"$root/pyproject.toml")"
    stamp=$venv/installed${1:+-$1}
    if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
        return
    fi
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python) || exit
        "$python" -m venv --clear "$venv" >&2 ||
            die "Could not create $venv. On Debian or Ubuntu, first run: sudo apt install python3-venv"
        echo "Installing Mitate into $venv. This takes a few minutes, once." >&2
        if [ "$(uname -s)" = Linux ] && ! command -v nvidia-smi >/dev/null; then
            echo "PyTorch may bring GPU libraries that this machine cannot use: see \"Install size\" in docs/deployment.md." >&2
        fi
    fi
    # Standard output belongs to the command that follows, which may be printing JSON.
    "$venv/bin/python" -m pip install --editable "$root${1:+[$1]}" >&2 </dev/null ||
        die "The installation failed; pip's reason is above. Run $0 again to retry."
    echo "$wanted" | tee "$venv/installed" >"$stamp"
}
