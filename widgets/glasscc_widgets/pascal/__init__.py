"""Pictures of a Pascal run: links, hops, and the ways of passing a parameter."""
