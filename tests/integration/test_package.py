import socket
from pathlib import Path

from hamlet import SPAM, HamletTest, configure_package
from host import TIMEOUT_SECONDS, run_shell

TOKENS = (Path("/etc/hamlet/token"), Path("/etc/hamlet/classify-token"))


class Package(HamletTest):
    def test_any_user_can_classify_and_only_the_administrator_can_do_more(self):
        self.assertRegex(run_shell("hamlet classify", SPAM, user="ann"), b"^spam ")
        run_shell("hamlet train --spam -", SPAM, user="ann", expected_status=78)
        status = run_shell("curl -s -o /dev/null -w '%{http_code}' http://127.0.0.1:8425/v1/backup"
                           ' --oauth2-bearer "$(cat /etc/hamlet/classify-token)"', user="ann")
        self.assertEqual(status, b"403")
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 0})

    def test_tokens_are_kept_and_an_upgrade_generates_none(self):
        before = [token.read_text() for token in TOKENS]
        configure_package()
        self.assertEqual([token.read_text() for token in TOKENS], before)
        for token in TOKENS:
            token.unlink()
        configure_package(upgrade_from="0.1.0")
        self.restart_hamlet("")
        reply = run_shell("curl -s --data-binary @- localhost:8425/v1/train/spam", SPAM, user="ann")
        self.assertIn(b'"learned":1', reply)

    def test_systemd_is_notified_once_all_ports_listen(self):
        self.hamlet.stop()
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.bind("\0notify")
            systemd.settimeout(TIMEOUT_SECONDS)
            self.start_hamlet(environment="NOTIFY_SOCKET=@notify")
            self.assertEqual(systemd.recv(100), b"READY=1")
        self.assertEqual(self.hamlet.log.read_text().count("event=listening"), 3)
