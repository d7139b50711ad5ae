#include "tests/bench/corpus.hpp"

#include <fstream>
#include <stdexcept>

#include <fcntl.h>
#include <unistd.h>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"

namespace hamlet::bench {
namespace {

void append_to_mbox(std::ostream& mbox, std::string_view text) {
  if (text.starts_with("From ")) ascii::take_until(text, '\n');
  std::string entry = "From bench@example.org Thu Jan  1 00:00:00 2026\n";
  while (!text.empty()) {
    const std::string_view line = ascii::take_until(text, '\n');
    if (line.starts_with("From ")) entry += '>';
    entry.append(line) += '\n';
  }
  if (!(mbox << entry << '\n' << std::flush)) throw std::runtime_error("cannot write an mbox");
}

}  // namespace

Corpus generate_corpus(MailKind kind, std::size_t count) {
  Corpus corpus{std::string(kind_names.at(static_cast<std::size_t>(kind))), {}, {}};
  for (std::size_t i = 0; i < count; ++i) {
    corpus.training.push_back(generate_mail(kind, i));
    corpus.test_set.push_back(generate_mail(kind, count + i));
  }
  return corpus;
}

Corpus read_corpus(const std::filesystem::path& directory) {
  std::ifstream index(directory / "index");
  std::vector<Mail> mail;
  for (std::string name, file; index >> name >> file;) {
    const auto label = parse_label(name);
    if (!label) throw std::runtime_error("the index has a label other than ham or spam: " + name);
    mail.push_back({*label, test::read_file(directory / file)});
  }
  if (mail.size() < 2) throw std::runtime_error("no `index` of messages in " + directory.string());
  const auto middle = mail.begin() + std::ssize(mail) / 2;
  return {"corpus", {mail.begin(), middle}, {middle, mail.end()}};
}

void write_corpus(MailKind kind, std::size_t count, const std::filesystem::path& directory) {
  if (std::filesystem::exists(directory) && !std::filesystem::is_empty(directory)) {
    throw std::runtime_error(directory.string() + " is not empty");
  }
  std::string index;
  for (std::size_t i = 0; i < count; ++i) {
    const Mail mail = generate_mail(kind, i);
    const std::string file = format_text("{:06}.eml", i);
    test::write_file(directory / file, mail.text);
    index += format_text("{} {}\n", get_name(mail.label), file);
  }
  test::write_file(directory / "index", index);
}

Mailboxes::Mailboxes(std::span<const Mail> mail)
    : Mailboxes(mail.size(), [&](std::size_t i) { return mail[i]; }) {}

Mailboxes::Mailboxes(std::size_t count, const std::function<Mail(std::size_t)>& mail) {
  PerLabel<std::ofstream> files{std::ofstream(get_path(Label::ham)),
                                std::ofstream(get_path(Label::spam))};
  for (std::size_t i = 0; i < count; ++i) {
    const Mail next = mail(i);
    append_to_mbox(files[next.label], next.text);
    ++counts_[next.label];
  }
  // Otherwise the first timed commit would wait for these files to reach the disk.
  const int directory = open(directory_.get_path().c_str(), O_RDONLY | O_CLOEXEC);
  syncfs(directory);
  close(directory);
}

std::size_t Mailboxes::get_total_bytes() const {
  return std::filesystem::file_size(get_path(Label::ham)) +
         std::filesystem::file_size(get_path(Label::spam));
}

}  // namespace hamlet::bench
