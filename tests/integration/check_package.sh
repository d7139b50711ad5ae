#!/usr/bin/env bash
# check_package.sh PACKAGE: installs the .deb in a pristine root of this host's Debian release, then
# trains and classifies there. Run it as root.
#
# The build host has every library, so only such a root shows a missing dependency. The root is a
# tmpfs in a private mount namespace; build/debootstrap/ caches its base system.
set -euo pipefail

script=$(realpath "$0")
checkout=${script%/tests/integration/*}
root=$checkout/build/debootstrap/root
sample=/usr/share/doc/hamlet/sample
url=http://127.0.0.1:8425

fail() {
  echo "Package check failed: $1" >&2
  exit 1
}

run_in_root() {
  env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
    ${http_proxy:+"http_proxy=$http_proxy"} chroot "$root" "$@"
}

# assert_output REGEX COMMAND...: COMMAND must succeed, and print a match for REGEX.
assert_output() {
  local output
  output=$("${@:2}") || fail "\`${*:2}\` exited with status $?: $output"
  [[ $output =~ $1 ]] || fail "\`${*:2}\` printed no match for $1: $output"
  echo "ok: ${*:2}"
}

create_root() {
  local codename archive mirror
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  archive=$checkout/build/debootstrap/$codename.tar
  mkdir -p "$root"
  mount -t tmpfs -o mode=755 tmpfs "$root"
  if [[ -f $archive ]]; then
    tar -C "$root" --numeric-owner -xf "$archive"
  else
    apt-get update -qq
    # shellcheck disable=SC2016 # apt-get expands it.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $codename")
    [[ -n $mirror ]] || fail "apt has no Debian source for the release \"$codename\"."
    debootstrap --variant=minbase "$codename" "$root" "${mirror%%$'\n'*}" >"$archive.log" ||
      fail "debootstrap failed: $(tail -n 5 "$archive.log")"
    tar -C "$root" --numeric-owner --exclude='./var/cache/apt/archives/*.deb' -cf "$archive.part" .
    mv "$archive.part" "$archive"
  fi
  cp /etc/hosts /etc/resolv.conf "$root/etc/"
  mount -t proc proc "$root/proc"
}

install_package() {
  local log=$root/tmp/apt.log
  cp "$1" "$root/tmp/hamlet.deb"
  run_in_root apt-get update -qq
  run_in_root apt-get install -y --no-install-recommends /tmp/hamlet.deb &>"$log" ||
    fail "apt-get could not install $1: $(tail -n 20 "$log")"
}

check_files() {
  local dynamic_section library
  dynamic_section=$(readelf --dynamic "$root/usr/bin/hamlet")
  if grep -E 'RPATH|RUNPATH|libstdc\+\+|libgcc_s' <<<"$dynamic_section"; then
    fail "/usr/bin/hamlet depends on the toolchain through the entries above."
  fi
  for library in libcli11 libsqlitecpp libxxhash nlohmann-json3; do
    [[ -s $root/usr/share/doc/hamlet/notices/$library ]] || fail "no licence notice for $library."
  done
}

check_local_database() {
  local output
  # Reading a .tar.xz loads libarchive.
  tar -C "$root$sample" -cJf "$root/tmp/ham.tar.xz" ham.mbox
  run_in_root hamlet train --db /tmp/local.db --ham /tmp/ham.tar.xz --spam $sample/spam.mbox
  assert_output '^spam ' run_in_root hamlet classify --db /tmp/local.db $sample/unseen-spam.eml
  assert_output '^ham ' run_in_root hamlet classify --db /tmp/local.db $sample/unseen-ham.eml

  # Only libpq knows the name of the socket file, so this error shows that it was loaded.
  output=$(run_in_root hamlet models --db 'postgresql:///hamlet?host=/nonexistent' 2>&1) || true
  [[ $output == *.s.PGSQL.* ]] || fail "libpq was not loaded: $output"
}

# send_request PATH FILE: uses the host's curl, since installing one in the root would add libcurl.
send_request() {
  curl --fail --silent --show-error --noproxy '*' --oauth2-bearer "$(<"$root/etc/hamlet/token")" \
    --data-binary "@$root$sample/$2" "$url$1"
}

check_server() {
  run_in_root setpriv --reuid hamlet --regid hamlet --clear-groups hamlet serve &
  curl --fail --silent --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused \
    --output /dev/null $url/healthz || fail "the server did not answer $url/healthz within 30 s."

  # The package's hamlet.conf sends these commands to the server, which loads libcurl.
  run_in_root hamlet train --ham /tmp/ham.tar.xz
  assert_output '"learned":[1-9]' send_request /v1/train/spam spam.mbox
  assert_output '"verdict":"spam"' send_request /v1/classify unseen-spam.eml
  assert_output '"verdict":"ham"' send_request /v1/classify unseen-ham.eml
  assert_output '^spam ' run_in_root hamlet classify $sample/unseen-spam.eml
}

case ${1:-} in
  --install)
    create_root
    install_package "$2"
    check_files
    # From here on the only network is a private loopback, where port 8425 is free.
    unshare --net "$script" --run
    ;;
  --run)
    ip link set lo up
    check_local_database
    check_server
    echo "The package works in a pristine root."
    ;;
  # The PID namespace ends the server when the script exits.
  *.deb) exec unshare --mount --pid --mount-proc --kill-child "$script" --install "$1" ;;
  *) echo "usage: $0 PACKAGE.deb" >&2 && exit 64 ;;
esac
