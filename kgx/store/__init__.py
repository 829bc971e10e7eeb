"""The graph folder, and the questions asked of it."""
