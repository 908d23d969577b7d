"""Compare neural representations."""
