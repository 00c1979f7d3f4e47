#!/usr/bin/env bash
# Installs the wheel, and then the last commit by its git URL, in a clean environment outside the
# checkout, and runs the demo from each.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${1:-python3}" -m venv venv
pip() { venv/bin/pip --quiet --disable-pip-version-check "$@"; }

pip wheel --no-deps --wheel-dir . "$repository"
pip install -c "$repository/constraints.txt" ./*.whl
if pip list --format=freeze -v | grep -iE '^(torch|nvidia|cuda)'; then
    echo "A plain install must bring neither PyTorch nor CUDA." >&2
    exit 1
fi
megabytes=$(du -sm venv | cut -f1)
echo "The install takes $megabytes MB."
test "$megabytes" -lt 1430  # 1.5 GB
venv/bin/veracity init wheel --demo
venv/bin/veracity run --project wheel
venv/bin/veracity export demo --format site --project wheel

pip install --force-reinstall --no-deps "git+file://$repository"
venv/bin/veracity init git --demo
venv/bin/veracity run summaries --project git
