"""The stages by which `reader` turns a grammar's text into productions."""
