"""Run every benchmark, or those named: `python benchmarks [TOPIC ...]`."""

import importlib
import os
import platform
import sys

TOPICS = ["cell", "startup", "emulator", "stepping", "regexes", "grammars", "grading"]
TOPICS += ["quality", "compiling", "memory"]

chosen = sys.argv[1:] or TOPICS
if unknown := [topic for topic in chosen if topic not in TOPICS]:
    sys.exit(f"there is no benchmark {unknown[0]}: choose from {', '.join(TOPICS)}")
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
verdicts = [importlib.import_module(topic).measure() for topic in chosen]
sys.exit(0 if all(verdicts) else 1)
