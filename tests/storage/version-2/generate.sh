#!/usr/bin/env bash
# Writes a database of format 2 from synthetic mail. hamlet.db in this directory is its output.
#
#   tests/storage/version-2/generate.sh HAMLET_0_2_0 FILE_OR_URL [PORT]
set -euo pipefail

hamlet=$(realpath "$1")
database=$2
[[ $database == *://* ]] || database=$(realpath "$database")
address=127.0.0.1:${3:-18425}
scratch=$(mktemp -d)
server_pid=
trap '[[ -z $server_pid ]] || { kill "$server_pid"; wait "$server_pid"; }; rm -rf "$scratch"' EXIT
cd "$scratch"

declare -A words=([ham]="meeting agenda minutes budget review draft schedule report"
  [spam]="winner prize casino pills cheap bonus lottery offer")

# write_messages DIRECTORY LABEL DOMAIN FIRST LAST
write_messages() {
  local -a pool
  read -ra pool <<<"${words[$2]}"
  mkdir -p "$1"
  for ((i = $4; i <= $5; ++i)); do
    cat >"$1/$i.eml" <<END
Received: from out.$2.example by mx.$3; Mon, 4 Jan 2027 10:00:00 +0000
From: sender$((i % 5))@$2.example
To: ann@$3
Date: Mon, 4 Jan 2027 10:00:00 +0000
Message-ID: <$i@$2.example>
Subject: ${pool[i % 8]}

${pool[*]:i % 4:5} item$i
END
  done
}
write_messages ham ham example.org 1 30
write_messages spam spam example.org 31 60
write_messages trap spam example.net 61 100
write_messages traffic ham example.org 101 104
write_messages traffic spam example.org 105 108
write_messages missed ham example.org 109 109

run_hamlet() { "$hamlet" "$@" --db "$database" >/dev/null; }
run_hamlet train --user admin --ham ham --spam spam
run_hamlet train --user trap --spam trap # Most of these are set aside.
run_hamlet train --user ann --model ann@example.org --ham ham/1.eml --spam spam/31.eml

"$hamlet" serve --db "$database" --listen "$address" 2>/dev/null &
server_pid=$!
call_api() { curl --silent --show-error --fail --output /dev/null "${@:2}" "http://$address/v1/$1"; }
call_api model --retry 10 --retry-connrefused 2>/dev/null
for message in traffic/*; do call_api classify --data-binary "@$message"; done
call_api senders/@spam.example -X PUT --json '{"verdict": "spam"}'
call_api 'train/spam?user=bob' --data-binary @missed/109.eml # A correction, with pseudo-labels.
call_api 'train/spam?user=cy' --data-binary @ham/2.eml
call_api 'forget?user=dan' --data-binary @trap/61.eml
call_api 'forget?user=eve' --data-binary @ham/3.eml
