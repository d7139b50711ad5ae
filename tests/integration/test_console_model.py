import re

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import HAM, SPAM, BrowserTest

STATISTICS = "#model-size dt + dd"


class Model(BrowserTest):
    def test_the_model_page_shows_the_evaluation_and_fixes_a_label(self):
        self.start_server()
        self.call_api("v1/train/ham", SPAM.encode())
        evaluation = self.call_api("v1/evaluation")
        self.open_console("#model")
        self.assertEqual(self.get_texts(STATISTICS)[:3], ["Ready", "13", "12"])
        self.wait_for_text("#histogram text", f"spam ≥ {100 * evaluation['cutoffs']['spam']:g}%")
        self.wait_for_text("#roc-curve text", "current cut-off")
        self.assertEqual(self.get_texts("#precision td:first-child"), ["1%", "10%", "50%", "90%"])
        self.find_element("#histogram summary").click()
        self.assertEqual(sum(map(int, self.get_texts("#histogram td:nth-child(2)"))), 13)

        self.wait_for_text("#mislabel-candidates li:first-child", "14@jackpot.example")
        self.find_element("#mislabel-candidates button").click()
        self.wait_for_text("#mislabel-candidates", "Relabelled as spam")
        self.wait_until_idle()
        self.send_second_click("#mislabel-candidates button")
        self.wait_until_idle()
        self.assertEqual(self.get_texts(STATISTICS)[1:3], ["12", "13"])
        self.find_element("#mislabel-candidates button + button").click()
        self.wait_for_text("#mislabel-candidates", "Forgotten")
        self.assertEqual(self.call_api("v1/model")["messages"], {"ham": 12, "spam": 12})
        self.wait_until_idle()

    def test_mislabel_candidates_follow_an_upload_and_have_a_total(self):
        self.start_server(trained=False)
        texts = {"ham": "lunch at noon in the usual room", "spam": "claim your free prize now"}
        for label, text in texts.items():
            rows = "text\n" + "".join(f"{text} {n}\n" for n in range(200))
            self.call_api(f"v1/train/{label}?text_column=text", rows.encode())
        proxy = self.start_proxy()
        self.browser.get(proxy.url + "#train")
        self.drop_files(".zone.ham", self.write_file("one.eml", HAM.encode()))
        self.go_to_page("model")
        self.wait_for_text("#mislabel-candidates-total", "None")
        rows = "text\n" + "".join(f"{texts['spam']} {n}\n" for n in range(200, 225))
        self.call_api("v1/train/ham?text_column=text", rows.encode())
        proxy.release.set()
        self.wait_for_text("#mislabel-candidates-total", "Showing 20 of 25")
        self.find_element("#mislabel-candidates-more").send_keys(Keys.ENTER)
        self.wait_for_text("#mislabel-candidates-total", "Showing 25 of 25")
        self.assertEqual(len(self.get_texts("#mislabel-candidates li")), 25)
        self.assertEqual(self.get_texts("#mislabel-candidates-more"), [])

    def test_the_label_noise_of_each_label_is_shown(self):
        self.start_server()
        self.call_api("v1/train/ham", SPAM.encode())
        self.open_console("#model")
        label_noise = self.call_api("v1/model")["label_noise"]
        notes = self.get_texts("#model-size .note")
        for label, note in zip(("ham", "spam"), notes, strict=True):
            shown = re.search(r"label noise: ([\d.]+)%", note)[1]
            self.assertAlmostEqual(float(shown), 100 * label_noise[label], delta=0.5)

    def test_back_keeps_the_page_and_the_url_in_sync(self):
        self.start_server()
        self.call_api("v1/train/ham?model=ann", HAM.encode())
        self.open_console()
        self.go_to_page("model")
        self.wait_until_idle()
        Select(self.find_element("#model-choice")).select_by_value("ann")
        self.wait_for_text("#model-name", "ann")
        self.assertEqual(self.browser.current_url, self.url + "?model=ann#model")
        self.browser.back()
        self.wait_for_text("#model-name", "shared")
        self.assertEqual(self.browser.current_url, self.url + "#model")
        self.browser.back()
        self.wait_for_text("h1", "Check")
        self.check_message(SPAM)
        self.wait_for_text("#verdict", "Spam")
        self.assertEqual(self.find_element("#model-choice").get_property("value"), "shared")

    def test_model_names_are_normalized_as_by_the_server(self):
        self.expected_statuses = [400]
        self.start_server()
        self.call_api("v1/train/ham?model=ann+lists@example.org", HAM.encode())
        self.open_console("?model=Ann+Lists@Example.org#model")
        self.assertEqual(self.get_texts(STATISTICS)[1:3], ["1", "0"])
        options = Select(self.find_element("#model-choice")).options
        self.assertEqual([option.text for option in options], ["shared", "ann+lists@example.org"])
        self.find_element("#model-new").click()
        self.press_keys("Ann Smith", Keys.ENTER)
        self.wait_for_text("#name-error", "A model's name must")
