"""The features of further inputs, which a user adds to any set: signals and zones."""
