"""The core of Pascal, run so as to show nested procedures, scope and parameter passing."""
