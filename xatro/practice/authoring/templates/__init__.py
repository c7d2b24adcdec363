"""What `xatro new` writes. In each file, `$name` and the like are filled in."""
