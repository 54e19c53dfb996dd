"""`isogenie info`."""

import click

from .. import __version__, backends
from .._core import cpu_features, default_backend, named_primes


@click.command()
def info() -> None:
    """Show the CPU's features, the backends and the named primes."""
    features = ", ".join(f"{name} {'yes' if present else 'no'}" for name, present in cpu_features())
    click.echo(f"isogenie {__version__}")
    click.echo(f"CPU features: {features or 'none that a backend uses'}")
    click.echo(f"Backends, fastest first: {', '.join(backends())}")
    click.echo(f"Default backend: {default_backend()}")
    click.echo("Named primes:")
    for name, bits, description in named_primes():
        click.echo(f"  {name:12} {bits:5} bits  {description}")
