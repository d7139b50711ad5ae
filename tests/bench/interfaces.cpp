#include <thread>

#include "classifier/text/format.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/driver.hpp"
#include "tests/bench/measure.hpp"
#include "tests/support/milter_client.hpp"

namespace hamlet::bench {
namespace {

/// Starting a process costs as much as many requests.
constexpr std::size_t max_commands = 15;

void report_latency(std::string_view description, std::span<const Mail> mail,
                    const std::function<void(const Mail&)>& work) {
  const auto times = measure_each(mail.size(), [&](std::size_t i) { work(mail[i]); });
  print_row(description, {to_milliseconds(get_quantile(times, 0.5), "ms median"),
                          to_milliseconds(times.back(), "ms max")});
}

std::size_t get_sample_count(RunningServer& server) {
  const std::string model = require_body(server.get("/v1/model"));
  return get_json_number(model, "/messages/ham") + get_json_number(model, "/messages/spam");
}

void measure_http(RunningServer& server, const std::string& name, std::span<const Mail> mail) {
  HttpClient client = server.connect();
  const auto measure_route = [&](std::string_view feature, std::string_view target,
                                 std::string_view marker) {
    report_latency(format_text("{}: HTTP {}", name, feature), mail, [&](const Mail& message) {
      expect_text(require_body(client.post(target, message.text)), marker);
    });
  };
  measure_route("classify", "/v1/classify", R"("ready":true)");
  measure_route("explain", "/v1/classify?explain=15", R"("weight":)");
  measure_route("filter", "/v1/filter", "X-Spam-Status: ");
  const std::size_t before = get_sample_count(server);
  report_latency(name + ": HTTP train", mail,
                 [&](const Mail& message) { train_message(client, message); });
  expect(get_sample_count(server) > before + mail.size() / 2, "too few samples were added");
  measure_route("forget", "/v1/forget", R"("forgotten":)");
  expect(get_sample_count(server) <= before, "too few samples were removed");
}

void measure_spamd(RunningServer& server, const std::string& name, std::span<const Mail> mail) {
  const std::uint16_t port = server.get_port("spamd");
  for (const std::string_view verb : {"CHECK", "PROCESS"}) {
    report_latency(format_text("{}: spamd {}", name, verb), mail, [&](const Mail& message) {
      test::Socket socket(port);
      socket.send(
          format_text("{} SPAMC/1.5\r\nContent-length: {}\r\n\r\n", verb, message.text.size()));
      socket.send(message.text);
      const std::string reply = socket.read_to_end();
      expect_text(reply, " 0 EX_OK\r\n");
      expect_text(reply, verb == "CHECK" ? "\r\nSpam: " : "X-Spam-Status: ");
    });
  }
}

void measure_rspamd(RunningServer& server, const std::string& name, std::span<const Mail> mail) {
  HttpClient client(server.get_port("rspamd"));
  report_latency(name + ": rspamd check", mail, [&](const Mail& message) {
    expect_text(require_body(client.post("/checkv2", message.text)), R"("action":)");
  });
}

void measure_milter(RunningServer& server, const std::string& name, std::span<const Mail> mail) {
  const auto measure_cpu = [&](const std::function<void()>& work) {
    const double before = get_cpu_seconds(server.get_process());
    work();
    return (get_cpu_seconds(server.get_process()) - before) / static_cast<double>(mail.size());
  };
  test::MilterClient postfix(server);
  const double milter = measure_cpu([&] {
    report_latency(name + ": milter", mail, [&](const Mail& message) {
      expect_text(postfix.deliver(message.text).front(), " X-Spam-");
    });
  });
  HttpClient client = server.connect();
  const double http = measure_cpu([&] {
    for (const Mail& message : mail) classify_message(client, message.text);
  });
  print_row(name + ": milter, the server's CPU",
            {to_milliseconds(milter), {milter / http, "times HTTP"}});
}

void measure_forms(RunningServer& server) {
  HttpClient client = server.connect();
  for (const std::size_t words : {20, 20'000}) {
    std::string form = "name=Ann&email=ann%40example.org&text=";
    for (std::size_t i = 0; i < words; ++i) form += format_text("word{}+", i);
    const std::vector posts(100, Mail{Label::ham, form});
    report_latency(format_text("a form of {} words: HTTP classify", words), posts,
                   [&](const Mail& message) {
                     constexpr std::string_view as_form =
                         "Content-Type: application/x-www-form-urlencoded\r\n";
                     expect_text(require_body(client.post("/v1/classify", message.text, as_form)),
                                 R"("verdict":)");
                   });
  }
}

/// With `count` training samples, verdicts and sender rules.
void measure_log_routes(std::size_t count) {
  const Corpus corpus = generate_corpus(MailKind::plain, count);
  RunningServer server;
  train_by_upload(server, Mailboxes(corpus.training));
  HttpClient client = server.connect();
  const auto report_row = [&](std::string_view description, std::size_t times, const auto& work) {
    print_row(format_text("{}: {}", count, description),
              {to_milliseconds(get_quantile(measure_each(times, work), 0.5), "ms median")});
  };
  report_row("set a rule", count, [&](std::size_t i) {
    const std::string target = format_text("/v1/senders/sender{}@example.org", i);
    require_body(client.request("PUT", target, R"({"verdict":"ham"})", test::json_content_type));
  });
  for (const Mail& mail : corpus.test_set) {
    classify_message(client, mail.text);
    std::this_thread::sleep_for(
        std::chrono::milliseconds(2));  // The history records 500 per second.
  }
  for (const std::string_view target :
       {"/v1/verdicts", "/v1/verdicts?search=nowhere", "/v1/verdicts?least_sure",
        "/v1/verdicts/daily", "/v1/trainings", "/v1/senders"}) {
    report_row(format_text("GET {}", target), 5,
               [&](std::size_t) { require_body(client.get(target)); });
  }
  const std::string trainings = require_body(client.get("/v1/trainings"));
  report_row("undo an upload of about half", 1, [&](std::size_t) {
    const std::size_t newest = get_json_number(trainings, "/trainings/0/training");
    require_body(client.request("DELETE", format_text("/v1/trainings/{}", newest)));
  });
  expect(get_sample_count(server) < count, "nothing was undone");
}

void measure_commands(const std::string& name, std::span<const Mail> mail,
                      const Arguments& backend_options) {
  const auto format_title = [&](std::string_view command) {
    return format_text("{}: hamlet {} {}", name, command, backend_options[0]);
  };
  report_latency(format_title("classify"), mail, [&](const Mail& message) {
    expect_text(run_hamlet({"classify", "--json"}, backend_options, message.text),
                R"("ready":true)");
  });
  report_latency(format_title("filter"), mail, [&](const Mail& message) {
    expect_text(run_hamlet({"filter"}, backend_options, message.text), "X-Spam-Status: ");
  });
  report_latency(format_title("train"), mail, [&](const Mail& message) {
    const std::string label = format_text("--{}", get_name(message.label));
    expect_learned(run_hamlet({"train", "--json", label, "-"}, backend_options, message.text), 1);
  });
  report_latency(format_title("forget"), mail, [&](const Mail& message) {
    expect_text(run_hamlet({"forget", "--json", "-"}, backend_options, message.text),
                R"("forgotten":)");
  });
}

void measure_every_interface(const Corpus& corpus, std::size_t count) {
  RunningServer server(
      {"--spamd", "127.0.0.1:0", "--rspamd", "127.0.0.1:0", "--milter", "127.0.0.1:0"});
  train_by_upload(server, Mailboxes(corpus.training));
  const auto mail = std::span(corpus.test_set).first(std::min(count, corpus.test_set.size()));
  measure_http(server, corpus.name, mail);
  measure_spamd(server, corpus.name, mail);
  measure_rspamd(server, corpus.name, mail);
  measure_milter(server, corpus.name, mail);
  const auto command_mail = mail.first(std::min(max_commands, mail.size()));
  measure_commands(corpus.name, command_mail, {"--server", server.get_url()});
  stop_server(server);
  measure_commands(corpus.name, command_mail, {"--db", server.get_database_path()});
}

void measure_bulk(const Corpus& corpus) {
  const Mailboxes training(corpus.training);
  const Mailboxes test_set(corpus.test_set);
  const auto report_row = [&](std::string_view description, const std::function<void()>& work) {
    const double seconds = measure_seconds(work);
    print_row(
        format_text("{} {}: {}", training.get_count(), corpus.name, description),
        {to_milliseconds(seconds), {compute_rate(training.get_count(), seconds), "messages/s"}});
  };
  RunningServer server;
  report_row("HTTP train", [&] { train_by_upload(server, training); });
  report_row("HTTP batch", [&] { classify_by_upload(server, test_set); });
  report_row("HTTP evaluation",
             [&] { expect_text(require_body(server.get("/v1/evaluation")), "roca_error"); });
  report_row("HTTP backup",
             [&] { expect_text(require_body(server.get("/v1/backup")), "SQLite format 3"); });
  report_row("hamlet classify --server",
             [&] { classify_by_command(test_set, {"--server", server.get_url()}); });
  report_row("HTTP forget", [&] {
    for (const Label label : both_labels)
      upload_file(server, "/v1/forget", training.get_path(label));
  });
  expect(get_sample_count(server) == 0, "too few samples were removed");

  const Arguments direct{"--db", server.get_directory() / "direct.db"};
  report_row("hamlet train --db", [&] { train_by_command(training, direct); });
  report_row("hamlet classify --db", [&] { classify_by_command(test_set, direct); });
}

}  // namespace

void measure_single_messages(const Settings& settings) {
  measure_every_interface(settings.load_corpus(2000), settings.scale_count(300));
  measure_every_interface(generate_corpus(MailKind::modern, settings.scale_count(1000)),
                          settings.scale_count(300));
  Corpus large = generate_corpus(MailKind::plain, settings.scale_count(1000));
  large.name = "25 MB";
  large.test_set.resize(3);
  for (std::size_t i = 0; Mail& mail : large.test_set)
    mail = generate_mail(MailKind::attachments, i++);
  measure_every_interface(large, large.test_set.size());

  RunningServer server;
  server.train();
  measure_forms(server);
}

void measure_logs_and_rules(const Settings& settings) {
  for (const std::size_t count : {std::size_t{100}, settings.scale_count(20'000)})
    measure_log_routes(count);
}

void measure_bulk_operations(const Settings& settings) {
  measure_bulk(generate_corpus(MailKind::plain, 100));
  measure_bulk(settings.load_corpus(4000));
  measure_bulk(generate_corpus(MailKind::modern, settings.scale_count(2000)));
}

}  // namespace hamlet::bench
