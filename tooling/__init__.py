"""What `python build.py check` and the wheel need. None of it is installed with the package."""
