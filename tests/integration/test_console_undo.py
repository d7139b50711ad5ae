from selenium.webdriver.common.keys import Keys

from browser import HAM, SAMPLE, SPAM, BrowserTest


class Undo(BrowserTest):
    def assert_learned(self, ham, spam):
        self.assertEqual(self.call_api("v1/model")["messages"], {"ham": ham, "spam": spam})

    def test_an_upload_under_the_wrong_label_is_undone_after_a_dry_run(self):
        self.start_server()
        self.open_console("#train")
        self.drop_files(".zone.ham",
                        self.write_file("mine.mbox", (SAMPLE / "spam.mbox").read_bytes()))
        self.wait_for_text("#uploads", "12 relabelled")
        self.go_to_page("undo")
        self.wait_for_text("#trainings li:first-child", "12 relabelled from mine.mbox")
        self.find_element("#trainings button").click()
        self.wait_for_text("#undo-preview", "12 restored to the previous label")
        self.press_keys(Keys.ESCAPE)
        self.wait_until_idle()
        self.assert_learned(24, 0)
        self.find_element("#trainings button").click()
        self.wait_for_text("#undo-dialog", "Undo training")
        self.find_element("#undo-dialog .primary").click()
        self.wait_for_text("#trainings li:first-child", "Undone")
        self.assert_learned(12, 12)

    def test_all_trainings_of_one_user_are_undone(self):
        self.start_server()
        self.call_api("v1/train/ham?user=ann", SPAM.encode())
        self.call_api("v1/train/spam?user=ann", HAM.encode())
        self.open_console("#undo")
        self.assertEqual(self.get_texts("#undo-all"), [])
        self.find_element("[name=user]").send_keys("ann")
        self.wait_for_text("#trainings-total", "2 of 2")
        self.wait_until_idle()
        self.find_element("#undo-all").click()
        self.wait_for_text("#undo-dialog", "2 of the trainings by ann")
        self.find_element("#undo-dialog .primary").click()
        self.wait_for_text("#undo-outcome", "2 forgotten")
        self.wait_until_idle()
        self.assert_learned(12, 12)

    def test_a_mislabel_candidate_shows_its_date_and_location(self):
        self.start_server()
        self.open_console("#train")
        self.drop_files(".zone.ham", SAMPLE / "unseen-spam.eml")
        self.wait_for_text("#uploads", "1 learned")
        self.go_to_page("model")
        self.wait_for_text("#mislabel-candidates li:first-child", "unseen-spam.eml, dated ")
