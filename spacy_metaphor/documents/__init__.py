"""Users' own files: readers, writers, corpus runs and the report."""
