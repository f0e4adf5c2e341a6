"""Flow graphs from the Dragon book and from Appel's, as three-address text."""

DRAGON_9_13 = """\
    i = m - 1
    j = n
    a = u1
L2: i = i + 1
    j = j - 1
    if j > 0 goto L4
    a = u2
L4: i = u3
    if i < n goto L2
"""

# Figure 9.38. Node 8 has three ways out, so it takes two blocks here: B8 and B9.
DRAGON_9_38 = """\
N1: if p > 1 goto N3
    x = 2
N3: x = 3
N4: if p > 4 goto N6
    goto N7
N6: x = 6
N7: if p > 7 goto N4
    if p > 8 goto N3
    if p > 9 goto N10
    goto N1
N10: goto N7
"""

APPEL_10_1 = """\
    a ← 0
L1: b ← a + 1
    c ← c + b
    a ← b * 2
    if a < N goto L1
    return c
"""
