"""Names the encoding of a user's text file, in the same way on a desktop and in the app."""

# chardet's own confidence when nothing matches. On short files, its wrong guesses for Windows-1252
# scored up to 0.05, and its right ones for other code pages from 0.13.
_NO_EVIDENCE = 0.1


def guess_encoding(data: bytes) -> str:
    """Returns the encoding of a file that starts with these bytes."""
    # chardet takes UTF-8 with one stray byte for a code page, which garbles the whole file.
    text = "" if data.isascii() else data.decode("utf-8", "replace")
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 2 * text.count("\ufffd") <= non_ascii and 0 not in data:  # UTF-16 holds NULs
        return "utf-8"
    import chardet

    era = chardet.EncodingEra.MODERN_WEB  # or short Windows-1252 passes for a Mac or DOS code page
    found = chardet.detect(data, encoding_era=era, prefer_superset=True, max_bytes=len(data))
    return (found["encoding"] or "utf-8") if found["confidence"] > _NO_EVIDENCE else "Windows-1252"
