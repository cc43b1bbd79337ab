"""The forms in which people save and type a TOML or JSON file. Each gives the file's bytes."""

import re

PERSIAN = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")


def _numbers(text, change):
    return re.sub(r"(?m)(?<=[=:] )\d+(?=,?$)", lambda number: change(number[0]), text).encode()


FORMS = {
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "ctrl-z": lambda text: f"{text}\x1a".encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no-break indent": lambda text: text.replace("\n", "\n\u00a0\u00a0").encode(),
    "direction marks": lambda text: text.replace("\n", "\n\u200f").encode(),
    "fence": lambda text: f"Here's mine:\n```toml\n{text}```\nThat's all.\n".encode(),
    "curly quotes": lambda text: re.sub(r'"([^"\n]*)"', r"“\1”", text).encode(),
    "numbers in quotes": lambda text: _numbers(text, '"{}"'.format),
    "persian digits": lambda text: _numbers(text, lambda number: number.translate(PERSIAN)),
}
