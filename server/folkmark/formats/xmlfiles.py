"""Streams the elements of XML files, among them Pinboard's and Delicious's posts."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.parsers import expat

from folkmark import limits
from folkmark.errors import InvalidInputError
from folkmark.formats.entry import Entry, Skipped
from folkmark.formats.records import read_record
from folkmark.formats.source import (
    RECORD_LENGTH,
    DamagedFileError,
    RecordTooLongError,
    Source,
    TooDeepError,
)


class Element(NamedTuple):
    line: int
    attributes: dict[str, str]


def read_posts(source: Source) -> Iterator[Entry | Skipped]:
    for line, attributes in _elements(source.chunks(), "post"):
        yield read_record(attributes, f"line {line}")


def _elements(chunks: Iterable[str], wanted: str) -> Iterator[Element]:
    parser = expat.ParserCreate()
    found: list[Element] = []
    depth = unparsed = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.FOLDER_DEPTH:
            raise TooDeepError
        if name == wanted:
            found.append(Element(parser.CurrentLineNumber, attributes))

    def end(_name: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_entity(*_declaration: object) -> None:
        raise InvalidInputError("file", "The XML declares entities, which no export does.")

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.EntityDeclHandler = refuse_entity
    try:
        for number, chunk in enumerate(chunks):
            parser.Parse(chunk if number else chunk.lstrip())
            unparsed = 0 if found else unparsed + len(chunk)
            if unparsed > RECORD_LENGTH:
                raise RecordTooLongError
            yield from found
            found.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        yield from found
        raise DamagedFileError(f"The XML is damaged: {error}.") from None
    yield from found
