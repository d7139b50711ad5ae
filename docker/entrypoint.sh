#!/bin/sh
# Runs hamlet. In a container it must listen beyond loopback, so a server that is given no token
# generates one on its first start, and stores it in the volume.
set -eu
umask 077
mkdir -p "$TMPDIR"

token=/var/lib/hamlet/token
if [ "${1:-}" = serve ] && [ -z "${HAMLET_TOKEN:-}${HAMLET_TOKEN_FILE:-}" ] && [ ! -s $token ]; then
  od -An -N24 -tx1 -w24 /dev/urandom | tr -d ' ' >$token
  echo "Generated a token in $token" >&2
fi
exec hamlet "$@"
