"""Turns reference results, lessons and scripts into the static site."""
