"""The steps from an OpInfo record to tile programs."""
