class InputError(ValueError):
    """Something the user can put right. The command line prints it as one message and exits 2."""
