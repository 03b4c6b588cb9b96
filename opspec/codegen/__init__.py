"""Writers of the source files in a compiled package."""
