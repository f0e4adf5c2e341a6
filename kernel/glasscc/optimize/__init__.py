"""The optimiser: flow graphs, the data-flow solver, and the passes. Start at `schedule.py`."""
