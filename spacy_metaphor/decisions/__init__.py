"""What people accepted, rejected, changed or added, kept apart from what a model predicted."""
