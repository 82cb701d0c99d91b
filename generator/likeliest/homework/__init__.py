"""Homework that goes out and comes back: a sheet for each student of a roster, with keys, and its marking."""
