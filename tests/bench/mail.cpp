#include "tests/bench/mail.hpp"

#include <unicode/unistr.h>

#include "classifier/text/format.hpp"
#include "tests/bench/text_generator.hpp"

namespace hamlet::bench {
namespace {

constexpr std::size_t line_bytes = 76;

std::string generate_base64_lines(TextGenerator& generator, std::size_t bytes,
                                  std::string_view indent = "") {
  std::string lines;
  while (lines.size() < bytes)
    lines.append(indent).append(generator.generate_base64(line_bytes)) += '\n';
  return lines;
}

std::string encode_quoted_printable(std::string_view text) {
  std::string encoded;
  std::size_t line_start = 0;
  for (const char byte : text) {
    if (encoded.size() - line_start >= line_bytes - 3) line_start = (encoded += "=\n").size();
    encoded += byte;
    if (byte == '=') encoded += "3D";
    if (byte == '\n') line_start = encoded.size();
  }
  return encoded;
}

std::string generate_header(TextGenerator& generator, std::string_view subject) {
  const std::string domain = generator.generate_domain();
  const std::string sender = generator.generate_words(1);
  const std::size_t day = 1 + generator.sample_uniform(28);
  const std::string date =
      format_text("{} Jan 2026 09:{:02}:00 +0000", day, generator.sample_uniform(60));
  std::string fields = format_text("Return-Path: <{}@{}>\n", sender, domain);
  for (int hop = 0; hop < 3; ++hop) {
    const std::size_t host = generator.sample_uniform(250);
    fields += format_text(
        "Received: from mx{0}.{1} (mx{0}.{1} [198.51.100.{0}])\n\tby mail.example.org (Postfix) "
        "with ESMTPS id {2:X}\n\tfor <ann@example.org>; {3}\n",
        host, domain, generator.sample_uniform(1ULL << 40U), date);
  }
  return fields + format_text(
                      "From: \"{0}\" <{0}@{1}>\nTo: Ann <ann@example.org>\nSubject: {2}\n"
                      "Date: {3}\nMessage-ID: <{4:x}@{1}>\nMIME-Version: 1.0\n",
                      sender, domain, subject, date, generator.sample_uniform(1ULL << 60U));
}

std::string generate_vendor_fields(TextGenerator& generator) {
  const std::string domain = generator.generate_domain();
  std::string fields = format_text(
      "Authentication-Results: mail.example.org; dkim=pass header.d={0};\n"
      "\tspf=pass smtp.mailfrom={0}; dmarc=pass header.from={0}\n"
      "List-Unsubscribe: <https://{0}/leave?u={1}>\n",
      domain, generator.generate_base64(120));
  for (const char* name : {"ARC-Seal", "ARC-Message-Signature", "DKIM-Signature", "DKIM-Signature",
                           "X-Google-DKIM-Signature"}) {
    fields += format_text(
        "{}: v=1; a=rsa-sha256; c=relaxed/relaxed; d={}; s=s1;\n"
        "\th=from:to:subject:date:message-id:mime-version; b=\n{}",
        name, domain, generate_base64_lines(generator, 400, "\t"));
  }
  for (const char* name : {"X-Gm-Message-State", "X-SG-EID", "X-Microsoft-Antispam-Message-Info",
                           "X-MS-Exchange-AntiSpam-MessageData-0"}) {
    fields += format_text("{}:\n{}", name, generate_base64_lines(generator, 900, " "));
  }
  return fields;
}

std::string format_text_part(std::string_view charset, std::string_view encoding,
                             std::string_view text) {
  return format_text("Content-Type: text/plain; charset={}\nContent-Transfer-Encoding: {}\n\n{}",
                     charset, encoding, text);
}

/// `magic` is the start of such a file, in base64.
std::string generate_file_part(TextGenerator& generator, std::string_view type,
                               std::string_view name, std::string_view magic, std::size_t bytes) {
  return format_text(
      "Content-Type: {}\nContent-Disposition: attachment; filename=\"{}\"\n"
      "Content-Transfer-Encoding: base64\n\n{}\n{}",
      type, name, magic, generate_base64_lines(generator, bytes));
}

std::string generate_table_row(TextGenerator& generator, std::string_view domain,
                               std::string_view text) {
  const std::string link = generator.generate_base64(220);
  return format_text(
      R"(<tr><td align="center" valign="top" style="padding:12px 24px;background-color:#ffffff">
<table role="presentation" width="100%" cellpadding="0" cellspacing="0" border="0"
 style="border-collapse:collapse;mso-table-lspace:0pt;mso-table-rspace:0pt;max-width:600px"><tr>
<td class="column" style="font-family:'Helvetica Neue',Helvetica,Arial,sans-serif;font-size:16px;
line-height:24px;color:#333333;text-align:left"><p style="margin:0 0 12px 0">{}&nbsp;</p>
<a href="https://click.{}/ls/click?upn={}" target="_blank" style="display:inline-block;
padding:10px 18px;border-radius:4px;background-color:#1a73e8;color:#ffffff;font-weight:bold;
text-decoration:none">{} &rarr;</a></td></tr></table></td></tr>
)",
      text, domain, link, generator.generate_words(2));
}

std::string generate_newsletter(TextGenerator& generator) {
  const std::string domain = generator.generate_domain();
  std::string text;
  std::string html = "<!DOCTYPE html><html><head><meta charset=\"utf-8\"><style>\n";
  for (int rule = 0; rule < 20; ++rule) {
    html += format_text(".c{0} td{{padding:{0}px !important;width:100% !important}}\n", rule);
  }
  html += "</style></head><body style=\"margin:0\"><table width=\"100%\">\n";
  for (std::size_t rows = 12 + generator.sample_uniform(12); rows > 0; --rows) {
    const std::string paragraph = generator.generate_prose(120);
    text += paragraph;
    html += generate_table_row(generator, domain, paragraph);
  }
  html += format_text(R"(</table><img src="https://{}/open?u={}" width="1"></body></html>)", domain,
                      generator.generate_base64(200));
  return format_text(
      "Content-Type: multipart/related; boundary=outer\n\n--outer\n"
      "Content-Type: multipart/alternative; boundary=inner\n\n--inner\n{}\n--inner\n"
      "Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
      "{}\n--inner--\n--outer\n{}--outer--\n",
      format_text_part("utf-8", "quoted-printable", encode_quoted_printable(text)),
      encode_quoted_printable(html),
      generate_file_part(generator, "image/png", "logo.png", "iVBORw0KGgoA", 7000));
}

std::string generate_attachments(TextGenerator& generator) {
  std::string body = "Content-Type: multipart/mixed; boundary=part\n\n--part\n" +
                     format_text_part("us-ascii", "7bit", generator.generate_prose(2000));
  for (int file = 0; file < 5; ++file) {
    body += "\n--part\n";
    body +=
        generate_file_part(generator, "application/pdf", "report.pdf", "JVBERi0xLjcK", 5'000'000);
  }
  return body + "--part--\n";
}

std::string generate_japanese(TextGenerator& generator, bool as_utf8) {
  const auto generate_line = [&](std::size_t words) {
    const std::string jis = generator.generate_japanese_words(words);
    std::string utf8;
    return as_utf8 ? icu::UnicodeString(jis.c_str(), "ISO-2022-JP").toUTF8String(utf8) : jis;
  };
  const std::string_view charset = as_utf8 ? "utf-8" : "iso-2022-jp";
  std::string subject = format_text("=?{}?Q?", charset);
  for (const unsigned char byte : generate_line(3)) subject += format_text("={:02X}", byte);
  std::string text;
  for (std::size_t lines = 20 + generator.sample_uniform(50); lines > 0; --lines)
    text += generate_line(11) + '\n';
  return generate_header(generator, subject + "?=") +
         format_text_part(charset, as_utf8 ? "8bit" : "7bit", text);
}

std::string compose_message(MailKind kind, TextGenerator& generator) {
  if (kind == MailKind::japanese || kind == MailKind::japanese_jis) {
    return generate_japanese(generator, kind == MailKind::japanese);
  }
  std::string text = generate_header(generator, generator.generate_words(6));
  if (kind == MailKind::attachments) return text + generate_attachments(generator);
  if (kind == MailKind::plain) {
    return text + format_text_part("us-ascii", "7bit",
                                   generator.generate_prose(1500 + generator.sample_uniform(5000)));
  }
  text.insert(0, generate_vendor_fields(generator));
  return text + generate_newsletter(generator);
}

}  // namespace

Mail generate_mail(MailKind kind, std::size_t number) {
  TextGenerator generator(number);
  return {generator.get_label(), compose_message(kind, generator)};
}

}  // namespace hamlet::bench
