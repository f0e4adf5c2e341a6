"""From three-address code to a processor's. Targets share algorithms, not a base class."""
