import re

from selenium.webdriver.common.keys import Keys

from browser import SAMPLE, BrowserTest

MESSAGE_COUNT = 300_000


class Train(BrowserTest):
    def test_training_reports_skipped_rows_and_errors(self):
        self.expected_statuses = [400]
        self.start_server(trained=False)
        self.open_console("#train")
        rows = self.write_file("rows.csv",
                               "label,text\nham,café at ten\nmaybe,or not\n".encode("cp1252"))
        self.drop_files(".zone:last-child", rows)
        self.wait_for_text("#uploads .alert", "Charset (under Upload options)")
        self.find_element("#train-more summary").click()
        self.find_element("[name=charset]").send_keys("windows-1252", Keys.ENTER)
        self.drop_files(".zone:last-child", rows)
        self.wait_for_text("#uploads", "1 learned, 0 relabelled, 0 already known, 1 skipped")
        self.wait_for_text(".skipped", "rows.csv")
        self.wait_for_text(".skipped", "maybe")
        self.drop_files(".zone.ham", SAMPLE)
        self.wait_for_text("#train-error", "Pack it as zip")

    def test_progress_shows_behind_a_path_prefix(self):
        self.start_server(trained=False)
        proxy = self.start_proxy()
        self.browser.get(proxy.url + "#train")
        self.wait_for_text("#first-steps", "10 more spam")
        self.drop_files(".zone.spam", SAMPLE / "spam.mbox")
        self.wait_for_text("#tray", "Learning…")
        self.assertGreater(self.find_element("progress").get_property("value"), 0)
        proxy.release.set()
        self.wait_for_text("#uploads [role=status]", "12 learned")
        self.wait_until_idle()

    def test_options_are_summarized_and_apply_to_one_upload(self):
        self.start_server(trained=False)
        self.open_console("#train")
        rows = "label,text\nham,café at ten\nspam,gagné\n"
        self.find_element("#train-more summary").click()
        self.find_element("[name=charset]").send_keys("windows-1252")
        self.find_element("#train-more summary").click()
        self.wait_for_text("#train-more summary", "charset windows-1252")
        self.drop_files(".zone:last-child", self.write_file("old.csv", rows.encode("cp1252")))
        self.wait_for_text("#uploads", "2 learned")
        self.assertEqual(self.get_texts("#train-more summary"), ["Upload options"])
        self.drop_files(".zone:last-child", self.write_file("new.csv", rows.encode()))
        self.wait_for_text("#uploads", "0 learned, 0 relabelled, 2 already known")

    def test_an_error_names_the_control_to_use_and_keeps_the_options(self):
        self.expected_statuses = [400]
        self.start_server(trained=False)
        self.open_console("#train")
        self.drop_files(".zone:last-child", SAMPLE / "unseen-ham.eml")
        self.wait_for_text("#uploads .alert", "Drop it on “Ham” or “Spam”")
        self.find_element("#train-more summary").click()
        self.find_element("[name=charset]").send_keys("latin1")
        self.drop_files(".zone.ham",
                        self.write_file("both.csv", b"label,text\nham,at ten\nspam,you won\n"))
        self.wait_for_text("#uploads .alert", "Drop it on “Both, labelled”")
        self.assertEqual(self.find_element("[name=charset]").get_property("value"), "latin1")
        self.assertNotRegex(self.find_element("#train-page").text, "/v1/|`")

    def test_imbalanced_training_warns_until_it_is_balanced(self):
        self.start_server(trained=False)
        self.open_console("#train")
        self.drop_files(".zone.ham", SAMPLE / "ham.mbox")
        self.wait_for_text("#uploads", "12 learned")
        [warning] = self.call_api("v1/model")["warnings"]
        self.assertIn("12 ham and 0 spam", warning["detail"])
        self.wait_for_text("#uploads .warning", warning["detail"])
        self.go_to_page("model")
        self.wait_for_text("#model-warnings .warning", warning["detail"])
        self.go_to_page("train")
        self.drop_files(".zone.spam", SAMPLE / "spam.mbox")
        self.wait_for_text("#uploads li:first-child", "12 learned")
        self.assertEqual(self.get_texts("#uploads .warning"), [])
        self.go_to_page("model")
        self.wait_for_text("#model-size", "Ready")
        self.assertEqual(self.get_texts("#model-warnings .warning"), [])

    def test_an_upload_is_visible_on_a_phone_and_from_other_pages(self):
        self.emulate_phone()
        self.start_server(trained=False)
        proxy = self.start_proxy()
        self.browser.get(proxy.url + "#train")
        self.drop_files(".zone.ham", SAMPLE / "ham.mbox")
        self.wait_for_text("#tray", "Learning…")
        self.go_to_page("check")
        box = self.browser.execute_script(
            "return arguments[0].getBoundingClientRect()", self.find_element("#tray button"))
        self.assertTrue(0 < box["top"] < box["bottom"] <= 740, box)
        proxy.release.set()
        self.wait_for_text("#tray", "12 learned")
        self.find_element("#tray a").click()
        self.wait_for_text("#uploads", "12 learned")
        self.assertEqual(self.get_texts("#tray"), [])

    def start_long_upload(self):
        self.start_server(trained=False)
        self.open_console("#train")
        words = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
        mbox = "".join(f"From a@example.org Mon Jan  1 00:00:00 2024\nSubject: {n}\n\n{words}\n\n"
                       for n in range(MESSAGE_COUNT))
        self.drop_files(".zone.ham", self.write_file("long.mbox", mbox.encode()))
        self.wait_until(lambda: re.search("Learning… [1-9]", self.find_element("#tray").text),
                        "a first batch")

    def assert_reports_committed_count(self):
        self.wait_for_text("#uploads", "learned, and those are kept")
        match = re.search(r"At least ([\d,]+)", self.find_element("#uploads").text)
        reported_count = int(match[1].replace(",", ""))
        self.wait_until_idle()
        self.server.terminate()  # It finishes its work first.
        self.server.wait()
        self.start_server(trained=False)
        self.assertIn(self.call_api("v1/model")["messages"]["ham"],
                      range(reported_count, MESSAGE_COUNT))
        self.open_console("#undo")
        self.wait_for_text("#trainings", "learned from long.mbox")

    def test_cancel_stops_the_server_too(self):
        self.start_long_upload()
        self.find_element("#tray button").click()
        self.wait_for_text("#uploads .alert", "Cancelled")
        self.assert_reports_committed_count()

    def test_after_a_crash_the_committed_count_is_reported(self):
        self.has_outage = True
        self.start_long_upload()
        self.server.kill()
        self.assert_reports_committed_count()
