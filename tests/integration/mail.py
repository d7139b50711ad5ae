"""Helpers to send and read mail, and the tests that every mail server must pass."""

import base64
import email
import re
import smtplib
from email.message import Message
from pathlib import Path

from hamlet import HAM, SPAM
from host import wait_until


def add_attachment(message: bytes, size: int) -> bytes:
    """Returns `message` with an attachment of `size` bytes."""
    parsed = email.message_from_bytes(message)
    text = Message()
    for name in ("Content-Type", "Content-Transfer-Encoding"):
        if name in parsed:
            text[name] = parsed[name]
            del parsed[name]
    text.set_payload(parsed.get_payload())
    file = Message()
    file["Content-Type"] = "application/octet-stream"
    file["Content-Transfer-Encoding"] = "base64"
    file.set_payload(base64.encodebytes(bytes(size)).decode())
    parsed["Content-Type"] = "multipart/mixed"
    parsed.set_payload([text, file])
    return parsed.as_bytes()


def convert_to_crlf(message: bytes) -> bytes:
    return message.replace(b"\n", b"\r\n")


def get_body(message: bytes) -> bytes:
    return message.split(b"\n\n", 1)[1]


def get_field_values(message: bytes, name: str) -> list[str]:
    """Returns every value of the header field `name`, unfolded."""
    values = email.message_from_bytes(message).get_all(name, [])
    return [" ".join(str(value).split()) for value in values]


def pop_delivery(maildir: Path) -> bytes:
    """Waits for one new message in `maildir`, deletes its file and returns its bytes."""
    [path] = wait_until(f"mail in {maildir}", lambda: list(maildir.glob("new/*")))
    message = path.read_bytes()
    path.unlink()
    return message


class MailServerTests:
    """For a HamletTest whose mail server listens on port 25 and delivers to ann's Maildir."""

    def deliver(self, message: bytes, port: int = 25) -> bytes:
        with smtplib.SMTP("127.0.0.1", port, "client.example.org") as smtp:
            smtp.sendmail("bob@example.org", "ann@mail.example.org", convert_to_crlf(message))
        return pop_delivery(self.home / "Maildir")

    def test_mail_is_tagged_and_otherwise_unchanged(self):
        for sent, flag, status in ((SPAM, "YES", "^Yes, .*=spam"), (HAM, "NO", "^No, .*=ham")):
            delivered = self.deliver(sent)
            self.assertEqual(get_field_values(delivered, "X-Spam-Flag"), [flag])
            self.assertRegex(get_field_values(delivered, "X-Spam-Status")[0],
                             status + " id=[0-9a-f]{32} ")
            self.assertEqual(get_field_values(delivered, "Subject"),
                             get_field_values(sent, "Subject"))
            self.assertEqual(get_body(delivered), get_body(sent))

    def test_the_id_leads_to_the_verdict_log(self):
        [status] = get_field_values(self.deliver(SPAM), "X-Spam-Status")
        id_field = re.search(r"id=\w+", status)[0]
        [line] = [line for line in self.hamlet.log.read_text().splitlines() if id_field in line]
        self.assertIn(get_field_values(SPAM, "Message-ID")[0].strip("<>"), line)

    def test_forged_verdicts_are_removed(self):
        forged = b"X-Spam-Flag: NO\nx-spam-flag: NO\nX-Spam-Score: -99\nX-Spam-Flagged: YES\n"
        delivered = self.deliver(forged + SPAM)
        self.assertEqual(get_field_values(delivered, "X-Spam-Flag"), ["YES"])
        self.assertNotIn("-99", get_field_values(delivered, "X-Spam-Score"))

    def test_a_large_message_is_scored(self):
        sent = add_attachment(SPAM, 2_000_000)
        delivered = self.deliver(sent)
        self.assertEqual(get_field_values(delivered, "X-Spam-Flag"), ["YES"])
        self.assertTrue(get_body(delivered) == get_body(sent))

    def test_mail_is_delivered_while_hamlet_is_down(self):
        self.hamlet.stop()
        delivered = self.deliver(HAM)
        self.assertEqual(get_field_values(delivered, "X-Spam-Flag"), [])
        self.assertEqual(get_body(delivered), get_body(HAM))
