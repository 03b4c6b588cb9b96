# Sourced by the other scripts. Activates .venv, after installing this checkout there if need be.
cd "$(dirname "${BASH_SOURCE[0]}")/.."
venv=${OPSPEC_VENV:-.venv}
if ! cmp --silent pyproject.toml "$venv/installed.toml"; then
  echo "Installing opspec, PyTorch and Triton into $venv"
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --no-compile --editable ".[dev]"
  cp pyproject.toml "$venv/installed.toml"
fi
source "$venv/bin/activate"
unset PYTHONDONTWRITEBYTECODE  # or each process would compile PyTorch's sources again
