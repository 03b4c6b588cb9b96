"""All that a compiled package needs at run time. Importing this name loads nothing."""
