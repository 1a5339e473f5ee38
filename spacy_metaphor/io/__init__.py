"""One reader or writer for each of users' formats, and the records that tagging makes."""
