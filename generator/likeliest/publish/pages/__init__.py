"""One module a page, each holding a `PAGE`."""
