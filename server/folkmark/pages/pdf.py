"""Reads the title and text of a PDF."""

import io
import logging
import re
import time

from pypdf import PdfReader

from folkmark import limits
from folkmark.formats.markup import one_line, without_controls
from folkmark.pages.page import CleanPage

READING_SECONDS = 5.0

_NO_TITLE = re.compile(r"untitled\b.*|microsoft \w+ - .*|.*\.(docx?|pdf|dvi|tex|indd|qxd)", re.I)

# A sloppy PDF is its author's affair, and pypdf would log a warning for each flaw.
logging.getLogger("pypdf").setLevel(logging.ERROR)


def read_pdf(content: bytes) -> CleanPage:
    """As much as can be read in the time allowed; nothing if it is damaged or has a password."""
    deadline = time.thread_time() + READING_SECONDS

    def stop_when_late(*_operation: object) -> None:
        if time.thread_time() > deadline:
            raise TimeoutError

    title = ""
    pages: list[str] = []
    try:
        reader = PdfReader(io.BytesIO(content))
        title = one_line(str((reader.metadata and reader.metadata.title) or ""))
        for page in reader.pages:
            stop_when_late()
            pages.append(page.extract_text(visitor_operand_before=stop_when_late).strip())
            if sum(map(len, pages)) > limits.PAGE_TEXT_LENGTH:
                break
    except Exception:  # pypdf lets errors of many kinds escape; what was read before is good.
        logging.getLogger(__name__).debug("A PDF was read only in part.", exc_info=True)
    return CleanPage(
        title="" if _NO_TITLE.fullmatch(title) else title[: limits.TITLE_LENGTH],
        text=without_controls("\n\n".join(filter(None, pages))[: limits.PAGE_TEXT_LENGTH]),
    )
