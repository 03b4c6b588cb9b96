"""The graph that a formula becomes, and the tile programs that a graph becomes."""
