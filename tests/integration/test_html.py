"""Compares the HTML reader with what Chromium shows, on a wide screen and on a narrow one.

HAMLET_PAGES is the number of pages taken from each source. Chromium loads nothing remote.
"""

import email
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

from browser import CHECKOUT, SAMPLE, start_chromium
from generated_pages import generate_page

PAGE_COUNT = int(os.environ.get("HAMLET_PAGES") or 30)
CORPORA = os.environ.get("HAMLET_CORPORA")
SCRIPT = Path(__file__).with_name("visible_words.js").read_text()
NO_NETWORK = "--host-resolver-rules=MAP * ~NOTFOUND"
NO_FETCHING = ("data:text/html,<meta http-equiv=Content-Security-Policy"
               " content=\"default-src 'none'; style-src 'unsafe-inline'\"><body>")
TOKEN_LIMIT = 1500
WITHIN_TOKEN_LIMIT = re.compile(r".{0,3000} ")


def read_html_parts(corpus):
    with tarfile.open(f"{CORPORA}/{corpus}.tar.xz") as tar:
        files = [tar.extractfile(file).read() for file in tar if file.name.endswith(".eml")]
    pages = []
    for file in files[::max(len(files) // PAGE_COUNT, 1)]:
        for part in email.message_from_bytes(file).walk():
            if part.get_content_type() == "text/html":
                pages.append(part.get_payload(decode=True).decode(errors="replace"))
    return pages


class HtmlTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_chromium(NO_NETWORK)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.get(NO_FETCHING)

    def extract_tokens(self, media_type, texts):
        """Returns the tokens of each text, as the body of a message of type `media_type`."""
        directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        files = [directory / f"{number}.eml" for number in range(len(texts))]
        for file, text in zip(files, texts):
            file.write_text("From: a@example.org\n"
                            f"Content-Type: {media_type}; charset=utf-8\n\n{text}")

        def run_hamlet(*arguments):
            command = [CHECKOUT / "build/hamlet", *arguments, "--json", "--db", directory / "db"]
            return subprocess.run(command, capture_output=True, check=True).stdout

        run_hamlet("train", "--ham", SAMPLE / "unseen-ham.eml")
        verdicts = map(json.loads, run_hamlet("classify", "--explain", "all", *files).splitlines())
        return [{term["token"] for term in verdict["explanation"]["tokens"]}
                for verdict in verdicts]

    def extract_words(self, texts):
        return [set(filter(str.isalnum, tokens))
                for tokens in self.extract_tokens("text/plain", texts)]

    def render_pages(self, pages, width):
        return [texts for start in range(0, len(pages), 10)
                for texts in self.browser.execute_script(SCRIPT, pages[start:start + 10], width)]

    def assert_matches_chromium(self, source, pages):
        read = self.extract_tokens("text/html", pages)
        shown, hidden = [], []
        for width in (1000, 400):
            seen, unseen = zip(*self.render_pages(pages, width))
            shown.append(self.extract_words([
                text if len(tokens) < TOKEN_LIMIT else WITHIN_TOKEN_LIMIT.match(text + " ")[0]
                for text, tokens in zip(seen, read, strict=True)]))
            hidden.append([a - b for a, b in zip(self.extract_words(unseen),
                                                 self.extract_words(seen))])
        shown = [wide | narrow for wide, narrow in zip(*shown)]
        hidden = [wide & narrow for wide, narrow in zip(*hidden)]
        lost = {page: words - read[page] for page, words in enumerate(shown) if words - read[page]}
        shown_count, lost_count = sum(map(len, shown)), sum(map(len, lost.values()))
        leaked_count = sum(len(words & tokens) for words, tokens in zip(hidden, read))
        hidden_count = sum(map(len, hidden))
        print(f"{source}, {len(pages)} pages: read {shown_count - lost_count} of {shown_count}"
              f" shown words, and {leaked_count} of {hidden_count} hidden", file=sys.stderr)
        self.assertGreater(shown_count, len(pages))
        self.assertLessEqual(lost_count, shown_count / 1000, lost)
        # A word that is hidden in one element may occur in another, such as an image's alt text.
        self.assertLess(leaked_count, hidden_count / 3 + shown_count / 100)

    def test_generated_pages(self):
        self.assert_matches_chromium("generated",
                                     [generate_page(seed) for seed in range(4 * PAGE_COUNT)])

    @unittest.skipUnless(CORPORA, "HAMLET_CORPORA is not set")
    def test_real_mail(self):
        for corpus in ("newsletters", "spam-2026"):
            with self.subTest(corpus):
                self.assert_matches_chromium(corpus, read_html_parts(corpus))
