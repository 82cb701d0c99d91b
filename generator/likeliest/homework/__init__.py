"""A worksheet for each student of a roster, on a table of their own, with worked keys and a marking sheet."""
