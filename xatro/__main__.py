"""`python -m xatro` is the `xatro` command."""

from xatro.cli import main

main(prog_name="xatro")
