"""`index --teacher`: from an index to one whose notes a sentence encoder has coded."""

from pathlib import Path
from typing import Any

from bitlex import blx
from bitlex.atomic import StrPath, refuse_input
from bitlex.errors import BitlexError
from bitlex.index import TextIndex, storage
from bitlex.index.notes import Notes
from bitlex.index.text_index import notes_of
from bitlex_export.pipeline.arguments import checked
from bitlex_export.pipeline.preflight import check_output, using_threads
from bitlex_export.pipeline.sources import cache_folder
from bitlex_export.teacher.coding import coded
from bitlex_export.teacher.model import Teacher
from bitlex_train.progress import Progress, silent


@checked
def index(
    notes: TextIndex,
    output: StrPath,
    *,
    teacher: StrPath,
    cache: StrPath | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write an index with a sentence encoder's codes for its texts. Searching it needs no teacher.

    Args:
        notes: The texts, with their ids and metadata. It stays as it is.
        output: The file to write, which `TextIndex.load` reads.
        teacher: As for `distill`.
        cache: The folder for the teacher's outputs; `~/.cache/bitlex` by default.
        threads: By default one for each core.
        progress: Called with a stage's name and the share of it that is done.

    Returns:
        The `path`, its `size` in bytes, and the number of `notes`.

    Raises:
        BitlexError: The teacher cannot be fetched or run, the file cannot be written, or no text
            has a word.
    """
    if not isinstance(notes, TextIndex):
        raise BitlexError(f"expected a TextIndex, found {type(notes).__name__}")
    stack, path = notes_of(notes).store.stack, check_output(output, [])
    refuse_input(path, *stack.paths)
    contents = notes_of(notes).contents()
    if not len(contents.terms):
        raise BitlexError("expected texts with words for the teacher to read, found none")
    # A folder's path would tell whoever gets the file about the machine that made it.
    name = Path(teacher).resolve().name if Path(teacher).is_dir() else str(teacher)
    with using_threads(threads) as threads:
        model = Teacher(teacher, cache_folder(cache), threads)
        dense = coded(stack, contents, model, name, progress)
    blx.write(path, storage.sections(Notes.of(stack, contents._replace(dense=dense))))
    return {"path": str(output), "size": path.stat().st_size, "notes": len(contents.ids)}
