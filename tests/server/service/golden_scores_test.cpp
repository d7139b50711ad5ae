// Pins the scores of generated mail, so that a refactoring can show that it moved none. After an
// intended change to the model, copy the table that the failure prints.

#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/label.hpp"
#include "classifier/text/format.hpp"
#include "tests/support/mail_generator.hpp"
#include "tests/support/running_server.hpp"

namespace hamlet::test {
namespace {

/// The log-odds of one ham and one spam in each of MailGenerator's layouts.
using Scores = std::array<double, 10>;

void check_scores(RunningServer& server, std::string_view query, const Scores& expected) {
  MailGenerator generator;
  for (const Label label : both_labels) generator.generate_mbox(label, 500);  // Skips the trained.
  std::vector<std::string> actual;
  bool is_equal = true;
  for (const double expected_score : expected) {
    const std::string message = generator.generate_message(both_labels.at(actual.size() % 2));
    const double score = server.post(format_text("/v1/classify?dry_run&{}", query), message)
                             .parse_json()["log_odds"];
    is_equal = is_equal && std::abs(score - expected_score) < 1e-6;
    actual.push_back(format_text("{:.7f}", score));
  }
  CHECK_MESSAGE(is_equal, format_text("{} gives {{{}}}", query, join_strings(actual, ", ")));
}

TEST_CASE("classify: generated mail has the golden scores") {
  RunningServer server;
  MailGenerator generator;
  for (const Label label : both_labels) {
    const std::string target = format_text("/v1/train/{}", get_name(label));
    REQUIRE(server.post(target, generator.generate_mbox(label, 200), "").status == 200);
  }
  check_scores(server, "scoring=textbook",
               {-23.3606761, 19.1104729, -25.1599221, 32.0144201, -14.5907542, 32.7683355,
                -2.7221411, 26.5113297, -27.3296080, 3.6336611});
  check_scores(server, "scoring=tempered",
               {-6.6333463, 3.6961337, -3.3536758, 7.0435335, -5.6379647, 8.7869958, -4.8736443,
                4.9256427, -3.6044798, 4.3241407});

  // Single messages, some of them corrections, in the shared model and in a user's.
  for (int i = 0; i < 60; ++i) {
    const Label label = both_labels.at(i % 2);
    const std::string target =
        format_text("/v1/train/{}{}", get_name(label), i % 3 == 0 ? "?model=ann" : "");
    REQUIRE(server.post(target, generator.generate_message(label)).status == 200);
  }
  check_scores(server, "model=shared",
               {-6.8929999, 3.6721669, -4.0964436, 7.1711724, -5.7055308, 9.7710915, -5.5358248,
                4.9718850, -2.9188481, 4.3944794});
  check_scores(server, "model=ann",
               {-7.1270231, 2.8766542, -4.3438473, 7.2204475, -5.7349886, 9.8312083, -10.0000000,
                3.7699882, -10.0000000, 4.4386272});
}

}  // namespace
}  // namespace hamlet::test
