"""`python -m isogenie`."""

from .cli import main

main(prog_name="isogenie")
