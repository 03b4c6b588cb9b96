"""Compiling variants into stores, and putting a package on disk."""
