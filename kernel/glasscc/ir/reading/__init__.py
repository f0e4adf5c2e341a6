"""Read three-address text: `texts` makes statements of its lines, and `modules` makes code."""
