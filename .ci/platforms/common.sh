# Sourced by each script here. They all take a folder of wheels and an empty or new work folder.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
wheels=$(cd "${1:?give the folder of wheels}" && pwd)
mkdir -p "${2:?give a work folder}"
cd "$2"

# Away from the checkout, the only ecsphys to import is the installed one.
cp -r "$root/tests" "$root/pyproject.toml" .
export ECSPHYS_NO_SKIPS=1
suites=(--quiet -p no:cacheprovider tests/cases tests/digests tests/store/test_bulk.py)

conda_install() { micromamba create --quiet --yes --channel conda-forge --prefix "$PWD/$1" "${@:2}"; }

# Installs into ./site for an interpreter that can't run here. pip still checks each wheel's tag.
foreign_install() { pip install --quiet --no-compile --only-binary=:all: --target site "$@"; }
