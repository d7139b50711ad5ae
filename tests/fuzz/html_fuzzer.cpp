#include "classifier/html/renderer.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace hamlet::fuzz {

void try_input(std::string_view input) {
  LimitsReached limits;
  const html::RenderedText page = html::render_text(input, limits);
  for (const auto& addresses : {page.links, page.images}) {
    require(addresses.size() <= html::max_links, "links are limited");
  }
  require(page.text.size() <= 1'000'000 + 20 * input.size(), "the text is linear in the HTML");
}

}  // namespace hamlet::fuzz
