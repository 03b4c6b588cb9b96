"""Checking, timing and tuning compiled ops."""
