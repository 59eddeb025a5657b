"""The command `demo`."""

from collections.abc import Iterator

from bitlex_cli.command import Commands, Result, add
from bitlex_cli.terminal import columns, size


def register(commands: Commands) -> None:
    add(commands, "demo", "run the main job on bundled data", _show)


def _show(result: Result) -> Iterator[str]:
    table = result["table"]
    yield (
        f"The bundled table: {table['words']:,} words of {table['bits']} bits in "
        f"{size(table['size'])}, searched by the {table['kernel']} kernel"
    )
    yield from columns(((ask, ", ".join(got)) for ask, got in result["queries"].items()), "  ")
    yield ""
    if result["files"]:
        yield "A classifier, fitted to the demo texts and exported"
        yield from columns(((name, size(n)) for name, n in result["files"].items()), "  ")
        if len(result["files"]) > 1:
            yield "Its graphs take codes: they hold the network, which bitlex runs beside a table."
            yield "For an app without bitlex, bitlex export writes a graph that takes text."
    else:
        yield "The bundled starter classifier"
    yield ""
    answers = [
        [f"{top['label']} {top['probability']:.2f}" if top else "no answer" for top in backend]
        for backend in result["answers"].values()
    ]
    yield from columns(
        [("", *result["answers"]), *zip(result["texts"], *answers, strict=True)], "  "
    )
    if result["missing"]:
        skipped = ["fit"] * (not result["files"]) + result["missing"]
        yield ""
        yield f'Not run: {", ".join(skipped)}. To add them: pip install "bitlex[export]"'
