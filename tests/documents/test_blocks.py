import pytest

from veracity_assets.documents.blocks import blocks_of, without_struck
from veracity_assets.documents.document import CORPUS
from veracity_assets.documents.statements import statements
from veracity_assets.documents.structure import structure_of

HANDBOOK = """# Leave

## Who can take it

You can take leave if you:

- work full time[^1]
  - or did last year
- have asked

```sh
# no heading
```

[^1]: That is 40 hours a week.

Table 1. Days by grade
| Grade | Days |
|:--|--:|
| Senior | 30 |
"""


def tables(text):
    corpus = CORPUS.frame([{"doc_id": "d", "text": text}]).lazy()
    return [next(batches, None) for batches in structure_of(corpus)]


def test_blocks_have_their_headings_lead_ins_and_notes():
    blocks = blocks_of(HANDBOOK)
    assert [(x.kind, x.lead_in and x.lead_in.of(HANDBOOK)) for x in blocks[2:]] == [
        ("paragraph", None),
        ("item", "You can take leave if you:"),
        ("item", "- work full time[^1]"),
        ("item", "You can take leave if you:"),
        ("code", None),
        ("note", None),
        ("paragraph", None),
        ("table", "Table 1. Days by grade"),
    ]
    assert blocks[-1].headings == ("Leave", "Who can take it")
    assert [note.of(HANDBOOK) for note in blocks[3].notes] == ["[^1]: That is 40 hours a week."]


@pytest.mark.parametrize(
    ("above", "header", "row", "scale", "number", "statement"),
    [
        ("", "2024 £'000", "Fees | (1,250)", "£'000", -1_250_000, "Fees, 2024: -£1,250 thousand."),
        (
            "(in millions)",
            "2024",
            "Sales | $3.5",
            "millions",
            3_500_000,
            "Sales, 2024: $3.5 million.",
        ),
        (
            "(in millions)",
            "2024",
            "Profit per share | 3.5",
            None,
            3.5,
            "Profit per share, 2024: 3.5.",
        ),
        ("", "£m", "Margin (%) | 12", "%", 12, "Margin (%), £m: 12%."),
        ("", "£'000", "Dividend | (0.82)p", None, -0.82, "Dividend, £'000: -0.82p."),
        ("# Returns (%)", "1 year", "Fund - USD | 4.1", "%", 4.1, "Fund - USD, 1 year: 4.1%."),
        ("", "Height (m)", "Mill | 12", "m", 12, "Mill, Height: 12m."),
        ("", "Umsatz", "Werk | 1.250,5", None, 1250.5, "Werk, Umsatz: 1,250.5."),
        ("", "€m", "Werk | 1 250,5", "€m", 1_250_500_000, "Werk: €1,250.5 million."),
        ("", "Sign", "Pipe | a \\| b", None, None, "Pipe, Sign: a | b."),
    ],
)
def test_a_cell_is_stated_with_its_labels_and_scale(above, header, row, scale, number, statement):
    text = f"{above}\n\n| | {header} |\n|---|---|\n| {row} |"
    [cell] = tables(text)[2].to_dicts()
    assert (cell["scale"], cell["number"], cell["statement"]) == (scale, number, statement)
    assert text[cell["start_char"] : cell["end_char"]] == row.partition(" | ")[2]


def test_a_long_table_is_cut_between_rows_and_each_section_has_its_header():
    rows = "".join(f"| Site {at} | {at} |\n" for at in range(400))
    sections = tables(f"Fires by site\n\n| Site | Fires |\n| --- | --- |\n{rows}")[0]
    last = sections.row(-1, named=True)
    assert sections.height > 1 and all(text.endswith(" |") for text in sections["text"])
    said = statements(f"{last['table_header']}\n{last['text']}")
    assert said[-1].words == "Fires by site: Site 399, Fires: 399."


def test_a_heading_with_nothing_under_it_is_a_section():
    sections = tables("# Fund\n\n## Rated Gold\n\n## Risks\n\nIt may fall.")[0]
    assert sections["text"].to_list() == ["## Rated Gold", "It may fall."]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("It is ~~15~~22.", "It is       22."),
        ("It is <del>15</del>22.", "It is              22."),
        ("About ~5 or ~~ 6, and `~~code~~`.", None),
        ("~~~\na ~~b~~\n~~~", None),
    ],
)
def test_struck_text_is_blanked_but_not_in_code(text, kept):
    assert without_struck(text) == (kept or text)
