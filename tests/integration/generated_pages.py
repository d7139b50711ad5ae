"""Random pages of malformed markup and of styles that affect visibility. Each word is unique."""

import itertools
import random
import string

TAGS = ("div div div p p span span b i font font a center ul li h1 table table tr td td td button"
        " details summary blockquote dl dd form label noscript pre").split()
MALFORMED_MARKUP = ["<br>", "<br>", "<hr>", "</p>", "</div>", "</font>", "</td>", "</table>",
                    "<!-- x -->", "<noembed><style></noembed>", "<template><p>", "</template>",
                    "<body bgcolor=black>"]
COLORS = ("white #fff #FEFEFE snow black #000 #123 navy rgb(255,255,255) rgba(0,0,0,0) #0000"
          " hsl(0,0%,100%) transparent currentColor inherit fff nonsense var(--ink)").split()
VALUES = {
    "display": r"none none block inline inline-block flex table-cell blok n\6fne /**/none".split(),
    "visibility": ["hidden", "visible", "collapse"],
    "opacity": ["0", ".05", "1", "50%"],
    "font-size": ["0", "1px", "14px", "1", "12pt", "2em", "10%", "medium", "calc(9px + 1em)"],
    "font": ["0/0 a", "bold 14px serif", "0"],
    "color": COLORS,
    "background": [*COLORS, "none", "linear-gradient(red, blue)"],
    "background-color": COLORS,
    "overflow": ["hidden", "visible"],
    "overflow:hidden;max-height": ["0", "2px", "none"],
    "overflow:hidden;width": ["0", "300px", "auto"],
    "height": ["0", "40px", "auto"],
    "min-height": ["30px"],
    "padding": ["0", "10px", "0 0 30px"],
    "position": ["static", "relative", "absolute"],
    "position:absolute;left": ["-9999px", "300px"],
    "top": ["-9999px", "0"],
    "margin-left": ["-9999px", "20px"],
    "text-indent": ["-9999px", "0"],
    "text-shadow": ["0 0 1px red", "none"],
    "float": ["left"],
}
SELECTORS = ("{t}|.{c}|.{c}|.{C}|#{c}|.{c}.{d}|{t}.{c}|.{c} {t}|{t} > .{c}|.{c} + {t}|.{c} ~ .{d}"
             "|[class~={c}]|{t}[id]|{t}:not(.{c})|.{c}:first-child|{t}:nth-child(2)|.{c}:hover"
             "|.{c}, .{d}|.{c}, :nonsense|:is(.{c}) > *").split("|")
CONDITIONS = ["@media screen", "@media print", "@media (max-width:600px)", "@media (min-width:1px)",
              "@media not print", "@media (min-width:601px)", "@supports (display:grid)"]
DOCTYPES = ["", "<!DOCTYPE html>", "<!DOCTYPE html>",
            '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">']


def generate_page(seed: int) -> str:
    rng = random.Random(seed)
    choose = rng.choice
    words = ("zq" + "".join(word) for word in itertools.product(string.ascii_lowercase, repeat=2))

    def generate_style() -> str:
        return ";".join(f"{name}:{choose(VALUES[name])}{choose([''] * 9 + [' !important'])}"
                        for name in rng.sample(list(VALUES), rng.randint(1, 3)))

    def generate_rule() -> str:
        c, d = rng.sample("abcde", 2)
        selector = choose(SELECTORS).format(t=choose(TAGS), c=c, d=d, C=c.upper())
        plain = selector + "{" + generate_style() + "}"
        return choose([plain, plain, choose(CONDITIONS) + "{" + plain + "}"])

    def generate_markup(depth: int) -> str:
        if depth == 0 or rng.random() < 0.25:
            return f" {next(words)} " + (choose(MALFORMED_MARKUP) if rng.random() < 0.1 else "")
        tag = choose(TAGS)
        attributes = [f'style="{generate_style()}"', f'style="{generate_style()}"',
                      f"id={choose('abcde')}", "href=#",
                      f'class="{choose("abcde")} {choose("abcde")}"', f"class={choose('abcde')}",
                      "", f"bgcolor={choose(COLORS)}", f"color={choose(COLORS)}",
                      choose(["hidden", "open"])]
        return (f"<{tag} {' '.join(rng.sample(attributes, rng.randint(0, 2)))}>"
                + "".join(generate_markup(depth - 1) for _ in range(rng.randint(1, 3)))
                + (f"</{tag}>" if rng.random() < 0.9 else ""))

    parts = [generate_markup(4) for _ in range(4)]
    parts.insert(choose([0, 0, 4]),
                 "<style>" + "".join(generate_rule() for _ in range(5)) + "</style>")
    return choose(DOCTYPES) + "".join(parts)
