#include <string>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "classifier/limits.hpp"
#include "classifier/text/format.hpp"
#include "tests/server/spamd/client.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {
namespace {

std::string make_spam() { return make_sample_mail(Label::spam, 1000); }

TEST_CASE("spamd: replies to each classification command") {
  SpamdServer server;
  const std::string filtered = server.post("/v1/filter", make_spam()).body;
  const std::string processed = server.send_command("PROCESS", make_spam());

  CHECK(server.send_raw("PING SPAMC/1.5\r\n\r\n") == "SPAMD/1.5 0 PONG\r\n");
  CHECK(server.send_raw("SKIP SPAMC/1.5\r\n\r\n").empty());
  CHECK(server.send_raw("").empty());
  CHECK(
      server.send_command("CHECK", make_spam()).starts_with("SPAMD/1.1 0 EX_OK\r\nSpam: True ; "));
  CHECK(get_body(server.send_command("SYMBOLS", make_sample_mail(Label::ham, 1000))) ==
        "HAMLET_HAM");
  CHECK(get_body(processed) == filtered);
  CHECK(processed.starts_with(
      format_text("SPAMD/1.1 0 EX_OK\r\nContent-length: {}\r\nSpam: True", filtered.size())));
  CHECK(server.send_command("PROCESS", compress_zlib(make_spam()), zlib_header) == processed);

  CHECK(server.send_command("HEADERS", make_spam())
            .contains("model=shared tests=HAMLET_SPAM autolearn=no\n"));

  INFO("Haraka sends no Content-length");
  CHECK(server.send_raw("HEADERS SPAMC/1.4\r\nUser: default\r\n\r\n" + make_spam()) ==
        server.send_command("HEADERS", make_spam()));
}

TEST_CASE("spamd: records the request duration") {
  SpamdServer server;
  server.send_command("CHECK", make_spam());
  CHECK(server.get("/metrics").body.contains(R"(seconds_count{route="spamd"} 1)"));
}

TEST_CASE("spamd: replies to a client that does not shut down") {
  SpamdServer server;
  Socket socket(server.get_port("spamd"));
  const std::string request = format_text("CHECK SPAMC/1.5\r\nContent-length: {}\r\n\r\n{}",
                                          make_spam().size(), make_spam());
  SUBCASE("single bytes") {
    for (const char& byte : request) socket.send({&byte, 1});
  }
  SUBCASE("one write") { socket.send(request); }
  CHECK(socket.read_to_end() == server.send_command("CHECK", make_spam()));
}

TEST_CASE("spamd: treats any body as one message") {
  SpamdServer server({"--spamd-tell"});
  const int initial_count = server.get_sample_count();
  const std::string mbox = make_sample_mbox(Label::spam, 3, 1000);
  for (const std::string& input : {mbox, std::string("\x1f\x8b\0\0", 4), std::string()}) {
    CHECK(server.send_command("CHECK", input).starts_with("SPAMD/1.1 0 EX_OK\r\nSpam: "));
  }
  server.send_command("TELL", mbox, tell_spam_headers);
  CHECK(server.get_sample_count() == initial_count + 1);
}

TEST_CASE("spamd: returns a message that decompresses past the limit unscored") {
  SpamdServer server({"--spamd-tell"});
  const std::string large = make_spam() + std::string(max_message_bytes, '\n');
  const std::string compressed = compress_zlib(large);
  CHECK(server.send_command("CHECK", compressed, zlib_header)
            .ends_with("Spam: False ; 0.0 / 5.0\r\n\r\n"));
  CHECK(server.send_command("TELL", compressed, std::string(tell_spam_headers).append(zlib_header))
            .starts_with("SPAMD/1.1 65 EX_DATAERR"));

  const std::string processed = server.send_command("PROCESS", compressed, zlib_header);
  CHECK(processed.ends_with(large));
  CHECK(processed.contains("verdict=unscored"));
}

TEST_CASE("spamd: TELL is disabled by default") {
  SpamdServer server;
  const int initial_count = server.get_sample_count();
  CHECK(server.send_command("TELL", make_spam(), tell_spam_headers) ==
        "SPAMD/1.1 77 EX_NOPERM TELL is off. Start Hamlet with --spamd-tell.\r\n");
  CHECK(server.get_sample_count() == initial_count);
  CHECK(server.read_log().contains("event=spamd_failed peer=127.0.0.1"));
}

TEST_CASE("spamd: TELL reports the change and ignores User by default") {
  SpamdServer server({"--spamd-tell"});
  const int initial_count = server.get_sample_count();
  const std::string ok = "SPAMD/1.1 0 EX_OK\r\n";
  CHECK(server.send_command("TELL", make_spam(), "Set: remote\r\nMessage-class: spam\r\n") ==
        ok + "\r\n");
  CHECK(server.send_command("TELL", make_spam(),
                            "User: vmail\r\n" + std::string(tell_spam_headers)) ==
        ok + "DidSet: local\r\n\r\n");
  CHECK(server.send_command("TELL", make_spam(), tell_spam_headers) == ok + "\r\n");
  CHECK(server.send_command("TELL", make_spam(),
                            "Message-class: ham\r\nSet: local\r\nRemove: remote\r\n") ==
        ok + "DidSet: local\r\n\r\n");
  CHECK(server.get_sample_count() == initial_count + 1);
  CHECK(server.send_command("TELL", make_spam(), "Remove: local\r\n") ==
        ok + "DidRemove: local\r\n\r\n");
  CHECK(server.send_command("TELL", make_spam(), "Remove: local\r\n") == ok + "\r\n");
  CHECK(server.get_sample_count() == initial_count);
}

TEST_CASE("spamd: TELL rejects a truncated message and an HTTP request") {
  SpamdServer server({"--spamd-tell"});
  const int initial_count = server.get_sample_count();
  const auto format_tell = [&](std::size_t length) {
    return format_text("TELL SPAMC/1.5\r\n{}Content-length: {}\r\n\r\n{}", tell_spam_headers,
                       length, make_spam());
  };
  const std::string whole = format_tell(make_spam().size());
  for (const std::string& request :
       {format_tell(make_spam().size() + 1), format_tell(make_spam().size() - 10),
        whole.substr(0, 20),
        format_request_head("POST", "/", whole.size(), "Content-Type: text/plain\r\n") + whole}) {
    const std::string reply = server.send_raw(request);
    CHECK(reply.starts_with("SPAMD/1.1 76 EX_PROTOCOL"));
    CHECK(reply.find('\n') == reply.size() - 1);
  }

  const std::string compressed = compress_zlib(make_spam());
  for (const std::string& body :
       {compressed.substr(0, compressed.size() - 1), compressed + compressed, make_spam(),
        compress_zlib(""), std::string()}) {
    CHECK(server.send_command("TELL", body, std::string(tell_spam_headers).append(zlib_header))
              .starts_with("SPAMD/1.1 65 EX_DATAERR"));
  }
  CHECK(server.get_sample_count() == initial_count);
}

TEST_CASE("spamd: User selects a personal model if enabled") {
  SpamdServer server({"--spamd-tell", "--spamd-user-models"});
  const int initial_count = server.get_sample_count();
  server.send_command("TELL", make_spam(),
                      "User: Ann@Example.org\r\n" + std::string(tell_spam_headers));
  CHECK(server.get_sample_count("ann@example.org") == 1);
  CHECK(server.send_command("REPORT", make_spam(), "User: ANN@example.org\r\n")
            .ends_with("model=ann@example.org\n"));
  CHECK(server.send_command("REPORT", make_spam(), "User: bob\r\n").ends_with("model=shared\n"));
  CHECK(server.send_command("REPORT", make_spam()).ends_with("model=shared\n"));

  for (const std::string invalid_user : {"User: \r\n", "User: a b\r\n", "User: \xff\rBcc:a\r\n"}) {
    CHECK(server.send_command("REPORT", make_spam(), invalid_user).ends_with("model=shared\n"));
    CHECK(server.send_command("TELL", make_spam(), invalid_user + std::string(tell_spam_headers))
              .starts_with("SPAMD/1.1 65 EX_DATAERR"));
  }
  CHECK(server.get_sample_count() == initial_count);
}

TEST_CASE("spamd: trainings are logged and undoable and sender rules apply") {
  SpamdServer server({"--spamd-tell"});
  const int initial_count = server.get_sample_count();
  for (int number = 100; number < 103; ++number) {
    server.send_command("TELL", make_sample_mail(Label::ham, number),
                        std::string(tell_spam_headers) + "User: Ann\r\n");
  }
  const auto trainings = server.get("/v1/trainings?user=ann").parse_json();
  CHECK(trainings["total"] == 3);
  CHECK(trainings["trainings"][0]["door"] == "spamd");
  CHECK(server.connect()
            .request("DELETE", "/v1/trainings?user=ann&since=0")
            .parse_json()["forgotten"] == 3);
  CHECK(server.get_sample_count() == initial_count);

  server.connect().request("PUT", "/v1/senders/@example.org", R"({"verdict": "spam"})");
  CHECK(server.send_command("CHECK", make_sample_mail(Label::ham, 200)).contains("Spam: True"));
  CHECK(server.get("/v1/verdicts").parse_json()["verdicts"][0]["by_rule"] == true);
}

}  // namespace
}  // namespace hamlet::test
