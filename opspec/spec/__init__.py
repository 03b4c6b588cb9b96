"""Spec files, and the OpInfo records made from them."""
