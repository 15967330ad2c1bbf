from tests.ingest.files import paragraph, paths, read, run, word


def level(depth, form, pattern, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>{more}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def lists(*levels):
    return (
        f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )


def numbered(depth, number=1):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'


def lines(tmp_path, *body, **parts):
    return read(tmp_path, "a.docx", word("".join(body), **parts)).frozen.text.split("\n\n")


def test_numbers_from_styles_with_restarts(tmp_path):
    styles = (
        '<w:style w:styleId="Top"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="Heir"><w:basedOn w:val="Top"/></w:style>'
        '<w:style w:styleId="Sub"><w:basedOn w:val="Top"/></w:style>'
    )
    numbering = lists(level(0, "decimal", "§ %1"), level(1, "decimal", "%1.%2", '<w:pStyle w:val="Sub"/>'))
    top, heir, sub = (f'<w:pStyle w:val="{name}"/>' for name in ("Top", "Heir", "Sub"))
    body = [
        *(("Miete", top), ("Sie ist fällig.", sub), ("Sie ist fest.", sub), ("", top + "<w:sectPr/>")),
        *(("Dauer", heir), ("Ein Jahr gilt.", sub), ("Anlage 1", top + numbered(0, 0))),
        *(("Boote", numbered(0, 2)), ("Stege", numbered(0, 2))),
    ]
    content = word("".join(paragraph(*row) for row in body), numbering=numbering, styles=styles)
    frozen = read(tmp_path, "a.docx", content).frozen
    assert paths(frozen) == ["§1", "1.1", "1.2", "§2", "2.1", "anlage-1", "anlage-1/§1", "anlage-1/§2"]
    assert [clause.level for clause in frozen.clauses] == [1, 2, 2, 1, 2, 0, 2, 2]


def test_number_formats(tmp_path):
    numbering = lists(
        level(0, "upperRoman", "Article %1"),
        level(1, "decimalZero", "Section %1.%2", "<w:isLgl/>"),
        level(2, "lowerLetter", "(%3)", '<w:lvlRestart w:val="0"/>'),
        level(3, "bullet", "o"),
    )
    body = (paragraph("x", numbered(depth)) for depth in (0, 1, 2, 3, 0, 1, 2))
    labels = [line.removesuffix(" x") for line in lines(tmp_path, *body, numbering=numbering)]
    assert labels == ["Article I", "Section 1.01", "(a)", "•", "Article II", "Section 2.01", "(b)"]


def test_tracked_changes_are_accepted(tmp_path):
    gone = "<w:del><w:r><w:delText>900</w:delText></w:r></w:del>"
    moved = f"<w:moveFrom>{run(' net')}</w:moveFrom><w:moveTo>{run(' gross')}</w:moveTo>"
    assert lines(
        tmp_path,
        paragraph(gone, numbered(0) + "<w:rPr><w:del/></w:rPr>"),
        paragraph(f"{run('Rent is ')}{gone}<w:ins>{run('950')}</w:ins>{moved}", numbered(0)),
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Old row')}</w:tc></w:tr></w:tbl>",
        numbering=lists(level(0, "decimal", "%1.")),
    ) == ["1. Rent is 950 gross"]


def test_content_controls_fields_and_hidden_text(tmp_path):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{s}"/></w:r>' for s in ("begin", "separate", "end")
    )
    field = f"{begin}<w:r><w:instrText>REF rent</w:instrText></w:r>{separate}{run(' under 2.1')}{end}"
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>drafting note</w:t></w:r>"
    inner = paragraph(f"<w:sdt><w:sdtContent>{run('Mira Holt')}</w:sdtContent></w:sdt>{field}{hidden}")
    assert lines(tmp_path, f"<w:sdt><w:sdtContent>{inner}</w:sdtContent></w:sdt>") == ["Mira Holt under 2.1"]


def test_a_text_box_is_read_once_and_a_footnote_last(tmp_path):
    box = f"<w:txbxContent>{paragraph('In the box.')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawing = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"
    note = '<w:r><w:footnoteReference w:id="7"/></w:r>'
    assert lines(
        tmp_path,
        paragraph(run("Rent") + note + drawing + run(" is due.")),
        paragraph("Signed."),
        footnotes=f'<w:footnote w:id="7">{paragraph("Before tax.")}</w:footnote>',
    ) == ["Rent[1] is due.", "In the box.", "Signed.", "[1] Before tax."]


def test_merged_and_nested_cells_are_read_once(tmp_path):
    def row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{cell}</w:tc>" for cell in cells) + "</w:tr>"

    wide = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + paragraph("Terms")
    below = "<w:tcPr><w:vMerge/></w:tcPr><w:p/>"
    inner = f"<w:tbl>{row(paragraph('Deposit'), paragraph('1,900'))}</w:tbl>"
    table = f"<w:tbl>{row(wide)}{row(paragraph('Rent'), paragraph('950'))}{row(below, inner)}</w:tbl>"
    assert lines(tmp_path, table) == ["Terms\t", "Rent\t950", "\tDeposit|1,900"]


def test_unnumbered_headings_open_clauses(tmp_path):
    heading = '<w:pStyle w:val="Heading1"/>'
    body = [paragraph("Rent", heading), paragraph("Due."), paragraph("Keys", heading), paragraph("Two.")]
    clauses = read(tmp_path, "a.docx", word("".join(body))).frozen.clauses
    assert [(clause.path, clause.heading) for clause in clauses] == [("seq-1", "Rent"), ("seq-2", "Keys")]
