"""The pages. Each has a twin of the same name in `widgets/src/pages`."""
