from pathlib import Path

from glasscc_kernel import reference


def test_the_reference_page_is_what_the_registry_gives_today():
    page = Path(__file__).parents[2] / "docs" / "reference.md"
    assert page.read_text(encoding="utf-8") == reference.page(), reference.OPENING
