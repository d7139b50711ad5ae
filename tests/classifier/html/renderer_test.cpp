#include "classifier/html/renderer.hpp"

#include <sstream>
#include <string>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"

namespace hamlet::html {
namespace {

/// Returns the visible words of `html`, separated by single spaces.
std::string render_words(std::string_view html) {
  LimitsReached limits;
  std::istringstream text(render_text(html, limits).text);
  std::string words;
  for (std::string word; text >> word;) words += (words.empty() ? "" : " ") + word;
  return words;
}

/// Checks that each of `documents` renders as exactly "yes" and reaches no limit.
void check_documents(std::initializer_list<std::string> documents) {
  for (const std::string& html : documents) {
    CAPTURE(html);
    CHECK(render_words(html) == "yes");
    LimitsReached limits;
    render_text(html, limits);
    CHECK(limits.empty());
  }
}

TEST_CASE("html renderer: blocks separate words but comments and inline tags do not") {
  CHECK(render_words("<p>one</p><div>two<br>three</div><table><td>four<td>five") ==
        "one two three four five");
  CHECK(render_words(
            "pi<!-- > -->l<b>l</b><made-up>s<span style='display:none'> <p>x</p> </span>!") ==
        "pills!");
  CHECK(render_words("<title>no</title><script>a<b</script><style>p{}</style>1 < 2") == "1 < 2");
  CHECK(render_words("<a title='>' href=x>link</a>") == "link");
}

TEST_CASE("html renderer: decodes character references") {
  CHECK(render_words("&#112;&#x69;&#108ls &amp; &eacute;&Aopf; &copy2026 &#150; &nosuch; &#; &") ==
        "pills & é𝔸 ©2026 – &nosuch; &#; &");
  CHECK(render_words("&#0;&#xD800;&#99999999999999;") == "\uFFFD\uFFFD\uFFFD");
}

TEST_CASE("html renderer: recovers from an unterminated construct before any text") {
  CHECK(render_words("<!-- open> one") == "one");
  CHECK(render_words("<title>one<p>two") == "one two");
  CHECK(render_words("<a href=\"x>one") == "one");
  CHECK(render_words("<p hidden>no<p>one") == "one");
  CHECK(render_words("<div hidden><font><font>no</div>one") == "one");
}

TEST_CASE("html renderer: an unterminated construct after text consumes the remaining input") {
  check_documents({"yes<title>no", "yes<!-- a> no", "yes<style>no"});
}

TEST_CASE("html renderer: omits hidden text") {
  for (const std::string style : {"display:none",
                                  "DISPLAY : NONE !important",
                                  "visibility:hidden",
                                  "opacity:0",
                                  "font-size:0",
                                  "font-size:1px",
                                  "font-size:0em",
                                  "font:0/0 a",
                                  "color:#fff",
                                  "color:rgb(254, 254, 254)",
                                  "color:transparent",
                                  "color:#123;background:#112233",
                                  "max-height:0;overflow:hidden",
                                  "position:absolute;left:-9999px",
                                  "position:absolute;top:-9999px",
                                  "text-indent:-9999px",
                                  "margin-left:-9999px",
                                  "display:none;display:blok",
                                  R"(display:\6e one)",
                                  R"(d\isplay:none)",
                                  "display:/*;*/none",
                                  "display:none!important;display:block",
                                  "a:url(;);display:none",
                                  "color:snow",
                                  "color:#0000",
                                  "color:#ffffff80",
                                  "color:hsl(0,0%,100%)",
                                  "color:hsl(120deg 50% 50% / 0)",
                                  "color:rgba(0,0,0,.01)",
                                  "color:rgb(100% 100% 100%)",
                                  "color:navy;background:#000080",
                                  "color:#036;background:currentColor",
                                  "color:#fff;color:nonsense",
                                  "-webkit-text-fill-color:transparent",
                                  "max-height:3px;overflow-y:hidden",
                                  "width:0;overflow-x:hidden",
                                  "opacity:0%",
                                  "color:#fff;-webkit-text-stroke-width:0px;text-shadow:none"}) {
    CAPTURE(style);
    CHECK(render_words("<div style='" + style + "'><b>no</b></div>yes") == "yes");
    CHECK(render_words("<style>/* } */ i, .h{" + style + "}</style><p class='x h'>no</p>yes") ==
          "yes");
    CHECK(render_words("<p id=h>no</p>yes<style>@media screen{p#h{" + style + "}}</style>") ==
          "yes");
  }
  CHECK(render_words("<font color=white>no</font>yes") == "yes");
  CHECK(render_words("<div style='display&#58;none'>no</div>yes") == "yes");
}

TEST_CASE("html renderer: keeps text under common newsletter styles") {
  check_documents({
      "<table><td style='font-size:0px'><p style='font-size:13px'><br>yes",
      "<table><td bgcolor=#003366><a style='color:#ffffff'>yes</a>",
      "<table><td style='background:#fff url(a.png)'><font color=white>yes",
      "<div style='background:#123;color:#123'><p style='color:#fff'><br>yes",
      "<body bgcolor=navy text=white>yes",
      "<div style='color:#fff'><a href=x>yes</a>",
      "<div style='background:none #036;color:#fff'>yes",
      "<style>.a td{background:#036}</style><table class=a><td style='color:#fff'>yes",
      "<!--[if mso]><xml><o:dpi>96</o:dpi></xml><![endif]--><!--[if mso]><b>yes<![endif]-->",
      "<!--[if !mso]><!-->yes<!--<![endif]--><!--[if IE]>no<![endif]-->",
  });
}

TEST_CASE("html renderer: keeps text if a hiding rule is inapplicable or overridden") {
  for (const std::string style :
       {"height:0",
        "left:-9999px",
        "display:none;display:block",
        "display:var(--a)",
        "font:0",
        "font-size:-1px",
        "font-size:1%",
        "color:rgb(255,100%,255)",
        "color:#fff;text-shadow:0 0 1px red",
        "color:transparent;background:linear-gradient(red,blue);-webkit-background-clip:text",
        "display:inline;height:0;overflow:hidden",
        "height:0;min-height:2em;overflow:hidden",
        "height:0;padding-bottom:50%;overflow:hidden",
        "height:1%;overflow:hidden",
        "font-size:2px;transform:scale(8)",
        "opacity:0;animation:appear 1s forwards",
        "margin-left:-9999px;text-align:right",
        "/*display:none*/",
        R"(opacity:\30)",
        R"(font-family:";display:none;")"}) {
    check_documents({"<div style='" + style + "'>yes", "<style>p{" + style + "}</style><p>yes"});
  }
  check_documents({
      "<div color=white>yes",
      "yes<p style='font-size:16px'><b style='font-size:.01em'>no",
      "<div style='color:#fff'><button>yes</button>",
      "<!DOCTYPE html><div style='font-size:0'><button>yes</button>",
      "<div style='font-size:0'><table><tr><td>yes",
      "<!DOCTYPE html>yes<div style='font-size:0'><table><tr><td>no",
      "<!DOCTYPE html><p style='font-size:1'>yes",
      "<table><td style='height:0;overflow:hidden'>yes",
      "<p style='visibility:hidden'>no<b style='visibility:visible'>yes",
      "<p style='text-indent:-9999px'>no<br>yes",
      "<div style='height:0;overflow:hidden'>no<p style='position:absolute'>yes",
      "<div style='position:absolute;background:#000;padding:9em'></div><p style='color:#fff'>yes",
  });
}

TEST_CASE("html renderer: hides only elements that a selector certainly matches") {
  for (const std::string selector :
       {".a.b", "#box > i", "div .a", "b + i", "u ~ *.a", "[data-x]", "[data-x='1 2']",
        "[data-x~='2']", "[class^=a][class$=b]", "[data-x*=' ']", "div > :not(b):not(u)",
        "i:last-child", "div :nth-child(3)", R"(.\61)", "I/**/.a"}) {
    check_documents({"<style>" + selector + "{display:none}</style>" +
                     "<div id=box><u></u><b>yes</b><i class='a b' data-x='1 2'>no</i></div>"});
  }
  for (const std::string selector :
       {".a.c", "body > i", "p .a", "i + i", "[id]", "i:not(.a)", "i:hover", "i::before", ".A",
        "i, :nonsense", "i,", "i >", "> i", ".1", ""}) {
    check_documents(
        {"<style>" + selector + "{display:none}</style><div><i class='a 1'>yes</i></div>"});
  }
}

TEST_CASE("html renderer: applies declarations in cascade order") {
  check_documents({
      "<style>.m .t{display:block} .t{display:none}</style><div class=m><p class=t>yes",
      "<style>.t{display:block!important}</style><p class=t style='display:none'>yes",
      "<style>.t{display:none}</style><p class=t style='display:block'>yes",
      "<style>.b{display:none} .a{display:block}</style><p class='a b'>yes",
      "<style>#a{display:none} .b.b{display:block}</style>yes<p id=a class=b>no",
      "<style>p{display:block}</style><p hidden>yes",
      "<style>body{background:#000} .end p{color:#eee}</style><div class=end><p>yes",
      "<style>p{display:none} p:is(.a){display:block}</style><p class=a>yes",
      "<style>p{display:none; &.a{display:block}}</style><p class=a>yes",
      "<style><!-- @import 'a'; p{display:none} --></style>yes<p>no",
      "<template><style>p{display:none}</style></template><p>yes",
      "<style>p::before{content:'y' '\\65s'}</style><p>",
  });
}

TEST_CASE(
    "html renderer: a media query hides only if true for all viewports and shows if true for any") {
  for (const auto& [query, expected] : std::initializer_list<std::pair<std::string, std::string>>{
           {"screen", "b"},
           {"(min-width:1px)", "b"},
           {"not print", "b"},
           {"print, only screen and (max-width:9999px)", "b"},
           {"(max-width:600px)", "a b"},
           {"(prefers-color-scheme:dark)", "a b"},
           {"print", "a"},
           {"(max-width:0)", "a"},
           {"not all", "a"}}) {
    CAPTURE(query);
    const std::string rules = "p{display:none} [hidden]{display:block}";
    const std::string body = "</style><p>a</p><div hidden>b";
    CHECK(render_words(format_text("<style>@media {}{{{}}}{}", query, rules, body)) == expected);
    CHECK(render_words(format_text("<style media='{}'>{}{}", query, rules, body)) == expected);
  }
}

TEST_CASE("html renderer: repairs misnested tags as browsers do") {
  check_documents({
      "<table hidden>yes<tr><td>no</table>",
      "<table hidden><b>yes</b><tr><td>no</table>",
      "<table><td hidden>no<td>yes",
      "<td hidden>yes",
      "<ul><li hidden>no<li>yes",
      "<p hidden><b>no<div>yes",
      "<a hidden>no<a>yes",
      "<form><p hidden>no</form>yes",
      "<div><form></div><form hidden>yes",
      "<body bgcolor=black><form><b style='color:white'></form>yes",
      "yes<template><body bgcolor=black>",
      "<b hidden><p></b>yes",
      "<b><span hidden><p></b>yes",
      "<body bgcolor=black><p><font color=white><p>yes",
      "yes<p><font color=white>no<p>no",
      "<font color=white>yes</font><body bgcolor=black>",
      "yes<span hidden><div></span>no",
      "<noframes><style></noframes>yes<style></style>",
      "<svg><style><p>yes",
      "<textarea>yes</textarea>",
  });
  CHECK(render_words("<xmp><!--</xmp>yes<!-- -->") == "<!-- yes");
}

TEST_CASE("html renderer: omits the children of non-rendering elements") {
  for (const std::string tag :
       {"noembed", "noframes", "datalist", "iframe", "template", "dialog", "rp"}) {
    check_documents({format_text("yes<{0}>no</{0}>", tag)});
  }
  check_documents({"<details>no<summary>yes</summary><p>no", "<details open>yes",
                   "<dialog open>yes", "<noscript>yes"});
}

TEST_CASE("html renderer: extracts text from attributes and SVG") {
  check_documents({
      "<img alt='y&#101;s' width=280><img alt=no width=1 height=1><img alt=no hidden>",
      "<input type=submit value=yes><input type=hidden value=no>",
      "<input placeholder=yes>",
      "<svg><title>no</title><desc>no</desc><style/><text>y<tspan>es</tspan></text></svg>",
      "<?xml version='1.0'?><svg><script><![CDATA[a<b>no]]></script><text><![CDATA[yes]]></text>",
      "<svg><foreignObject><p>yes<p hidden>no",
  });
  CHECK(render_words("<svg><text>one</text><text>two</text></svg>") == "one two");
}

TEST_CASE("html renderer: boxes with a gap separate words") {
  CHECK(render_words("<a style='display:inline-block;padding:9px'>one</a><a>two</a>") == "one two");
  CHECK(render_words("<p style='display:flex'><b>one</b><b>two</b>") == "one two");
  CHECK(render_words("one<br style='display:inline'>two") == "one two");
  CHECK(render_words("one<font color=white>x</font>two") == "one two");
  check_documents({"<b style='display:inline-block'>y</b><div style='display:inline'>es</div>",
                   "y<b style='font-size:0'> no </b>e<img width=0>s"});
}

TEST_CASE("html renderer: marks text with a right-to-left override") {
  const std::string marked = "\u202Esey\u202C";
  CHECK(render_words("<b style='unicode-bidi:bidi-override;direction:rtl'>s<i>e</i>y</b>") ==
        marked);
  CHECK(render_words("<bdo dir=rtl>sey</bdo>") == marked);
  check_documents({"<p dir=rtl>yes", "<bdo dir=ltr>yes"});
}

TEST_CASE("html renderer: extracts visible link and image URLs") {
  LimitsReached limits;
  const RenderedText rendered =
      render_text("<a href=' a '><img src=b></a><p hidden><a href=c>", limits);
  CHECK(rendered.links == std::vector<std::string>{"a"});
  CHECK(rendered.images == std::vector<std::string>{"b"});
  CHECK(render_text("<a href='//a&#46;b&period;c?d&amp;e&copy=1'>", limits).links ==
        std::vector<std::string>{"//a.b.c?d&e&copy=1"});
}

TEST_CASE("html renderer: ignores styles when the work quota is exceeded") {
  const auto repeat_text = [](std::string_view text, int count) {
    std::string result;
    while (count-- > 0) result += text;
    return result;
  };
  for (const std::string& html : {
           repeat_text("<div>", 200'000),
           "<p><a href=" + repeat_text("a", 50'000) + ">" + repeat_text("<p><img>", 5000),
           repeat_text("<div>", 500) + repeat_text("</p>", 20'000),
           "<style>" + repeat_text("*{color:red}", 5000) + "</style>" + repeat_text("<br>", 5000),
           "<style>b " + repeat_text("div ", 30) + "{color:red}</style>" +
               repeat_text("<div>", 100),
           "<style>" + repeat_text("b{", 100'000) + "</style>",
       }) {
    CAPTURE(html.substr(0, 40));
    LimitsReached limits;
    CHECK(render_text(html + "<b hidden>deep", limits).text == "deep");
    CHECK(limits.get_names() == std::vector<std::string_view>{"html_depth"});
  }
  check_documents({repeat_text("<p><font size=2>", 5000) + "yes"});
}

}  // namespace
}  // namespace hamlet::html
