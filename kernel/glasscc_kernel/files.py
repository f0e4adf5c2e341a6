"""The text of a file, however it was saved."""

from pathlib import Path

from glasscc import limits
from glasscc_kernel.flags import Refusal

# Likeliest first: code has too few words in it for the library's own ranking, which is by language.
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def text_of(file: Path) -> str:
    from charset_normalizer import from_bytes

    # No encoding takes more than four bytes for a character.
    if file.stat().st_size > 4 * limits.SOURCE_SIZE:
        megabytes = limits.SOURCE_SIZE // limits.MEGABYTE
        raise Refusal(f"`{file}` is too large: source text is limited to {megabytes} MB")
    readings = from_bytes(file.read_bytes(), cp_isolation=ENCODINGS)
    decoded = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if decoded is None:
        raise Refusal(f"`{file}` does not look like text: save it as UTF-8")
    return str(decoded)
