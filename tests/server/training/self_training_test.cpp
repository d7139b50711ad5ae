// Corrections and the other single-message trainings, through the real server.

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/text/format.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

using enum Label;
using Json = nlohmann::json;

Json make_counts(int ham_count, int spam_count) {
  return {{"ham", ham_count}, {"spam", spam_count}};
}

/// It reads like ham.
std::string make_missed_spam(int number) {
  const std::string mail = make_sample_mail(ham, 1000 + number);
  return format_text("From: stranger{}@example.net{}", number, mail.substr(mail.find('\n')));
}

struct TrainedServer : RunningServer {
  explicit TrainedServer(std::vector<std::string> options = {})
      : RunningServer(std::move(options)) {
    train();
  }

  void deliver_pairs(int count, std::string_view target = "/v1/classify", int first = 100) {
    for (int number = first; number < first + count; ++number) {
      for (const Label label : both_labels) {
        REQUIRE(post(target, make_sample_mail(label, number)).status == 200);
      }
    }
  }
  Json get_pseudo_counts(const std::string& model = "shared") {
    return get("/v1/model?model=" + model).parse_json()["provisional"];
  }
};

TEST_CASE_FIXTURE(TrainedServer,
                  "self-training: a correction adds pseudo-labels and forgetting it removes them") {
  const Json before = get("/v1/model").parse_json();
  deliver_pairs(2, "/v1/classify");
  deliver_pairs(1, "/v1/filter", 102);
  deliver_pairs(4, "/v1/classify?explain=1", 110);
  deliver_pairs(4, "/v1/classify?dry_run=true", 120);
  deliver_pairs(4, "/v1/classify/batch", 130);

  post("/v1/train/spam", make_sample_mail(spam, 50));  // It would have been right.
  CHECK(get_pseudo_counts() == make_counts(0, 0));
  CHECK(post("/v1/train/spam", make_missed_spam(1)).parse_json()["learned"] == 1);
  CHECK(get_pseudo_counts() == make_counts(3, 3));
  CHECK(get("/v1/model").parse_json()["messages"] == make_counts(30, 32));
  CHECK(get("/v1/evaluation").parse_json()["messages"] == make_counts(30, 32));

  deliver_pairs(2, "/v1/classify", 140);
  CHECK(post("/v1/train/spam", make_missed_spam(1)).parse_json()["duplicates"] == 1);
  CHECK(post("/v1/train/ham", make_sample_mail(ham, 100)).parse_json()["learned"] == 1);
  CHECK(get_pseudo_counts() == make_counts(2, 3));

  for (const auto& mail :
       {make_missed_spam(1), make_sample_mail(ham, 100), make_sample_mail(spam, 50)}) {
    CHECK(post("/v1/forget", mail).parse_json()["forgotten"] == 1);
  }
  CHECK(get("/v1/model").parse_json() == before);
}

TEST_CASE_FIXTURE(TrainedServer,
                  "self-training: a verdict is corrected by its id alone after a restart") {
  const std::string id = post("/v1/classify", make_missed_spam(1)).parse_json()["id"];
  deliver_pairs(2);
  get("/v1/verdicts");  // Flushes the verdict log.
  kill_and_restart();
  const Response reply = connect().request("PUT", "/v1/messages/" + id, R"({"label":"spam"})");
  CHECK(reply.parse_json()["learned"] == 1);
  CHECK(get_pseudo_counts() == make_counts(2, 2));
}

TEST_CASE_FIXTURE(TrainedServer,
                  "self-training: a user's corrections use only their own mail and model") {
  post("/v1/train/ham?model=bob", make_sample_mail(ham, 50));
  deliver_pairs(2, "/v1/classify?model=ann");
  deliver_pairs(3, "/v1/classify?model=bob", 110);
  post("/v1/train/spam?model=ann", make_missed_spam(1));
  CHECK(get_pseudo_counts("ann") == make_counts(2, 2));
  CHECK(get_pseudo_counts("bob") == make_counts(0, 0));
  CHECK(get_pseudo_counts() == make_counts(0, 0));

  post("/v1/train/spam", make_missed_spam(2));
  CHECK(get_pseudo_counts() == make_counts(2, 2));  // Not those that bob's model classified.
}

