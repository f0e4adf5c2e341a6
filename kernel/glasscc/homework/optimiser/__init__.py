"""Reading and marking answers about flow graphs, data flow, registers and cheaper code."""
