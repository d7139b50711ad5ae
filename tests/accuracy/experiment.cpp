#include "tests/accuracy/experiment.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

namespace hamlet::test {

Corpus read_corpus(std::string_view name) {
  const TemporaryDirectory directory;
  unpack_corpus(name, directory);
  Corpus corpus{name, {}};
  std::ifstream index(directory / name / "index");
  for (std::string label, file; index >> label >> file;) {
    corpus.all.push_back({parse_label(label).value(), read_file(directory / name / file)});
  }
  return corpus;
}

const std::array<Corpus, 4>& get_public_corpora() {
  static const std::array all{read_corpus("spamassassin"), read_corpus("enron1"),
                              read_corpus("enron4"), read_corpus("sms")};
  return all;
}

Examples select_label(Label label, std::span<const Example> examples) {
  Examples kept;
  std::ranges::copy_if(examples, std::back_inserter(kept),
                       [&](const Example& example) { return example.label == label; });
  return kept;
}

Examples concatenate_examples(std::span<const Example> first, std::span<const Example> second) {
  Examples all(first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  return all;
}

Evaluation deliver_with_reports(Site& site, std::span<const Example> traffic) {
  std::vector<Trial> trials;
  for (const Example& example : traffic) {
    const Verdict verdict = site.deliver_message(example);
    trials.push_back({example.label, 0, verdict});
    if ((verdict == Verdict::spam) != (example.label == Label::spam)) site.train_message(example);
  }
  return evaluate(trials, default_prior);
}

}  // namespace hamlet::test