TEST_CASE("self-training: --provisional 0 turns it off") {
  TrainedServer site({"--provisional", "0"});
  site.deliver_pairs(2);
  site.post("/v1/train/spam", make_missed_spam(1));
  CHECK(site.get_pseudo_counts() == make_counts(0, 0));
}

TEST_CASE_FIXTURE(TrainedServer,
                  "sender override: affects only its sender and is explained with true counts") {
  post("/v1/train/spam?model=ann", make_sample_mail(ham, 200));
  const Json next =
      post("/v1/classify?model=ann&explain=1", make_sample_mail(ham, 201)).parse_json();
  CHECK(next["verdict"] == "spam");
  const Json& strongest = next["explanation"]["tokens"][0];
  CHECK(strongest["token"] == "from:bob@example.org");
  CHECK(strongest["ham"] == 30);
  CHECK(strongest["spam"] == 1);
  CHECK(post("/v1/classify?model=ann", make_missed_spam(1)).parse_json()["verdict"] == "ham");

  const std::string spam_text = make_sample_mail(spam, 200);
  post("/v1/train/spam?model=cy", "From: bob@example.org" + spam_text.substr(spam_text.find('\n')));
  CHECK(post("/v1/classify?model=cy", make_sample_mail(ham, 201)).parse_json()["verdict"] == "ham");
}

TEST_CASE_FIXTURE(TrainedServer,
                  "self-training: a report is matched to its verdict by Message-ID") {
  // Postfix folds a long line after the milter has seen it, which changes the message's id.
  const std::string classified = make_missed_spam(1) + std::string(1200, 'x') + '\n';
  std::string delivered = classified;
  delivered.insert(delivered.size() - 200, "\n ");
  const Json verdict = post("/v1/classify", classified).parse_json();
  REQUIRE(verdict["verdict"] == "ham");
  SUBCASE("before it is pseudo-labelled") {}
  SUBCASE("after it is pseudo-labelled") {
    post("/v1/train/spam", make_missed_spam(2));
    REQUIRE(get_pseudo_counts() == make_counts(1, 0));
  }
  CHECK(post("/v1/train/spam", delivered).parse_json()["id"] != verdict["id"]);
  CHECK(get_pseudo_counts() == make_counts(0, 0));
  CHECK(get("/v1/verdicts").parse_json()["verdicts"][0]["taught"] == "spam");
}

TEST_CASE_FIXTURE(TrainedServer,
                  "Trainer: a SpamAssassin report stands for its message only in training") {
  const std::string inner = make_sample_mail(spam, 50);
  const std::string report =
      "Subject: Report\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSpam.\n--b\n"
      "Content-Type: message/rfc822; x-spam-type=original\n\n" +
      inner + "\n--b--\n";
  const Json id = post("/v1/classify", inner).parse_json()["id"];
  CHECK(post("/v1/classify", report).parse_json()["id"] != id);
  CHECK(post("/v1/train/spam", report).parse_json()["id"] == id);
  CHECK(post("/v1/train/spam", inner).parse_json()["duplicates"] == 1);
  CHECK(post("/v1/forget", report).parse_json()["forgotten"] == 1);
}

TEST_CASE_FIXTURE(TrainedServer, "Trainer: pruning works over HTTP and has a dry run") {
  CHECK(post("/v1/prune", "").is_problem(400, "keep_newest"));
  CHECK(post("/v1/prune?older_than_days=1", "").parse_json()["forgotten"] == 0);
  CHECK(post("/v1/prune?keep_newest=30&dry_run=true", "").parse_json()["forgotten"] == 30);
  CHECK(get("/v1/model").parse_json()["messages"] == make_counts(30, 30));
  CHECK(post("/v1/prune?keep_newest=30", "").parse_json()["forgotten"] == 30);
  CHECK(get("/v1/model").parse_json()["messages"] == make_counts(15, 15));
}

}  // namespace
}  // namespace hamlet::test
