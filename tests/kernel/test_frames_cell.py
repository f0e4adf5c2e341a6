"""`--show frames` in a real kernel."""


def test_frames_follow_a_function_of_an_earlier_cell_with_the_input_and_the_bits(kernel):
    kernel.run("float half(int n) { float h = n / 2.0; return h; }")
    ran = kernel.run('%%c --show frames --bits --input 3\nint n; scanf("%d", &n);\nhalf(n)')
    assert "half(3)" in ran.shown and "0 01111111 1" + "0" * 22 in ran.shown
    assert "cell." not in ran.shown
