import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity_assets.documents.blocks import blocks_of
from veracity_assets.documents.document import CORPUS
from veracity_assets.documents.sections import with_header
from veracity_assets.documents.statements import statements, tables_in
from veracity_assets.documents.structure import structure_of

STACKED = ["Half year | Year", "30 Jun | 31 Dec", "£'000 | £'000"]
FEES = "Fees, Half year 30 Jun: £12 thousand; Year 31 Dec: -£30 thousand."


def said(text):
    return [statement.words for statement in statements(text)]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        (["Site | Fires | Floods", "Mill | 1 | 2"], ["Mill, Fires: 1; Floods: 2."]),
        (["| Site | Fires | Floods |", "| Mill | | 2 |"], ["Mill, Floods: 2."]),
        ([" | 2023 | 2024", "Mill | 1 |", " | 3 | 4"], ["Mill, 2023: 1.", "2023: 3; 2024: 4."]),
        (
            ["2023 | 2024", "Mill | 1 | 2", "3 | 4"],
            ["Mill, 2023: 1; 2024: 2.", "2023: 3; 2024: 4."],
        ),
        ([*STACKED, "Fees | 12 | (30)"], [FEES]),
        ([*STACKED[:2], "Item | £'000 | £'000", "Fees | 12 | (30)"], [FEES]),
        ([*STACKED, "Income", "Fees | 12 | (30)"], ["Income.", f"Income, {FEES}"]),
        ([*STACKED, "Fees | 12 | (30)", "Tax | 4"], [FEES, "Tax: 4."]),
        (["Fees | 12", "Tax | 4"], ["Fees: 12.", "Tax: 4."]),
        (
            ["Site | Fires | Floods", "Mill | 1 | 2", "Town | Inns | Shops", "Ayr | 3 | 4"],
            ["Mill, Fires: 1; Floods: 2.", "Ayr, Inns: 3; Shops: 4."],
        ),
        (["site,year,fires", "Mill,2021,793"], ["Mill, year: 2021; fires: 793."]),
        (["site,fires,note", '"Mill, East","1,250",'], ["Mill, East, fires: 1,250."]),
    ],
)
def test_rows_with_no_delimiter_row_have_their_labels(lines, rows, gap):
    before, after = "Here is the count.", "It cost 1,250 pounds."
    assert said(gap.join([before, *lines, after])) == [before, *rows, after]


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ada, thanks\nMay 5, 2020\nLeeds, 12",
        "Sales were 1,250 units\nand costs 2,300 pounds\nor 4,100",
        "Home | News | Sport\n\nTerms | Privacy | Help",
        "Welcome |\nLog in |\nLog out |",
        "Editor | Ada\nDeputy | Bo\nWriter | Cy",
        "Music,\nIssue 99,\n2021,\nRock,",
        "We use P(a|b) and |x|\nfor 2|3\nor 4|5",
        "Run ls | wc to count them.\n\nThen run ps | 2\n\nOr run du | 3",
        "```\nsite,fires\nMill,1\nQuay,2\n```",
    ],
)
def test_prose_is_no_table(text):
    assert not tables_in(text)


@pytest.mark.parametrize(
    ("header", "row", "last"),
    [
        ("\n\n".join(STACKED), "\n\nFees | 12 | (30)", FEES),
        ("site,year,fires", "\nMill,2021,7", "Mill, year: 2021; fires: 7."),
    ],
)
def test_each_section_of_a_long_one_has_its_header(header, row, last):
    corpus = CORPUS.frame([{"doc_id": "d", "text": header + row * 400}]).lazy()
    sections, _, cells = map(next, structure_of(corpus))
    assert sections.height > 1 and cells.height == 800
    assert [x for y in sections.to_dicts() for x in said(with_header(y, "text"))] == [last] * 400


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*'|,"\n-a1 ', " | ", "\n\n", "a | 1\n", "a,b\n", "|-|\n"])))
def test_blocks_never_overlap(parts):
    text = "Seen.\n" + "".join(parts)
    edges = [edge for block in blocks_of(text) for edge in block.span]
    assert edges == sorted(edges) and statements(text)
