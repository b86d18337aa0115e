#!/usr/bin/env python3
"""docx_book.py: times checking and mending a long Word document, and the same with ten times the text."""
import random
import shutil
import tempfile
import zipfile
from pathlib import Path

from measure import REPEATS, best, heading, milliseconds, release_build, row, run

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
ROLE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
PROSE = "each model in range fires once and the defender removes casualties from the back rank of that unit"
PICTURES = 50


def text_run(words: str) -> str:
    """With the revision ids and the formatting that Word puts on every run."""
    return ('<w:r w:rsidR="00A1B2C3" w:rsidRPr="00D4E5F6"><w:rPr><w:rFonts w:ascii="Georgia" w:hAnsi="Georgia"/>'
            f'<w:sz w:val="22"/><w:lang w:val="en-GB"/></w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>')


def claim(index: int, shift: int) -> tuple[str, str]:
    """An expression, and its figure: of the faces of a die, those from `need` up succeed."""
    sides = 11 + index % 50
    need, bonus = 1 + index // 50 % 10, index // 500
    tenths = (2000 * (sides - need + 1) + sides) // (2 * sides) + shift
    return f"P(d{sides} + {bonus} &gt;= {need + bonus})", f"{tenths // 10}.{tenths % 10}%"


def write_book(path: Path, claims: int, stale: bool) -> None:
    """Each claim is in a paragraph of 75 words in 15 runs, so that 2,000 fill 300 pages of 500 words."""
    chance = random.Random(0)
    body, comments = [], []
    for index in range(claims):
        code, figure = claim(index, -30 if stale else 0)
        if index % 20 == 0:
            body.append(f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{text_run(f"Rule {index}")}</w:p>')
        prose = "".join(text_run(" ".join(chance.choices(PROSE.split(), k=5)) + " ") for _ in range(15))
        mark = f'w:id="{index}"/>'
        body.append(f"<w:p>{prose}<w:commentRangeStart {mark}{text_run(figure)}<w:commentRangeEnd {mark}"
                    f"<w:r><w:commentReference {mark}</w:r></w:p>")
        comments.append(f'<w:comment w:id="{index}" w:author="A"><w:p>{text_run(f"odds: {code}")}</w:p></w:comment>')

    def link(role: str, target: str) -> str:
        return (f'<Relationships xmlns="{PACKAGE}/relationships">'
                f'<Relationship Id="a" Type="{ROLE}/{role}" Target="{target}"/></Relationships>')

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("[Content_Types].xml", (
            f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="png" ContentType="image/png"/>'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{TYPE}.document.main+xml"/>'
            f'<Override PartName="/word/comments.xml" ContentType="{TYPE}.comments+xml"/></Types>'))
        book.writestr("_rels/.rels", link("officeDocument", "word/document.xml"))
        book.writestr("word/_rels/document.xml.rels", link("comments", "comments.xml"))
        book.writestr("word/document.xml", f"<w:document {WORD}><w:body>{''.join(body)}</w:body></w:document>")
        book.writestr("word/comments.xml", f"<w:comments {WORD}>{''.join(comments)}</w:comments>")
        for picture in range(PICTURES):
            book.writestr(f"word/media/image{picture}.png", chance.randbytes(1_000_000), zipfile.ZIP_STORED)


def main() -> None:
    oddsmith = release_build()
    heading(f"With {PICTURES} MB of pictures", "Check, ms", "MB", "Mend every figure, ms", "MB")
    with tempfile.TemporaryDirectory() as folder:
        right, stale, copy = (Path(folder, f"{name}.docx") for name in ["right", "stale", "copy"])
        for pages, claims in [(300, 2000), (3000, 20000)]:
            write_book(right, claims, stale=False)
            write_book(stale, claims, stale=True)
            checked = best([oddsmith, "check", str(right)])
            mended = min(run([oddsmith, "check", "--fix", str(shutil.copy(stale, copy))]) for _ in range(REPEATS))
            assert checked.output == f"{claims} passed, 0 failed\n" and mended.output.endswith(f" {claims} fixed\n")
            row(f"{pages:,} pages, {claims:,} claims", milliseconds(checked.seconds), f"{checked.megabytes:.0f}",
                milliseconds(mended.seconds), f"{mended.megabytes:.0f}")


if __name__ == "__main__":
    main()
