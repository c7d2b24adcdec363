"""Running a program against a server: connecting, logging in, and carrying on after a fault."""
