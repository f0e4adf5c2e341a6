"""Read three-address text: `parsing` makes statements of its lines, and `modules` makes code."""
