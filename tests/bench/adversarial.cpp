#include "classifier/text/format.hpp"
#include "tests/bench/cases.hpp"
#include "tests/bench/driver.hpp"
#include "tests/bench/measure.hpp"

namespace hamlet::bench {
namespace {

/// A message of `start`, `count` times `pattern`, and `end`. In `pattern`, {0} is the index.
struct AdversarialInput {
  std::string_view name;
  std::size_t count;
  std::string start;
  std::string_view pattern;
  std::string_view end = "\n";
};

std::string repeat_pattern(std::string_view pattern, std::size_t count) {
  const bool is_numbered = pattern.contains("{0");
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    if (is_numbered) {
      append_formatted(text, pattern, std::make_format_args(i));
    } else {
      text += pattern;
    }
  }
  return text;
}

std::vector<AdversarialInput> make_adversarial_inputs() {
  constexpr std::string_view multipart =
      "Content-Type: multipart/mixed; boundary=b{0}x\n\n--b{0}x\n";
  const std::string text = "Content-Type: text/plain; charset=utf-8\n\n";
  const std::string html = "Content-Type: text/html\n\n";
  const std::string rules = repeat_pattern(".c{0} p{{color:#{0:06}}}\n", 9000);
  return {
      {"parts", 200'000, repeat_pattern(multipart, 1), "\nword{0}\n--b0x\n"},
      {"header fields", 200'000, "", "X-Field-{0}: value\n", "\nbody\n"},
      {"addresses", 200'000, "To: ", "user{0}@example.org,\n ", "ann@example.org\n\nbody\n"},
      {"nested tags", 200'000, html, "<div>a "},
      {"nested messages", 50'000, "", "Content-Type: message/rfc822\n\n", "\nbody\n"},
      {"nested multiparts", 50'000, "", multipart, "\nbody\n"},
      {"words in one line", 6'000'000, text, "wordiness "},
      {"letters in one word, in tens", 6'000'000, text, "abcdefghij"},
      {"open encoded words", 100'000, "Subject: ", "=?utf-8?B?", "\n\nbody\n"},
      {"near boundaries, 30 deep", 1'000'000, repeat_pattern(multipart, 30) + "\n", "--b29y\n"},
      {"different words", 2'000'000, text, "w{0:x} "},
      {"different links", 200'000, html, "<a href=\"http://h{0}.example/\">a.example</a>"},
      {"stray end tags, 500 deep", 1'000'000, html + repeat_pattern("<div>", 500), "</span>"},
      {"tags under 9000 CSS rules", 200'000, html + "<style>" + rules + "</style>",
       "<p class=\"c1 c{0}\">a</p>"},
      {"open comments", 1'000'000, html, "<!-- <a "},
      {"entities", 2'000'000, html, "&notin&#x41;"},
      {"combining marks", 1'000'000, text + "a", "\u0301\u0316"},
      {"expanding ligatures", 1'000'000, text, "\ufdfa"},
      {"charset switches", 1'000'000, "Content-Type: text/plain; charset=iso-2022-jp\n\n",
       "\x1b$B0!\x1b(Ba"},
  };
}

struct Measurement {
  double seconds;
  double peak_bytes;
  double max_latency;
};

/// Starts a new server, so that its peak memory is due to `message` alone.
Measurement measure_message(const std::string& message, std::span<const Mail> background_mail) {
  constexpr double background_rate = 1000;
  RunningServer server;
  server.train();
  HttpClient client = server.connect();
  double seconds = 0;
  const auto latencies = measure_latencies_during(server, background_mail, background_rate, [&] {
    seconds = measure_seconds([&] { classify_message(client, message); });
  });
  return {seconds, get_peak_resident_bytes(server.get_process()), latencies.back()};
}

}  // namespace

void measure_adversarial_inputs(const Settings& settings) {
  const Corpus background_mail = generate_corpus(MailKind::plain, 100);
  for (const AdversarialInput& input : make_adversarial_inputs()) {
    const std::size_t full_count = settings.scale_count(input.count);
    for (const std::size_t count : {full_count / 4, full_count}) {
      const std::string message =
          (input.start + repeat_pattern(input.pattern, count)).append(input.end);
      const Measurement measurement = measure_message(message, background_mail.test_set);
      print_row(format_text("{} {}", count, input.name),
                {to_milliseconds(measurement.seconds),
                 {measurement.seconds * 1e9 / static_cast<double>(message.size()), "ns/byte"},
                 to_megabytes(measurement.peak_bytes, "MB peak"),
                 to_milliseconds(measurement.max_latency, "ms max for other clients")});
    }
  }
}

}  // namespace hamlet::bench
