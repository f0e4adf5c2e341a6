"""A marker with bugs, in a module that a spawned process can import."""

import os
from fractions import Fraction

from glasscc_kernel.homework.markers import Outcome


def faulty_marker(exercise_cell, answer, reveal):
    if answer.text == "crash":
        os._exit(1)
    return Outcome(Fraction(answer.text))
