#!/usr/bin/env bash
# Runs a command beside a scratch PostgreSQL server on loopback, then removes the server.
#
#   tests/integration/postgres.sh build/storage_test
#
# The command finds the URL in HAMLET_TEST_POSTGRES. `$HAMLET_TEST_POSTGRES_CONTROL stop` crashes
# the server, and `start` restarts it. `freeze` suspends its processes, until `thaw`.
# `standby` starts a read-only copy on port 1 of the socket directory `server`, beside the
# control script.
set -euo pipefail

if (($# == 0)); then
  echo "usage: $0 COMMAND [ARGUMENT...]" >&2
  exit 64
fi
bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
if [[ ! -x $bin/initdb ]]; then
  echo "$0: install the package postgresql first" >&2
  exit 69
fi

scratch=$(mktemp -d -t hamlet-postgres-XXXXXX)
control=$scratch/control
server=$scratch/server
clean_up() {
  for data in standby data; do
    if [[ -f $server/$data/postmaster.pid ]]; then "$control" stop $data || true; fi
  done
  rm -rf "$scratch"
}
trap clean_up EXIT

password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' ')
mkdir -m 700 "$server"
echo "$password" >"$server/password"

# PostgreSQL refuses to run as root.
as_owner=(env -C "$server")
if ((EUID == 0)); then
  chmod 711 "$scratch"
  chown -R nobody "$server"
  as_owner+=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
fi

"${as_owner[@]}" "$bin/initdb" -D data --username=hamlet --pwfile=password \
  --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync >/dev/null
cat >>"$server/data/postgresql.conf" <<'END'
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
END

cat >"$control" <<END
#!/usr/bin/env bash
run() { ${as_owner[*]@Q} ${bin@Q}/"\$@"; }
signal() {
  read -r pid <${server@Q}/data/postmaster.pid
  kill "\$1" "\$pid" && pkill "\$1" -P "\$pid"
}
case \$1 in
  freeze) signal -STOP ;;
  thaw) signal -CONT ;;
  standby)
    run pg_basebackup -D standby -R --no-sync --checkpoint=fast -d "\$HAMLET_TEST_POSTGRES" &&
      run pg_ctl -D standby --log=log --silent --wait -o "-p 1 -h '' -k "${server@Q} start
    ;;
  *) run pg_ctl -D "\${2:-data}" --log=log --silent --wait --mode=immediate "\$1" ;;
esac
END
chmod +x "$control"

# The ports are below the ephemeral range. If one is in use, another is tried.
for attempt in 1 2 3 4 5; do
  port=$((20000 + RANDOM % 10000))
  echo "port = $port" >>"$server/data/postgresql.conf"
  if "$control" start; then break; fi
  if ((attempt == 5)); then
    cat "$server/log" >&2
    exit 69
  fi
done

export HAMLET_TEST_POSTGRES=postgresql://hamlet:$password@127.0.0.1:$port/postgres
export HAMLET_TEST_POSTGRES_CONTROL=$control
"$@"
