#!/usr/bin/env bash
# run.sh SECONDS FUZZER: fuzzes from the samples and from what earlier runs found.
#
# FUZZER.work holds those inputs, the log, and any input that fails: `FUZZER FILE` tries it again.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=$1 fuzzer=$2 work=$2.work
name=$(basename "$fuzzer" _fuzzer)
inputs=$work/inputs
mkdir -p "$inputs"

# seed NAME: keeps standard input. The corpus fuzzer takes its options from the last six bytes.
seed() {
  cat >"$inputs/$1"
  if [[ $name == corpus ]]; then printf '\0\0\0\0%b%b' "${label:-\\0}" "${type:-\\0}" >>"$inputs/$1"; fi
}

case $name in
  corpus)
    label='\1' seed mbox <docs/sample/ham.mbox
    tar -C docs/sample -c unseen-ham.eml | label='\1' seed tar
    tar -C docs/sample -cz . | seed tar.gz
    seed csv <<<$'label,text\nspam,"Win, ""now"""\nham,Lunch?'
    seed json <<<'[{"label": "spam", "subject": "Win", "text": "now"}]'
    printf -- '--b\r\nContent-Disposition: form-data; name="spam"; filename="a.eml"\r\n\r\n%s\r\n--b--\r\n' \
      "$(<docs/sample/unseen-spam.eml)" | type='\6' seed form
    printf 'name=A&ip=::1&url=a.b&text=%%D0%%AF+b&c=d e' | type='\7' seed fields
    ;;
  filter)
    printf 'X-Spam-Flag: NO\rSubject: a\r\rline 1\rline 2\nline 3\n' | seed mixed
    printf 'Note: a\nX-Spam-A : b\n c\nx-spam-traps are handy\n\nX-Spam-Flag: NO\n' | seed plain
    ;;
  http)
    printf 'POST /a HTTP/1.1\r\nContent-Length: 2\r\n\r\nabGET /b HTTP/1.0\r\nHost: a\r\n\r\n' | seed two
    printf 'PUT /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nab\r\n0\r\nA: b\r\n\r\n' | seed chunks
    ;;
  milter)
    printf '%b' '\0\0\0\015O\0\0\0\06\0\0\01\0377\0\0\0\0' '\0\0\0\06DCj\0a\0' \
      '\0\0\0\012Ca\0\064\0\031::1\0' '\0\0\0\03Ha\0' '\0\0\0\022DM{auth_authen}\0a\0' \
      '\0\0\0\04M<>\0' '\0\0\0\05R<a>\0' '\0\0\0\014LX-Spam-A\0b\0' '\0\0\0\01N' '\0\0\0\02Ba' \
      '\0\0\0\01E' '\0\0\0\01A' '\0\0\0\01Q' | seed session
    ;;
  spamd)
    seed tell <<<$'TELL SPAMC/1.5\nMessage-class: spam\nSet: local\nContent-length: 1\n'
    printf 'CHECK SPAMC/1.5\r\nUser: a\r\nCompress: zlib\r\n\r\n\x78\x9c\x4b\x04\0\0\x62\0\x62' | seed zlib
    ;;
  *) seed multipart <tests/fuzz/multipart.eml ;;
esac

if ! UBSAN_OPTIONS=print_stacktrace=1 "$fuzzer" -max_total_time="$seconds" -timeout=25 \
  -max_len=16384 -dict=tests/fuzz/words.dict -artifact_prefix="$work/" \
  "$inputs" docs/sample 2>"$work/log"; then
  tail -n 60 "$work/log" >&2
  exit 1
fi
echo "$name: $(tail -n 1 "$work/log")"
