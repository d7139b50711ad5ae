#!/usr/bin/env bash
# install-toolchain.sh PREFIX: installs GCC 16, CMake 4.4 and Node.js 26 from conda-forge, for a
# Debian system that lacks them. It needs no root access. Add PREFIX/bin to PATH afterwards.
set -euo pipefail

if (($# != 1)); then
  echo "usage: $0 PREFIX" >&2
  exit 64
fi
if ! command -v micromamba >/dev/null; then
  echo "$0: micromamba is not in PATH. See docs/building.md." >&2
  exit 69
fi

prefix=$(realpath --canonicalize-missing "$1")
architecture=$(uname -m)
mkdir -p "$prefix/bin"
package_cache=$(mktemp -d "$prefix/cache-XXXXXX")
trap 'rm -rf "$package_cache"' EXIT

# create_environment NAME PACKAGE...
create_environment() {
  micromamba create --yes --root-prefix "$package_cache" \
    --prefix "$prefix/$1" --override-channels --channel conda-forge "${@:2}"
}

# Separate environments keep CMake's ICU and libcurl off the linker's search path.
create_environment gcc "gxx_impl_linux-${architecture/x86_64/64}=16"
create_environment tools cmake=4.4 nodejs=26

# conda-forge's specs file adds an RPATH into the toolchain to every program, and so to the package.
rm "$prefix"/gcc/lib/gcc/*/*/specs

# --sysroot=/ selects Debian's headers and libraries instead of conda-forge's.
for compiler in c++ cc g++ gcc; do
  printf '#!/usr/bin/env bash\nexec %q --sysroot=/ "$@"\n' \
    "$prefix/gcc/bin/$architecture-conda-linux-gnu-$compiler" >"$prefix/bin/$compiler"
  chmod +x "$prefix/bin/$compiler"
done
ln -sf "$prefix"/tools/bin/{cmake,cpack,ctest,node,npm} "$prefix/bin/"

echo "Installed. Run: export PATH=${prefix@Q}/bin:\$PATH"
