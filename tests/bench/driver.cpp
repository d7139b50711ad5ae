#include "tests/bench/driver.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdint>  // SQLiteCpp/Column.h needs it, and does not include it.
#include <fstream>
#include <future>
#include <ranges>
#include <thread>

#include <SQLiteCpp/Database.h>
#include <nlohmann/json.hpp>

#include "classifier/text/format.hpp"
#include "tests/bench/measure.hpp"

namespace hamlet::bench {
namespace {

constexpr std::size_t client_count = 8;

void expect_verdicts(std::string_view reply, std::string_view marker, std::size_t count) {
  std::size_t marker_count = 0;
  for (auto position = reply.find(marker); position != std::string_view::npos;
       position = reply.find(marker, position + 1)) {
    ++marker_count;
  }
  expect(marker_count == count, format_text("{} verdicts for {} messages", marker_count, count));
}

}  // namespace

std::size_t get_json_number(std::string_view reply, const std::string& pointer) {
  const std::string_view line = reply.substr(reply.rfind('\n', reply.size() - 2) + 1);
  const auto json = nlohmann::json::parse(line);
  const nlohmann::json::json_pointer member(pointer);
  expect(json.contains(member), line);
  return json.at(member);
}

void expect_text(std::string_view reply, std::string_view text) {
  expect(reply.contains(text), reply);
}

void expect_learned(std::string_view reply, std::size_t count) {
  // A real corpus has a few duplicates.
  const std::size_t learned = get_json_number(reply, "/learned");
  const std::size_t duplicate_count =
      get_json_number(reply, "/duplicates") + get_json_number(reply, "/relabelled");
  expect(learned + duplicate_count == count && learned >= count / 2, reply);
}

std::string run_hamlet(Arguments arguments, const Arguments& options, std::string_view input) {
  arguments.insert(arguments.begin(), test::get_hamlet_path());
  arguments.insert(arguments.end(), options.begin(), options.end());
  test::Process process(std::move(arguments), {}, input);
  const int status = process.wait();
  expect(status == 0, process.read_stderr());
  return process.read_stdout();
}

void train_by_command(const Mailboxes& mail, const Arguments& options) {
  expect_learned(run_hamlet({"train", "--json", "--ham", mail.get_path(Label::ham), "--spam",
                             mail.get_path(Label::spam)},
                            options),
                 mail.get_count());
}

void classify_by_command(const Mailboxes& mail, const Arguments& options) {
  expect_verdicts(
      run_hamlet({"classify", mail.get_path(Label::ham), mail.get_path(Label::spam)}, options),
      "\n", mail.get_count());
}

std::string require_body(test::Response response) {
  expect(response.status == 200, response.body);
  return std::move(response.body);
}

void classify_message(HttpClient& client, std::string_view message) {
  expect_text(require_body(client.post("/v1/classify", message)), R"("ready":true)");
}

void train_message(HttpClient& client, const Mail& mail) {
  expect_text(
      require_body(client.post(format_text("/v1/train/{}", get_name(mail.label)), mail.text)),
      R"("skipped":0)");
}

std::string upload_file(RunningServer& server, std::string_view target, const std::string& file) {
  HttpClient client = server.connect();
  client.send(test::format_request_head("POST", target, std::filesystem::file_size(file)));
  std::ifstream input(file, std::ios::binary);
  std::string block(256 * 1024, '\0');
  while (input.read(block.data(), std::ssize(block)).gcount() > 0) {
    client.send(std::string_view(block).substr(0, input.gcount()));
  }
  return require_body(client.read_response());
}

void train_by_upload(RunningServer& server, const Mailboxes& mail) {
  for (const Label label : both_labels) {
    if (mail.get_count(label) == 0) continue;
    // Progress lines prevent a client timeout during a long upload.
    const std::string target = format_text("/v1/train/{}?progress", get_name(label));
    expect_learned(upload_file(server, target, mail.get_path(label)), mail.get_count(label));
  }
}

void classify_by_upload(RunningServer& server, const Mailboxes& mail) {
  for (const Label label : both_labels) {
    expect_verdicts(upload_file(server, "/v1/classify/batch", mail.get_path(label)),
                    R"("ready":true)", mail.get_count(label));
  }
}

void stop_server(RunningServer& server) {
  server.get_process().send_signal(SIGTERM);
  const int status = server.get_process().wait();
  expect(status == 0, server.read_log());
}

std::int64_t read_model_column(const RunningServer& server, std::string_view column) {
  constexpr int busy_timeout_ms = 5000;
  const SQLite::Database database(server.get_database_path(), SQLite::OPEN_READONLY,
                                  busy_timeout_ms);
  SQLite::Statement query(database,
                          format_text("SELECT {} FROM models WHERE name = 'shared'", column));
  query.executeStep();
  return query.getColumn(0).getInt64();
}

double measure_peak_rate(RunningServer& server, std::span<const Mail> mail, double seconds) {
  const std::uint16_t port = server.get_port();
  const auto end = Clock::now() + Seconds(seconds);
  std::atomic<std::size_t> sent = 0;
  const double elapsed = measure_seconds([&] {
    run_in_parallel(client_count, [&](std::size_t) {
      HttpClient client(port);
      while (Clock::now() < end) classify_message(client, mail[sent++ % mail.size()].text);
    });
  });
  return compute_rate(sent, elapsed);
}

std::vector<double> measure_latencies_during(RunningServer& server, std::span<const Mail> mail,
                                             double rate, const std::function<void()>& work) {
  using namespace std::chrono_literals;
  const std::uint16_t port = server.get_port();
  const auto start = Clock::now() + 20ms;  // By then every client has connected.
  std::atomic<Clock::time_point> end = start + 5min;
  std::vector<std::vector<double>> latencies(client_count);
  const auto send_requests = [&](std::size_t number) {
    HttpClient client(port);
    for (std::size_t i = number;; i += client_count) {
      const auto send_time = start + Seconds(compute_rate(i, rate));
      std::this_thread::sleep_until(send_time);
      if (send_time > end.load()) return;
      classify_message(client, mail[i % mail.size()].text);
      latencies[number].push_back(Seconds(Clock::now() - send_time).count());
    }
  };
  auto requests = std::async(std::launch::async, run_in_parallel, client_count, send_requests);
  std::this_thread::sleep_until(start);
  const auto workload = std::async(std::launch::async, work).share();
  workload.wait();
  end = Clock::now();
  workload.get();
  requests.get();

  auto all_latencies = latencies | std::views::join | std::ranges::to<std::vector>();
  std::ranges::sort(all_latencies);
  return all_latencies;
}

}  // namespace hamlet::bench
