// A program may include this header, but what it declares is not in this subset.
