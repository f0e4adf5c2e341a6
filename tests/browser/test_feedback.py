from support.browser import notebook_of

EXERCISE = """\
%%exercise outlive c
--- solution
int *the_address_of_something_that_lasts(void) { static int x = 3; return &x; }
--- test
*the_address_of_something_that_lasts() == 3
"""
ANSWER = """\
%%answer outlive
int *the_address_of_something_that_lasts(void) { int x = 3; return &x; }
"""


def test_a_long_error_in_feedback_is_not_cut_off(lab):
    with lab.open(notebook_of(EXERCISE, ANSWER)) as opened:
        opened.run_all()
        error = opened.page.locator(".gc-check pre", has_text="dangling pointer")
        assert error.evaluate("text => text.scrollWidth <= text.clientWidth")
