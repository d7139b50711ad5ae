#include <cstdint>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>
#include <sysexits.h>

#include "classifier/text/format.hpp"
#include "tests/server/cli/workspace.hpp"
#include "tests/support/running_server.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

using nlohmann::json;

TEST_CASE_FIXTURE(Workspace, "train: counts a duplicate once and relabels a message") {
  CHECK(get_output("hamlet train --ham ham.mbox ham.eml --spam spam.mbox") ==
        "shared: 25 learned, 0 relabelled, 0 duplicates, 0 skipped\n");
  CHECK(get_output("hamlet train --spam spam.mbox - < ham.eml") ==
        "shared: 0 learned, 1 relabelled, 12 duplicates, 0 skipped\n");
  CHECK(json::parse(get_output("hamlet train --json --spam spam.eml"))["learned"] == 1);
}

TEST_CASE_FIXTURE(Workspace, "train: a dry run leaves an empty database empty") {
  create_file("hamlet.db", "");
  CHECK(contains_text(get_output("hamlet train --dry-run --ham ham.mbox"), "12 learned"));
  CHECK(load_file("hamlet.db").empty());
  CHECK(run_command("hamlet classify ham.eml").has_outcome(EX_NOINPUT, "is empty"));
}

TEST_CASE_FIXTURE(Workspace, "train: only a real training creates a database") {
  CHECK(contains_text(get_output("hamlet train --dry-run --ham ham.mbox"), "12 learned"));
  CHECK(run_command("hamlet train --ham ham.mbox --spam spma.mbox")
            .has_outcome(EX_NOINPUT, "spma.mbox"));
  CHECK(run_command("hamlet train").has_outcome(EX_USAGE, "--ham PATH"));
  CHECK(run_command("hamlet train ham.mbox").has_outcome(EX_USAGE, "Put --ham"));
  CHECK(run_command("hamlet classify --explain ham.eml")
            .has_outcome(EX_USAGE, "hamlet: --explain must"));
  CHECK(run_command("hamlet train --ham - --spam -").has_outcome(EX_USAGE, "only once"));
  for (const std::string command : {"classify ham.eml", "forget ham.eml", "evaluate", "models",
                                    "check", "backup b.db", "copy b.db"}) {
    CHECK(run_command("hamlet " + command).has_outcome(EX_NOINPUT, "hamlet train"));
  }
  CHECK_FALSE(has_file("hamlet.db"));
  CHECK_FALSE(has_file("b.db"));
}

TEST_CASE_FIXTURE(Workspace, "train: reports the option that a table needs and the skipped rows") {
  create_file("sms.csv", "label,text\nham,caf\xe9 at noon\nspam,win cash\nmaybe,hello\n");
  CHECK(run_command("hamlet train --labelled sms.csv").has_outcome(EX_DATAERR, "--charset"));
  CHECK(run_command("hamlet train --charset cp1252 --spam sms.csv")
            .has_outcome(EX_DATAERR, "--labelled"));
  const CommandResult result = run_command("hamlet train --charset cp1252 --labelled sms.csv");
  CHECK(result.output == "shared: 2 learned, 0 relabelled, 0 duplicates, 1 skipped\n");
  CHECK(contains_text(result.errors, "Skipped sms.csv"));
}

TEST_CASE_FIXTURE(Workspace, "classify: prints exactly one line for each message") {
  train_model();
  create_file("box/a.eml", load_file("spam.eml"));
  create_file("box/.DS_Store", std::string(100, '\0'));
  const Strings lines = split_lines(get_output("hamlet classify --explain 3 ham.eml box ham.eml"));
  REQUIRE(lines.size() == 3);
  CHECK(lines[0].starts_with("ham "));
  CHECK(lines[1].starts_with("spam "));
  CHECK(contains_text(lines[1], "box/a.eml | prior +0.00, baseline "));
  CHECK(lines[2] == lines[0]);
  CHECK(get_output("hamlet classify < spam.eml").starts_with("spam "));
  CHECK(
      run_command("hamlet classify ham.mbox > /dev/full").has_outcome(EX_IOERR, "standard output"));
}

TEST_CASE_FIXTURE(Workspace, "classify: reports the samples that an untrained model needs") {
  get_output("hamlet train --ham ham.mbox");
  const CommandResult result = run_command("hamlet classify ham.eml");
  CHECK(result.has_outcome(EX_OK, "trained on 10 more spam."));
  CHECK(result.output.starts_with("unsure "));
}

TEST_CASE_FIXTURE(Workspace, "terminal: escapes every control character") {
  train_model();
  create_file("box/\033[2J\xc2\x9b\n.eml",
              "Subject: \033]0;x\a \xc2\x9b"
              "31m\n\n\033[31mred\x7f \xff\n");
  for (const std::string command :
       {"classify --explain all box", "classify --json --explain all box",
        "classify 'no\033[2J\xc2\x9b'"}) {
    const std::string output = run_command("hamlet " + command + " 2>&1").output;
    CHECK(split_lines(output).size() == 1);
    CHECK(output.find_first_of("\033\a\x7f\x9b\xff") == std::string::npos);
    if (contains_text(command, "--json")) CHECK(json::accept(output));
  }
}

