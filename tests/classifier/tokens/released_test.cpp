// Stored messages cannot be tokenized again, so released token hashes must never change.

#include <map>
#include <string>

#include <doctest/doctest.h>

#include "classifier/tokens/tokenizer.hpp"

namespace hamlet {
namespace {

constexpr std::string_view all_token_kinds_message =
    R"(Received: from a.example.net ([192.0.2.7]) by mx.example.org; 2 Mar 2026 09:10:00 +0100
From: Sales <sales@example.net>
List-Id: <news.example.net>
Date: Mon, 2 Mar 2026 09:10:00 +0100
Message-ID: <18f3.a2@example.net>
Subject: Urgent
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=utf-8

FREE 999 internationalisation 無料 <a href="https://www.example.com/claim">now</a>!
--b
Content-Type: application/pdf; name=invoice.pdf

x
--b--
)";

TEST_CASE("token stability: each token kind keeps its hash from tokenizer 1") {
  const std::map<std::string, Token> expected{
      {"has field:Received", 0xe9be70a63303bcf8},
      {"received:192.0.2.", 0xa96fec5d1000d768},
      {"received:by mx.example.org", 0xfe5aded38bfabc54},
      {"from name:sales", 0xaf73fec3ac131f08},
      {"from:example.net", 0xe124809fb49356a4},
      {"from:<sales@example.net>", 0xe99b73fe519310b8},
      {"list-id:<news.example.net>", 0x745ab5de87aab054},
      {"date:Aa, 9 Aa 9999 99:99:99 +9999", 0x8bac6d08ab2c44b0},
      {"date:+0100", 0xe874c75d3a00f368},
      {"message-id:0<4.2", 0xa3f983aa170cded0},
      {"subject:urgent", 0xa7c17b7d01608ca4},
      {"subject:(start) urgent", 0x6fc21c4b1a61382c},
      {"part of type:application/pdf .pdf", 0x26bebf27ad4f48fc},
      {"free", 0x3084bf6388c65a2d},
      {"free 999", 0x6d125c48ae3f4de5},
      {"internationalisation", 0x26ce1cb53612f011},
      {"in capitals:FREE", 0x255632fe9fb92e25},
      {"number like:999", 0x226574a3a5d00aa5},
      {"無", 0x8ffdee4c63abd669},
      {"無 料", 0xdffb6d60b91c8e59},
      {"now !", 0x7f44f97d15eb0495},
      {"link to:example.com", 0xdd2622a67394e1a1},
      {"link path:claim", 0x4d5cedaa7cb9a259},
      {"file name:invoice", 0xeff4cd6436e3d151}};
  const Features features = tokenize_message(all_token_kinds_message, 1, TokenNaming::on);
  CHECK(to_string(features.id) == "13af64a96ae967e350e5f9aa0b6991de");
  std::map<std::string, Token> actual;
  for (std::size_t i = 0; i < features.tokens.size(); ++i) {
    actual[features.names[i]] = features.tokens[i];
  }
  for (const auto& entry : expected) {
    CAPTURE(entry.first);
    CHECK(actual[entry.first] == entry.second);
  }
}

TEST_CASE("token stability: ignores fields added by delivery agents and filters") {
  const Features sent = tokenize_message(all_token_kinds_message, 1);
  for (const std::string field :
       {"Delivered-To: ann@example.org", "X-Original-To: ann@example.org", "X-Apple-Action: JUNK",
        "X-Apple-MoveToFolder: Junk", "UI-InboundReport: junk:10", "X-ME-VSCategory: spam",
        "X-Purgate-Type: bulk", "x-aol-global-disposition: S", "Precedence: Junk",
        "Received: from mx by store.example.com with LMTPS id 1; 5 Mar 2026 09:10:00 +0100"}) {
    const Features stored =
        tokenize_message(field + '\n' + std::string(all_token_kinds_message), 1);
    CAPTURE(field);
    CHECK(stored.tokens == sent.tokens);
    CHECK(stored.domain == sent.domain);
    CHECK(stored.date == 1772409600);
  }
}

}  // namespace
}  // namespace hamlet
