"""The picture of a heap script: its cells, its object graph, and a sentence for each step."""
