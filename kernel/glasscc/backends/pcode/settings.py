"""Values for names, as a flag or a test gives them: `x = 3, a = [1, 2, 3]`."""

import re

from glasscc.arithmetic import Number

Settings = dict[str, Number | list[Number]]

_NUMBER = r"[-+]?[0-9]{1,10}+(?:\.[0-9]++)?+(?![0-9])"
_LIST = rf"[\[{{](?:[\s,]*+{_NUMBER})*+[\s,]*+[\]}}]|empty\b|{_NUMBER}(?:\s++{_NUMBER})++"
_SETTING = re.compile(rf"([^\W\d]\w*+)\s*+=\s*+(?:({_LIST})|({_NUMBER}))[\s,;]*+")


def read_settings(text: str) -> Settings:
    """Raises a ValueError that says what is wrong."""
    text = text.replace("−", "-").replace("，", ",").strip()
    settings: Settings = {}
    at = 0
    while at < len(text):
        if not (found := _SETTING.match(text, at)):
            raise ValueError(f"`{text[at : at + 40]}` is not like `x = 3` or `a = [1, 2, 3]`")
        name, several, one = found.groups()
        if name in settings:
            raise ValueError(f"`{name}` is given two values")
        numbers = [_number(word) for word in re.findall(_NUMBER, several or one)]
        settings[name], at = numbers if several else numbers[0], found.end()
    return settings


def _number(word: str) -> Number:
    if "." in word:
        return float(word)
    if not -(2**31) <= int(word) < 2**31:
        raise ValueError(f"{word} does not fit in an `int`")
    return int(word)
