#include <atomic>
#include <list>
#include <system_error>
#include <thread>

#include <sys/resource.h>

#include "classifier/text/format.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/driver.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/text_generator.hpp"

namespace hamlet::bench {
namespace {

double measure_training_peak(const Mailboxes& mail, const std::string& database) {
  test::Process process({test::get_hamlet_path(), "train", "--json", "--db", database, "--ham",
                         mail.get_path(Label::ham)});
  double peak = 0;
  while (process.is_running()) {
    peak = std::max(peak, get_peak_resident_bytes(process));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  expect(process.wait() == 0, process.read_stderr());
  expect_learned(process.read_stdout(), mail.get_count());
  return peak;
}

std::string generate_json_corpus(std::size_t count, std::size_t first) {
  std::string json = "[";
  for (std::size_t i = 0; i < count; ++i) {
    TextGenerator generator(first + i);
    json += format_text(R"({{"label":"{}","text":"{}"}},)", get_name(generator.get_label()),
                        generator.generate_words(40));
  }
  json.back() = ']';
  return json;
}

/// Returns false if the server replied 503.
bool try_classify(std::uint16_t port, std::string_view message) {
  HttpClient client(port);
  client.send(
      test::format_request_head("POST", "/v1/classify", message.size(), test::mail_content_type));
  try {
    client.send(message);
  } catch (const std::system_error&) {
    // The 503 may arrive before the whole body is sent.
    expect(client.read_head().status == 503, "a connection was reset");
    return false;
  }
  const test::Response response = client.read_response();
  if (response.status == 503) return false;
  expect_text(require_body(response), R"("ready":true)");
  return true;
}

}  // namespace

void measure_large_mbox(const Settings& settings) {
  const Mailboxes mail(settings.scale_count(50'000), [](std::size_t i) {
    return Mail{Label::ham, generate_mail(MailKind::modern, i).text};
  });
  RunningServer server;
  const double empty = get_resident_bytes(server.get_process());
  const double upload_seconds = measure_seconds([&] { train_by_upload(server, mail); });
  const double upload_peak = get_peak_resident_bytes(server.get_process());
  server.kill_and_restart();
  const std::size_t tokens = get_json_number(require_body(server.get("/v1/model")), "/tokens");
  const double model = get_resident_bytes(server.get_process()) - empty;
  stop_server(server);
  print_row("the mbox, and its model freshly loaded",
            {to_megabytes(static_cast<double>(mail.get_total_bytes())),
             to_megabytes(model, "MB model"),
             {compute_rate(tokens, 1e6), "M tokens"}});
  const auto report_row = [&](std::string_view description, double seconds, double peak) {
    print_row(
        description,
        {{seconds, "s"}, to_megabytes(peak, "MB peak"), to_megabytes(peak - model, "MB overhead")});
  };
  report_row("upload", upload_seconds, upload_peak);
  double peak = 0;
  const double seconds = measure_seconds(
      [&] { peak = measure_training_peak(mail, server.get_directory() / "direct.db"); });
  report_row("hamlet train", seconds, peak);
}

void measure_personal_models(const Settings& settings) {
  constexpr std::size_t messages_each = 50;
  constexpr std::size_t trainer_count = 3;
  const std::size_t users = settings.scale_count(10'000);
  RunningServer server;
  server.train();
  const std::uint16_t port = server.get_port();
  const auto for_each_user = [&](std::string_view description, const auto& work) {
    const double seconds = measure_seconds([&] {
      run_in_parallel(trainer_count, [&](std::size_t first) {
        HttpClient client(port);
        for (std::size_t user = first; user < users; user += trainer_count) {
          work(client, user, format_text("user{}@example.org", user));
        }
      });
    });
    print_row(format_text("{} users: {}", users, description),
              {{compute_rate(users, seconds), "users/s"},
               to_megabytes(get_peak_resident_bytes(server.get_process()), "MB peak")});
  };
  for_each_user("train on 50 short messages", [](auto& client, std::size_t user, const auto& name) {
    const std::string corpus = generate_json_corpus(messages_each, user * messages_each);
    expect_learned(
        require_body(client.post("/v1/train?model=" + name, corpus, test::json_content_type)),
        messages_each);
  });
  for_each_user("classify", [](auto& client, std::size_t user, const auto& name) {
    const Mail mail = generate_mail(MailKind::plain, user);
    expect_text(require_body(client.post("/v1/classify?model=" + name, mail.text)), name);
  });
}

void measure_connections(const Settings& settings) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  RunningServer server;
  server.train();
  const std::uint16_t port = server.get_port();
  std::list<HttpClient> idle;
  while (idle.size() < settings.scale_count(1000))
    require_body(idle.emplace_back(port).get("/healthz"));
  print_row(format_text("{} idle connections", idle.size()),
            {to_megabytes(get_resident_bytes(server.get_process()))});

  const std::size_t senders = settings.scale_count(200);
  const Mail large = generate_mail(MailKind::attachments, 0);
  std::atomic<std::size_t> served = 0;
  const auto latencies =
      measure_latencies_during(server, generate_corpus(MailKind::plain, 100).test_set, 200, [&] {
        run_in_parallel(senders,
                        [&](std::size_t) { served += try_classify(port, large.text) ? 1 : 0; });
      });
  expect(served > 0, "no large message was served");
  for (HttpClient& client : idle) require_body(client.get("/healthz"));
  print_row(format_text("and {} clients send 25 MB at once", senders),
            {to_megabytes(get_peak_resident_bytes(server.get_process()), "MB peak"),
             {static_cast<double>(served), "served"},
             {static_cast<double>(senders - served), "got 503"}});
  print_row("another client meanwhile", {to_milliseconds(get_quantile(latencies, 0.5), "ms median"),
                                         to_milliseconds(latencies.back(), "ms max")});
}

}  // namespace hamlet::bench
