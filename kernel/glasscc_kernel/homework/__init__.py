"""Homework as files: handing a notebook out, and marking what comes back."""
