add_custom_target(fuzzers)

# hamlet_fuzzer(NAME LIBRARY) makes NAME_fuzzer from NAME_fuzzer.cpp.
function(hamlet_fuzzer name library)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${library})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  target_compile_options(${name}_fuzzer PRIVATE -O1)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

hamlet_fuzzer(corpus corpus)
hamlet_fuzzer(filter service)
hamlet_fuzzer(html classifier)
hamlet_fuzzer(http http)
hamlet_fuzzer(mail classifier)
hamlet_fuzzer(milter milter)
hamlet_fuzzer(spamd spamd)
target_compile_options(corpus PRIVATE -O1)
