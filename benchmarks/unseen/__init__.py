"""A second set of ops, from recent papers and libraries, at sizes that the first set lacks."""
