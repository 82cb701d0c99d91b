"""One module a command, holding a function of its own name. Heavy imports go inside that function."""
