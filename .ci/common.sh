# Sourced by each script here. It moves to the root of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the named Debian packages that are missing or, without the right to, names them.
need() {
    local package missing=()
    for package; do
        dpkg-query -Wf '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID == 0)) && command -v apt-get >/dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "${missing[@]}"
    else
        echo "This check needs the Debian packages ${missing[*]}, or their like." >&2
    fi
}

need g++ python3-dev python3-venv
if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD
fi

# Activates an environment with the build tools.
use_tools() {
    [[ -x build/venv/bin/python ]] || python3 -m venv build/venv
    source build/venv/bin/activate
    pip install -q "pip>=25.1"
    pip install -q --group build
}

# build NAME [CMAKE OPTION ...] compiles into build/NAME, with warnings as errors.
build() {
    cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DCVSVM_WERROR=ON "${@:2}"
    cmake --build "build/$1" --parallel "$(nproc)" -- --quiet
}

# build_package NAME [CMAKE OPTION ...] also makes that build the cvsvm that Python imports.
build_package() {
    build "$@" -DPython_EXECUTABLE="$(command -v python)" \
        -Dpybind11_DIR="$(python -m pybind11 --cmakedir)"
    export PYTHONPATH=$PWD/build/$1/package
    rm -rf "$PYTHONPATH"
    cp -r python "$PYTHONPATH"
    rm -f "$PYTHONPATH"/cvsvm/_core*.so
    cmake --install "build/$1" --prefix "$PYTHONPATH"
    # Installing the extra itself would compile everything once more.
    python .ci/requirements.py test | pip install -q -r /dev/stdin
}
