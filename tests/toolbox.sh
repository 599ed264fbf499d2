# shellcheck shell=bash
# Installs pinned tools under target/tools. The test scripts source this, and it moves them to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
TOOLS=$PWD/target/tools
# Only the modules that are used get compiled, and none beside its source.
export PYTHONPYCACHEPREFIX=$TOOLS/bytecode

# python_tools NAME REQUIREMENT...: a virtual environment in $TOOLS/NAME.
python_tools() {
  local folder=$TOOLS/$1
  shift
  if [ "$(cat "$folder/installed" 2>/dev/null)" != "$*" ]; then
    python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --no-compile --disable-pip-version-check "$@"
    echo "$*" >"$folder/installed"
  fi
}

# conda_tools NAME PACKAGE: a program from conda-forge in $TOOLS/NAME.
conda_tools() {
  [ ! -d "$TOOLS/$1/bin" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "These tests need $2. Install micromamba, so that they can fetch it." >&2
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$TOOLS/$1" --channel conda-forge "$2"
}

# Puts Node 22 or later, and the packages of tests/package.json, on the PATH.
node_tools() {
  PATH=$PWD/tests/node_modules/.bin:$TOOLS/node/bin:$PATH
  if ! node -e 'process.exit(Number(parseInt(process.versions.node) < 22))' 2>/dev/null; then
    conda_tools node nodejs=22
    hash -r
  fi
  if [ ! tests/node_modules/.package-lock.json -nt tests/package-lock.json ]; then
    (cd tests && npm ci --ignore-scripts --no-audit --no-fund)
  fi
}

# What tests/interop/run needs.
interop_tools() {
  python_tools aws aws-sam-cli==1.170.0 cargo-lambda==1.9.2 cfn-lint==1.58.0
  python_tools mcp1 mcp==1.30.0
  python_tools mcp2 mcp==2.4.1 openapi-spec-validator==0.9.0
  python_tools readers trimesh==5.2.5 lib3mf==2.5.0 manifold3d==4.0.0
  node_tools
  conda_tools minio minio-server
}
