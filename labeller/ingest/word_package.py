"""The parts of a Word file, unpacked within the limits."""

import re
import zipfile
from io import BytesIO
from typing import Any

import docx
from docx.oxml import parse_xml

from labeller.ingest import limits

_STRICT = re.compile(rb"""(=\s?["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
"""Strict Open XML differs, in all that is read here, only by the names of its namespaces and links."""


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        document = docx.Document(_unpacked(data, name))
        self.document: Any = document.element
        self.styles: Any = document.styles.element
        self._links = {key: link for key, link in document.part.rels.items() if not link.is_external}

    def part(self, kind: str) -> Any:
        """The root of the part of this kind, such as "footnotes", or None."""
        keys = (key for key, link in self._links.items() if link.reltype.endswith(f"/{kind}"))
        return self.linked(next(keys, ""))

    def linked(self, key: str) -> Any:
        return parse_xml(self._links[key].target_part.blob) if key in self._links else None


def _unpacked(data: bytes, name: str) -> BytesIO:
    """A copy with only the XML, unpacked within the limits whatever sizes the archive claims."""
    copy, size, tags = BytesIO(), 0, 0
    with zipfile.ZipFile(BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        limits.check(name, len(source.infolist()), limits.PARTS, "parts")
        for member in {member.filename: member for member in source.infolist()}.values():
            content = b""
            if member.filename.lower().endswith((".xml", ".rels")):
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile("Word packs its parts in no other way")
                size += member.file_size
                limits.check(name, size, limits.UNPACKED_BYTES, "bytes when unpacked")
                with source.open(member) as stream:
                    content = stream.read(member.file_size)
                tags += content.count(b"<")
                limits.check(name, tags, limits.TAGS, "tags")
            transitional = _STRICT.sub(rb"\1http://schemas.openxmlformats.org/\2/2006/", content)
            target.writestr(member.filename, transitional)
    return copy
