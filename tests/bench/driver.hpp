#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/bench/corpus.hpp"
#include "tests/support/running_server.hpp"

/// Drives the hamlet executable. Each function throws if the reply is not the expected one.
namespace hamlet::bench {

using Arguments = std::vector<std::string>;
using test::HttpClient;
using test::RunningServer;

/// Returns the number at a JSON pointer, in the last line of `reply`.
std::size_t get_json_number(std::string_view reply, const std::string& pointer);
void expect_text(std::string_view reply, std::string_view text);
void expect_learned(std::string_view reply, std::size_t count);

/// Returns the standard output of `hamlet ARGUMENTS OPTIONS`.
std::string run_hamlet(Arguments arguments, const Arguments& options, std::string_view input = "");
void train_by_command(const Mailboxes& mail, const Arguments& options);
void classify_by_command(const Mailboxes& mail, const Arguments& options);

/// Returns the body of the reply.
std::string require_body(test::Response response);
void classify_message(HttpClient& client, std::string_view message);
void train_message(HttpClient& client, const Mail& mail);
std::string upload_file(RunningServer& server, std::string_view target, const std::string& file);
void train_by_upload(RunningServer& server, const Mailboxes& mail);
void classify_by_upload(RunningServer& server, const Mailboxes& mail);

/// Releases the server's database and CPU. kill_and_restart() starts it again.
void stop_server(RunningServer& server);

/// Reads a column of the shared model's row. See docs/storage.md.
std::int64_t read_model_column(const RunningServer& server, std::string_view column);

/// Returns verdicts per second under a closed-loop load from several clients.
double measure_peak_rate(RunningServer& server, std::span<const Mail> mail, double seconds);

/// Returns the sorted latencies of an open-loop load at `rate` while `work` runs. Each is measured
/// from the scheduled send time, which avoids coordinated omission.
std::vector<double> measure_latencies_during(RunningServer& server, std::span<const Mail> mail,
                                             double rate, const std::function<void()>& work);

}  // namespace hamlet::bench
