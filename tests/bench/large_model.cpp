#include "classifier/text/format.hpp"
#include "storage/checkpointer.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/driver.hpp"
#include "tests/bench/measure.hpp"

namespace hamlet::bench {
namespace {

/// Greater than the number of any training sample.
constexpr std::size_t first_test_number = 1'000'000'000;

Mailboxes generate_mailboxes(std::size_t count, std::size_t first = 0) {
  return {count, [=](std::size_t i) { return generate_mail(MailKind::plain, first + i); }};
}

/// Stops `server`, and trains its database from the command line.
void report_training(RunningServer& server, std::size_t count) {
  stop_server(server);
  const Mailboxes mail = generate_mailboxes(count);
  const double seconds =
      measure_seconds([&] { train_by_command(mail, {"--db", server.get_database_path()}); });
  print_row(format_text("train {} messages", count),
            {{seconds, "s"}, {compute_rate(count, seconds), "messages/s"}});
}

void report_one_verdict(std::string_view description, RunningServer& server) {
  const Mail mail = generate_mail(MailKind::plain, first_test_number);
  const auto times = measure_each(11, [&](std::size_t) {
    expect_text(run_hamlet({"classify", "--json"}, {"--db", server.get_database_path()}, mail.text),
                R"("ready":true)");
  });
  print_row(description,
            {to_milliseconds(get_quantile(times, 0.5), "ms median"),
             {static_cast<double>(read_model_column(server, "tail")), "tokens in the log"}});
}

void report_one_training(std::string_view description, RunningServer& server) {
  const auto times = measure_each(11, [&](std::size_t i) {
    const Mail mail = generate_mail(MailKind::plain, 3 * first_test_number + i);
    const std::string label = format_text("--{}", get_name(mail.label));
    expect_learned(run_hamlet({"train", "--json", label, "-"}, {"--db", server.get_database_path()},
                              mail.text),
                   1);
  });
  print_row(description, {to_milliseconds(get_quantile(times, 0.5), "ms median")});
}

/// Runs long enough to include checkpoints and a calibration.
void report_training_stalls(RunningServer& server, std::size_t count) {
  HttpClient client = server.connect();
  const auto times = measure_each(count, [&](std::size_t i) {
    train_message(client, generate_mail(MailKind::plain, 4 * first_test_number + i));
  });
  print_row("HTTP train, one by one, on a model 1.5 times as large",
            {to_milliseconds(get_quantile(times, 0.5), "ms median"),
             to_milliseconds(times.back(), "ms max")});
}

/// Stops a message or two short of a checkpoint.
void fill_log(RunningServer& server) {
  constexpr std::int64_t margin = 3000;
  HttpClient client = server.connect();
  for (std::size_t i = 1;
       read_model_column(server, "tail") < storage::Checkpointer::max_tail - margin; ++i) {
    expect(i < 20'000, "the log does not fill");
    train_message(client, generate_mail(MailKind::plain, 2 * first_test_number + i));
  }
}

double measure_batch_rate(RunningServer& server, const Mailboxes& mail) {
  return compute_rate(mail.get_count(),
                      measure_median_seconds([&] { classify_by_upload(server, mail); }));
}

}  // namespace

void measure_large_model(const Settings& settings) {
  const std::size_t count = settings.scale_count(100'000, 400);
  for (const std::size_t part : {count / 4, count / 2}) {
    RunningServer server;
    report_training(server, part);
  }
  RunningServer server;
  report_training(server, count);
  const double start_up = measure_seconds([&] {
    server.kill_and_restart();
    HttpClient client = server.connect();
    classify_message(client, generate_mail(MailKind::plain, first_test_number).text);
  });
  print_row("time until the server's first verdict", {{start_up, "s"}});
  const auto tokens =
      static_cast<double>(get_json_number(require_body(server.get("/v1/model")), "/tokens"));
  const double bytes = get_resident_bytes(server.get_process());
  print_row("the server's resident memory",
            {to_megabytes(bytes), {tokens / 1e6, "M tokens"}, {bytes / tokens, "bytes/token"}});

  const Mailboxes test_set = generate_mailboxes(settings.scale_count(10'000), first_test_number);
  RunningServer small;
  train_by_upload(small, generate_mailboxes(settings.scale_count(3000)));
  const double small_rate = measure_batch_rate(small, test_set);
  const double rate = measure_batch_rate(server, test_set);
  print_row("batch, on a small model: 3% of the messages", {{small_rate, "messages/s"}});
  print_row("batch", {{rate, "messages/s"}, {rate / small_rate, "times"}});

  report_one_verdict("hamlet classify, one message, on the small model", small);
  report_one_verdict("hamlet classify, one message", server);
  report_one_training("hamlet train, one message, on the small model", small);
  report_one_training("hamlet train, one message", server);
  fill_log(server);
  report_one_verdict("the same with the longest log", server);
  train_by_upload(server, generate_mailboxes(count / 2, count));
  report_training_stalls(server, settings.scale_count(20'000));
}

}  // namespace hamlet::bench
