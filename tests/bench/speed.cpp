#include <cstdlib>
#include <memory>
#include <thread>

#include <libpq-fe.h>
#include <unistd.h>

#include "classifier/text/format.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/driver.hpp"
#include "tests/bench/measure.hpp"

namespace hamlet::bench {
namespace {

/// Messages per second.
struct BulkRates {
  double train;
  double classify;
};

BulkRates measure_bulk_rates(const Mailboxes& training, const Mailboxes& test_set,
                             const Arguments& options) {
  return {compute_rate(training.get_count(),
                       measure_seconds([&] { train_by_command(training, options); })),
          compute_rate(test_set.get_count(),
                       measure_seconds([&] { classify_by_command(test_set, options); }))};
}

void compare_rates(std::string_view base_name, BulkRates base, std::string_view name,
                   BulkRates rates) {
  for (const auto& [description, rate] :
       {std::pair{"train", &BulkRates::train}, std::pair{"classify", &BulkRates::classify}}) {
    print_row(format_text("bulk {}, {}", description, base_name), {{base.*rate, "messages/s"}});
    print_row(format_text("bulk {}, {}", description, name),
              {{rates.*rate, "messages/s"}, {rates.*rate / base.*rate, "times"}});
  }
}

void train_past_checkpoint(RunningServer& server, std::size_t first_number) {
  constexpr std::size_t max_messages = 20'000;
  constexpr std::size_t poll_interval = 100;
  HttpClient client = server.connect();
  const std::int64_t checkpoint = read_model_column(server, "checkpoint");
  for (std::size_t i = 0;
       i % poll_interval != 0 || read_model_column(server, "checkpoint") == checkpoint; ++i) {
    expect(i < max_messages, "no checkpoint was made");
    train_message(client, generate_mail(MailKind::plain, first_number + i));
  }
}

/// An empty schema, dropped with its contents.
class ScratchSchema {
 public:
  explicit ScratchSchema(const std::string& url)
      : connection_(PQconnectdb(url.c_str()), PQfinish),
        name_(format_text("hamlet_bench_{}", getpid())),
        url_(format_text("{}{}options=-csearch_path%3D{}", url, url.contains('?') ? '&' : '?',
                         name_)) {
    execute_sql("CREATE SCHEMA " + name_);
    const std::string_view error = PQerrorMessage(connection_.get());
    expect(error.empty(), error);
  }
  ~ScratchSchema() {
    execute_sql("SET client_min_messages = error; DROP SCHEMA " + name_ + " CASCADE");
  }

  const std::string& get_url() const { return url_; }

 private:
  void execute_sql(const std::string& sql) { PQclear(PQexec(connection_.get(), sql.c_str())); }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
  std::string name_;
  std::string url_;
};

}  // namespace

void measure_threads(const Settings& settings) {
  const Corpus corpus = settings.load_corpus(20'000);
  const Mailboxes training(corpus.training);
  const Mailboxes test_set(corpus.test_set);
  const auto measure_best_of_three = [&](const char* threads) {
    BulkRates best{};
    for (int run = 0; run < 3; ++run) {
      const test::TemporaryDirectory directory;
      const BulkRates rates = measure_bulk_rates(
          training, test_set, {"--db", directory / "hamlet.db", "--threads", threads});
      best = {std::max(best.train, rates.train), std::max(best.classify, rates.classify)};
    }
    return best;
  };
  compare_rates("one thread", measure_best_of_three("1"), "two threads",
                measure_best_of_three("2"));
}

void measure_latency(const Settings& settings) {
  const Corpus corpus = settings.load_corpus(2000);
  constexpr std::size_t first_uploaded = 1'000'000;
  const Mailboxes uploaded_mail(settings.scale_count(5000, 2000), [](std::size_t i) {
    return generate_mail(MailKind::plain, first_uploaded + i);
  });
  RunningServer server;
  train_by_upload(server, Mailboxes(corpus.training));
  const double seconds = std::max(0.5, 3 * settings.scale);
  const double peak = measure_peak_rate(server, corpus.test_set, seconds);
  print_row("peak load, with the clients on the same cores", {{peak, "messages/s"}});

  const auto report_row = [&](std::string_view description, const std::function<void()>& work) {
    const auto latencies = measure_latencies_during(server, corpus.test_set, peak / 2, work);
    print_row(description, {to_milliseconds(get_quantile(latencies, 0.5), "ms median"),
                            to_milliseconds(get_quantile(latencies, 0.99), "ms p99"),
                            to_milliseconds(latencies.back(), "ms max"),
                            {compute_rate(latencies.size(), peak / 2), "s long"}});
  };
  report_row("half of peak load", [&] { std::this_thread::sleep_for(Seconds(seconds)); });
  const std::int64_t revision = read_model_column(server, "revision");
  report_row("the same during an upload", [&] { train_by_upload(server, uploaded_mail); });
  expect(read_model_column(server, "min(checkpoint, calibrated)") > revision,
         "no checkpoint and calibration followed the upload");
  report_row("the same during training, past a checkpoint",
             [&] { train_past_checkpoint(server, 2 * first_uploaded); });
}

void measure_japanese(const Settings& settings) {
  double english = 0;
  for (const MailKind kind : {MailKind::plain, MailKind::japanese, MailKind::japanese_jis}) {
    const Corpus corpus = generate_corpus(kind, settings.scale_count(2000));
    const Mailboxes test_set(corpus.test_set);
    RunningServer server({"--threads", "1"});
    train_by_upload(server, Mailboxes(corpus.training));
    const double rate =
        compute_rate(test_set.get_total_bytes(),
                     measure_median_seconds([&] { classify_by_upload(server, test_set); }));
    if (kind == MailKind::plain) english = rate;
    print_row(corpus.name + ": batch on one thread",
              {to_megabytes(rate, "MB/s"), {rate / english, "times"}});
  }
}

void measure_postgres(const Settings& settings) {
  const char* url = std::getenv("HAMLET_TEST_POSTGRES");  // NOLINT(concurrency-mt-unsafe)
  if (url == nullptr || *url == '\0') {
    print_row("skipped: run under tests/integration/postgres.sh", {});
    return;
  }
  const Corpus corpus = settings.load_corpus(10'000);
  const Mailboxes training(corpus.training);
  const Mailboxes test_set(corpus.test_set);
  const test::TemporaryDirectory directory;
  const ScratchSchema schema(url);
  const BulkRates sqlite =
      measure_bulk_rates(training, test_set, {"--db", directory / "hamlet.db"});
  compare_rates("SQLite", sqlite, "PostgreSQL",
                measure_bulk_rates(training, test_set, {"--db", schema.get_url()}));
}

}  // namespace hamlet::bench