TEST_CASE_FIXTURE(Workspace, "forget: takes paths or ids and prunes only on request") {
  train_model();
  const std::string id = json::parse(get_output("hamlet train --json --ham ham.eml"))["id"];
  CHECK(contains_text(get_output("hamlet forget --dry-run spam.mbox"), "12 forgotten"));
  CHECK(run_command("hamlet forget").has_outcome(EX_USAGE, "--id"));
  CHECK(run_command("hamlet forget --dry-run --id " + id).has_outcome(EX_USAGE, "--dry-run"));
  CHECK(contains_text(get_output("hamlet forget --dry-run --keep-newest 12"), " 5 forgotten"));
  CHECK(run_command("hamlet forget --older-than 90").has_outcome(EX_USAGE, "90d"));
  CHECK(run_command("hamlet forget --keep-newest 1 spam.eml").has_outcome(EX_USAGE, "in one way"));
  CHECK(contains_text(get_output("HAMLET_KEEP_NEWEST=1 hamlet forget spam.eml"),
                      " 0 forgotten, 1 unknown"));
  CHECK(contains_text(get_output("hamlet forget --older-than 1d"), " 0 forgotten"));
  CHECK(contains_text(get_output("hamlet models"), "13 ham, 12 spam"));

  CHECK(contains_text(get_output(format_text("hamlet forget --id {0} {0}", id)),
                      " 1 forgotten, 1 unknown"));
  CHECK(contains_text(get_output("hamlet forget spam.mbox"), "12 forgotten"));
  CHECK(contains_text(get_output("hamlet forget --keep-newest 5"), " 7 forgotten"));
}

TEST_CASE_FIXTURE(Workspace,
                  "evaluate: classifies a holdout set and rejects options without effect") {
  CHECK(contains_text(run_command("hamlet train --ham ham.mbox").errors,
                      "Upload at least 10 more spam"));
  train_model();
  const CommandResult result =
      run_command("hamlet evaluate --no-learning --ham ham.eml ham.mbox --spam spam.eml");
  CHECK(contains_text(result.output, "1 ham and 1 spam, each classified by the model shared"));
  CHECK(contains_text(result.errors, "learned it already"));
  CHECK(contains_text(get_output("hamlet models"), "12 ham, 12 spam"));
  CHECK(run_command("hamlet evaluate --db hamlet.db --ham ham.mbox")
            .has_outcome(EX_USAGE, "--no-learning"));
  CHECK(run_command("hamlet evaluate --charset koi8-r").has_outcome(EX_USAGE, "would be ignored"));
}

TEST_CASE_FIXTURE(Workspace, "evaluate: reports on the model") {
  train_model();
  CHECK(contains_text(get_output("hamlet evaluate"), "12 ham and 12 spam"));
  CHECK_FALSE(contains_text(get_output("hamlet evaluate"), "mislabelled"));
  CHECK(contains_text(get_output("hamlet evaluate --mislabelled 3"), "mislabelled"));
  const json report = json::parse(get_output("hamlet evaluate --json --mislabelled 3"));
  CHECK(report["ham_lost"]["total"] == 12);
  CHECK(report["likely_mislabelled"].size() <= 3);
}

TEST_CASE_FIXTURE(Workspace, "evaluate: matches a new server on a corpus in index order") {
  RunningServer server;
  std::string index;
  PerLabel<std::vector<double>> scores;
  std::int64_t false_negative_count = 0;
  for (int i = 60; i > 0; --i) {
    const Label content_label = i % 2 == 0 ? Label::spam : Label::ham;
    const Label label = i % 7 == 0 ? Label::ham : content_label;
    const std::string mail = make_sample_mail(content_label, i);
    create_file(format_text("corpus/{}.eml", i), mail);
    index += format_text("{} {}.eml\n", get_name(label), i);
    const json reply = server.post("/v1/classify", mail).parse_json();
    scores[label].push_back(reply["log_odds"]);
    false_negative_count += label == Label::spam && reply["verdict"] != "spam" ? 1 : 0;
    server.post(format_text("/v1/train/{}", get_name(label)), mail);
  }
  create_file("corpus/index", index);
  double misordered_pairs = 0;
  for (const double ham : scores.ham) {
    for (const double spam : scores.spam)
      misordered_pairs += (ham > spam ? 0.5 : 0) + (ham >= spam ? 0.5 : 0);
  }

  get_output("tar cf corpus.tar corpus");
  for (const std::string corpus : {"corpus", "corpus.tar"}) {
    const json report = json::parse(get_output("hamlet evaluate --json " + corpus));
    CHECK(report["spam_missed"]["count"] == false_negative_count);
    CHECK(report["roca_error"].get<double>() ==
          doctest::Approx(misordered_pairs /
                          static_cast<double>(scores.ham.size() * scores.spam.size())));
  }
  CHECK_FALSE(has_file("hamlet.db"));
}

TEST_CASE_FIXTURE(Workspace, "evaluate: skips a file that is not mail") {
  create_file("README", "Two mailboxes.\n");
  const CommandResult result = run_command("hamlet evaluate README ham.mbox spam.mbox");
  CHECK(result.has_outcome(EX_OK, "Skipped README"));
  CHECK(contains_text(result.output, "12 ham and 12 spam"));
}

TEST_CASE_FIXTURE(Workspace, "evaluate: shuffles a corpus that is sorted by label") {
  create_file("corpus/ham.mbox", make_sample_mbox(Label::ham, 40));
  create_file("corpus/spam.mbox", make_sample_mbox(Label::spam, 40));
  const json report = json::parse(get_output("hamlet evaluate --json corpus"));
  CHECK(report["unsure"]["count"] < 40);
  CHECK(run_command("hamlet evaluate corpus/ham.mbox").status == EX_DATAERR);
}

}  // namespace
}  // namespace hamlet::test
