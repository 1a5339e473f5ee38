"""The spaCy components. spaCy imports these at start, so heavy libraries load only on use."""
