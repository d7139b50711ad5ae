#include "tests/support/process.hpp"

#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "classifier/text/ascii.hpp"

namespace hamlet::test {
namespace {

std::vector<char*> make_pointer_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::string get_hamlet_path() { return HAMLET_BINARY; }

Process::Process(std::vector<std::string> command, std::vector<std::string> environment,
                 std::string_view input) {
  for (char** variable = environ; *variable; ++variable) {
    std::string_view entry = *variable;
    const std::string name = ascii::to_lower(ascii::take_until(entry, '='));
    if (!name.starts_with("hamlet_") && !name.ends_with("_proxy")) {
      environment.emplace_back(*variable);
    }
  }
  write_file(directory_ / "input", input);
  write_file(directory_ / "output", "");
  write_file(directory_ / "errors", "");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, (directory_ / "input").c_str(), O_RDONLY,
                                   0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (directory_ / "output").c_str(), O_WRONLY,
                                   0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (directory_ / "errors").c_str(), O_WRONLY,
                                   0);
  const int error =
      posix_spawnp(&pid_, command.at(0).c_str(), &files, nullptr,
                   make_pointer_array(command).data(), make_pointer_array(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

Process::~Process() {
  send_signal(SIGKILL);
  reap(0);
}

void Process::send_signal(int number) const {
  if (!status_) kill(pid_, number);
}

bool Process::is_running() {
  reap(WNOHANG);
  return !status_;
}

int Process::wait() {
  reap(0);
  return status_.value();
}

void Process::reap(int options) {
  int status = 0;
  if (status_ || waitpid(pid_, &status, options) != pid_) return;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace hamlet::test
