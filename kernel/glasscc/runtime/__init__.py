"""Watch compiled C as it runs: its calls, its variables, and where each pointer came from."""
