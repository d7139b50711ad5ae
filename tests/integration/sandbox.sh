#!/usr/bin/env bash
# sandbox.sh COMMAND...: runs COMMAND, as root, in namespaces that emulate a dedicated mail host.
#
# The packages in build/integration/packages are unpacked and overlaid on private views of /etc, /usr
# and /var, so recipes work with their real paths, ports and users. The only network is a private
# loopback. Nothing outside build/ changes, and every process ends with COMMAND.
set -euo pipefail

if [[ $1 != --unshared ]]; then
  exec unshare --mount --net --uts --ipc --pid --mount-proc --kill-child "$0" --unshared "$@"
fi
shift

cd "$(dirname "$0")/../.."
umask 022
hostname mail.example.org
ip link set lo up

root=build/integration/root
mkdir -p $root
mount -t tmpfs -o mode=755 tmpfs $root
mkdir -p $root/{etc,work,run/{checkout,corpora},home,var/{lib,log,mail,spool}}
mkdir -m 1777 $root/tmp $root/var/tmp
ln -s /run $root/var/run

# The machine's own mail settings must not be visible.
tar -C /etc -c --exclude=./{aliases,dovecot,exim4,hamlet,hosts,postfix,procmailrc,spamassassin} \
  --exclude=./{rspamd,smtpd.conf} . |
  tar -C $root/etc -x
echo '127.0.0.1 localhost mail.example.org imap.example.org' >$root/etc/hosts
for package in build/integration/packages/*.deb; do dpkg-deb --extract "$package" $root; done
install build/hamlet $root/usr/bin/
install -D -m 644 server/packaging/hamlet.conf $root/etc/hamlet/hamlet.conf

# The checkout may be in a directory that is about to be hidden, or that only its owner can enter.
mount --no-canonicalize --bind . $root/run/checkout
mount --no-canonicalize --bind "${HAMLET_CORPORA:-.}" $root/run/corpora
cd $root
mount -t overlay -o lowerdir=/usr,upperdir=usr,workdir=work overlay /usr
for directory in etc var home tmp run; do
  mount --no-canonicalize --rbind $directory /$directory
done
cd /run/checkout

env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 HOME=/tmp PYTHONDONTWRITEBYTECODE=1 \
  HAMLET_CORPORA="${HAMLET_CORPORA:+/run/corpora}" HAMLET_PAGES="${HAMLET_PAGES:-}" "$@"
