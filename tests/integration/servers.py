"""Postfix and rspamd, configured by the recipes in docs/integrations.md."""

from pathlib import Path

from host import Daemon, add_user, run_shell
from recipes import apply_recipe

# Postfix listens on each of these ports. Port 25 has the recipe's settings alone.
MILTER_PORT = 25
CHROOTED_PORT = 2525
UNFILTERED_PORT = 2526
RSPAMD_PORT = 2527
RELAY_PORT = 2528
_SMTPD_OPTIONS = {
    # In a chroot, as Debian's smtpd is, with the milter on a Unix socket.
    CHROOTED_PORT: "y - - smtpd -o smtpd_milters=unix:hamlet/milter",
    UNFILTERED_PORT: "n - - smtpd -o smtpd_milters=",
    RSPAMD_PORT: "n - - smtpd -o smtpd_milters=inet:127.0.0.1:11332",
    # After the milter, mail takes an SMTP hop, which folds long lines as LMTP delivery does.
    RELAY_PORT: f"n - - smtpd -o content_filter=smtp:[127.0.0.1]:{UNFILTERED_PORT}",
}

_RSPAMD_SETTINGS = {
    # There is no network, and compiling every rule's patterns takes most of a minute.
    "options.inc": """
        disable_hyperscan = true;
        disable_monitoring = true;
        dns { nameserver = ["127.0.0.1"]; timeout = 0.01; retransmits = 1; }""",
    "worker-normal.inc": "count = 1;",
    "worker-controller.inc": "enabled = false;",
    # Every message is delivered, with its symbols in X-Spamd-Result.
    "actions.conf": "reject = null; greylist = null;",
    "milter_headers.conf": "extended_spam_headers = true; skip_local = false;",
}


def start_postfix() -> Daemon:
    add_user("postfix")
    run_shell("""
        groupadd -f postdrop
        install -d -o postfix /var/lib/postfix
        cp /usr/share/postfix/main.cf.debian /etc/postfix/main.cf
        cp /usr/share/postfix/master.cf.dist /etc/postfix/master.cf
        postconf -F '*/*/chroot = n'
        postconf myhostname=mail.example.org inet_interfaces=127.0.0.1 inet_protocols=ipv4 \
          home_mailbox=Maildir/ alias_maps= default_transport=error smtpd_peername_lookup=no \
          maillog_file=/var/log/postfix.log smtpd_authorized_xclient_hosts=127.0.0.1 \
          in_flow_delay=0""")
    for port, options in _SMTPD_OPTIONS.items():
        run_shell(f"postconf -M '{port}/inet={port} inet n - {options}'")
    apply_recipe("Postfix")
    run_shell("postfix check")
    return Daemon("postfix", "/usr/lib/postfix/sbin/master", max(_SMTPD_OPTIONS))


def start_rspamd() -> Daemon:
    add_user("_rspamd")
    run_shell("install -d -o _rspamd /var/lib/rspamd /var/log/rspamd /run/rspamd")
    apply_recipe("rspamd")
    for name, settings in _RSPAMD_SETTINGS.items():
        Path("/etc/rspamd/local.d", name).write_text(settings + "\n")
    return Daemon("rspamd", "rspamd -f -u _rspamd -g _rspamd", 11333)
