# Sourced by each script here. They all take a folder of wheels and an empty or new work folder.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
wheels=$(cd "${1:?give the folder of wheels}" && pwd)
mkdir -p "${2:?give a work folder}"
cd "$2"

# Away from the checkout, the only ecsphys to import is the installed one.
cp -r "$root/tests" "$root/pyproject.toml" .
export ECSPHYS_NO_SKIPS=1

# The digests, a call of every public name, and the code that shares memory with the kernels.
suites=(--quiet -p no:cacheprovider -o addopts= tests/digests tests/manual/test_smoke.py
    tests/components/test_attributes_and_hits.py tests/components/test_values.py
    tests/entities/test_spawning.py tests/queries/test_bulk_access.py)

conda_install() { micromamba create --quiet --yes --channel conda-forge --prefix "$PWD/$1" "${@:2}"; }

# Installs into ./site for an interpreter that can't run here. pip still checks each wheel's tag.
foreign_install() { pip install --quiet --no-compile --only-binary=:all: --target site "$@"; }
