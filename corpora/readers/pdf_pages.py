"""A program that prints a PDF's text, one JSON value per page. The PDF is its standard input.

PDFium is not safe in threads, and a small file can make it use any amount of memory and time.
So it runs in a process of its own, under limits. The arguments are bytes of memory, seconds per page
and seconds in all.
"""

import json
import resource
import signal
import sys
from contextlib import suppress


def main() -> None:
    memory, seconds, all_seconds = map(int, sys.argv[1:])
    # pypdfium2 would import NumPy, which takes longer than most files do.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    import pypdfium2

    with suppress(ValueError, OSError):  # macOS does not have this limit.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.setitimer(signal.ITIMER_PROF, all_seconds)
    signal.alarm(seconds)
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer)
    except pypdfium2.PdfiumError as error:
        print(json.dumps("password" if "password" in str(error).lower() else "damaged"))
        return
    print(json.dumps({key.lower(): document.get_metadata_value(key) for key in ("Title", "Author")}))
    for number in range(len(document)):
        signal.alarm(seconds)
        page = document[number]
        text = page.get_textpage().get_text_range()
        is_picture = not text.strip() and next(page.get_objects(), None) is not None
        page.close()
        # Waiting for the reader to take the page does not count.
        signal.alarm(0)
        print(json.dumps(None if is_picture else text))


if __name__ == "__main__":
    main()
