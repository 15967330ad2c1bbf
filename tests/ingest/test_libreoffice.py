import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from labeller.core.errors import LabellerError
from labeller.ingest import libreoffice, limits, read_document
from tests.ingest.files import paragraph, read, word

RTF = (
    rb"{\rtf1\ansi\pard Rent is {\strike $2,400}$2,150{\super 1}{\v  note}.\par"
    rb"\trowd\cellx2000\cellx4000\cellx6000\intbl Item\cell Landlord\cell Tenant\cell\row"
    rb"\trowd\cellx2000\cellx4000\cellx6000\intbl Roof\cell\cell X\cell\row}"
)


@pytest.mark.skipif(not libreoffice.find_libreoffice(), reason="LibreOffice is not installed")
def test_older_formats_are_read_at_the_same_time(tmp_path):
    source = tmp_path / "-a $b.rtf"
    source.write_bytes(RTF)
    command = [libreoffice.find_libreoffice(), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"]
    for kind in ("doc", "odt"):
        subprocess.run([*command, "--convert-to", kind, "--outdir", tmp_path, source], check=True)
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(read_document, [source.with_suffix(kind) for kind in (".rtf", ".doc", ".odt")]))
    for document in found:
        assert document.frozen.text == "Rent is $2,150[1].\n\nItem\tLandlord\tTenant\n\nRoof\t\tX"
        assert [passage.text for passage in document.frozen.layout.struck] == ["$2,400"]


@pytest.mark.skipif(not libreoffice.find_libreoffice(), reason="LibreOffice is not installed")
def test_rtf_keeps_its_deletions_out_and_its_last_number(tmp_path):
    content = (
        rb"{\rtf1\ansi{\*\revtbl{Unknown;}{A;}}{\*\listtable{\list\listtemplateid1"
        rb"{\listlevel\levelnfc0\levelstartat1{\leveltext\'02\'00.;}{\levelnumbers\'01;}}"
        rb"{\listlevel\levelnfc0\levelstartat1{\leveltext\'03\'00.\'01;}{\levelnumbers\'01\'03;}}\listid1}}"
        rb"{\*\listoverridetable{\listoverride\listid1\listoverridecount0\ls1}}"
        rb"\pard\plain{\deleted\revauthdel1 \tab}{\deleted\revauthdel1 Old Ltd}\par"
        rb"\pard\plain{\revised\revauth1 New Ltd} C:\\deleted\par"
        rb"\pard\plain\ilvl0\ls1{Rent}\par\pard\plain\ilvl1\ls1{Due}\par }"
    )
    assert read(tmp_path, "a.rtf", content).frozen.text == "New Ltd C:\\deleted\n\n1. Rent\n\n1.1 Due"


def test_without_libreoffice_one_line_says_that_it_is_needed(tmp_path, monkeypatch):
    monkeypatch.setattr(libreoffice, "find_libreoffice", lambda: None)
    with pytest.raises(LabellerError, match=r"^a\.rtf: needs LibreOffice to be read; install it.*$"):
        read(tmp_path, "a.rtf", RTF)
    assert read(tmp_path, "a.doc", word(paragraph("A .docx inside"))).frozen.text == "A .docx inside"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("script", "seconds", "cause"), [("sleep 600", 0, "seconds"), ("true", 600, "open it")]
)
def test_a_conversion_that_hangs_or_writes_nothing_is_refused(tmp_path, monkeypatch, script, seconds, cause):
    program = tmp_path / "soffice"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o700)
    monkeypatch.setattr(libreoffice, "find_libreoffice", lambda: str(program))
    monkeypatch.setattr(limits, "LIBREOFFICE_SECONDS", seconds)
    with pytest.raises(LabellerError, match=rf"^a\.rtf: LibreOffice .*{cause}"):
        read(tmp_path, "a.rtf", RTF)
