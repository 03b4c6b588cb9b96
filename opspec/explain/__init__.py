"""What an op's examples run, and why."""
