import glasscc
from glasscc_widgets.code_pictures import stages

SOURCE = "int f(int a, int b) {\n    return a * b - 7;\n}\n"


def test_a_switch_opens_a_pane_whose_instructions_light_their_counterparts(browser):
    page = browser.new_page()
    page.set_content(stages(glasscc.compile(SOURCE).translation, ["all"]).html)
    titles = page.locator(".gc-pane-title:visible")
    assert titles.all_inner_texts() == ["C", "Three-address code", "MIPS"]
    page.get_by_role("checkbox", name="MIPS").uncheck()
    page.get_by_role("checkbox", name="P-code").check()
    assert titles.all_inner_texts() == ["C", "Three-address code", "P-code"]
    page.locator("[data-line]", has_text="mpi").hover()
    for title, operation in {"RISC-V": "mul", "386": "imul", "LLVM IR": "mul"}.items():
        lit = page.locator(f'pre[aria-label="{title}"] [data-lit=exact]').all_text_contents()
        words = " ".join(lit).split()
        assert operation in words and not {"sub", "addi", "ret"} & {*words}, title
    page.close()
