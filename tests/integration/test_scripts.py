from pathlib import Path

from hamlet import SPAM, HamletTest
from mail import get_field_values
from recipes import apply_recipe


class Scripts(HamletTest):
    def setUp(self):
        super().setUp()
        Path("/tmp/message.eml").write_bytes(SPAM)

    def test_rest_from_a_script(self):
        self.assertRegex(apply_recipe("From a script"), rb'"verdict": ?"spam"')
        self.assertEqual(get_field_values(Path("/tmp/tagged.eml").read_bytes(), "X-Spam-Flag"),
                         ["YES"])
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 1})

    def test_explaining_and_correcting_a_verdict(self):
        output = apply_recipe("Why was my mail junked?")
        self.assertRegex(output, rb'^spam .*("[^"]+" \+\d\.\d+, ){10}')
        self.assertEqual(self.get_new_sample_counts(), {"ham": 1, "spam": 0})
