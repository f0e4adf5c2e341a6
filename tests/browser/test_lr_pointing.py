from glasscc import Grammar
from glasscc_widgets.grammars import lr
from support.browser import LAPTOP


def texts(found):
    return [" ".join(text.split()) for text in found.all_text_contents()]


def test_pointing_at_an_entry_lights_its_state_and_its_items(browser):
    grammar = Grammar("E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id")
    with browser.new_page(viewport=LAPTOP, offline=True) as page:
        page.set_content("<!DOCTYPE html>" + lr.table(grammar, "lr0").html)
        pointed = page.locator("[data-pointed]")

        page.get_by_text("s11", exact=True).hover()
        assert texts(pointed) == ["I8", "F → ( E • )"]
        ink = pointed.last.locator("rect").evaluate("box => getComputedStyle(box).fill")
        assert ink != "none"

        page.get_by_text("!s7/r2", exact=True).focus()
        expected = ["I2! conflict", "E → T •", "T → T • * F", "(2) E → T"]
        assert texts(pointed) == expected

        page.mouse.move(0, 0)
        assert pointed.count() == 0
