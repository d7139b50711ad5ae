#include "tests/support/running_server.hpp"

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>
#include <utility>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"
#include "tests/support/sample_mail.hpp"

namespace hamlet::test {

void wait_until(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("wait_until() timed out");
    }
    std::this_thread::sleep_for(2ms);
  }
}

RunningServer::RunningServer(std::vector<std::string> options, std::vector<std::string> environment,
                             const std::vector<std::string>& launcher)
    : command_(std::move(options)), environment_(std::move(environment)) {
  command_.insert(command_.begin(), {get_hamlet_path(), "serve", "--db", get_database_path(),
                                     "--listen", "127.0.0.1:0"});
  command_.insert(command_.begin(), launcher.begin(), launcher.end());
  process_.emplace(command_, environment_);
  get_port();
}

RunningServer::~RunningServer() {  // NOLINT(bugprone-exception-escape): then the test has failed.
  process_->send_signal(SIGTERM);
  const int status = process_->wait();
  CHECK_MESSAGE(status == 0, read_log());
}

void RunningServer::kill_and_restart() {
  process_.emplace(command_, environment_);
  get_port();
}

std::uint16_t RunningServer::get_port(std::string_view protocol) {
  const std::string line = format_text("event=listening protocol={} address=", protocol);
  std::string text;
  wait_until([&] {
    text = read_log();
    if (text.find('\n', text.find(line)) != std::string::npos) return true;
    if (!process_->is_running()) throw std::runtime_error("the server exited: " + read_log());
    return false;
  });
  const std::size_t start = text.find(line) + line.size();
  const std::string address = text.substr(start, text.find_first_of(" \n", start) - start);
  return static_cast<std::uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
}

std::string RunningServer::get_url(std::string_view target) {
  return format_text("http://127.0.0.1:{}{}", get_port(), target);
}

void RunningServer::train(int count, std::string_view model) {
  for (const Label label : both_labels) {
    const Response response = post(format_text("/v1/train/{}?model={}", get_name(label), model),
                                   make_sample_mbox(label, count), "");
    REQUIRE_MESSAGE(response.status == 200, response.body);
  }
}

}  // namespace hamlet::test
