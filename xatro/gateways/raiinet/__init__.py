"""The `raiinet` command's shared screen."""
