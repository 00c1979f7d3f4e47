import pytest

from tests.doubles.reading import FILES, document_of, text_of
from veracity_assets.documents.decoding import Unreadable
from veracity_assets.search.web.hit import plain

PROSE = "<p>" + "The mill has let its flats for forty years, to all comers. " * 5 + "</p>"
both_readers = pytest.mark.parametrize("whole", [False, True])


def page(body):
    menu = "<nav><a href='/'>Subscribe</a><img src='ad.png'></nav>"
    return f"<html><body>{menu}<article>{PROSE}{body}{PROSE.replace('mill', 'inn')}</article>"


@both_readers
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("del.html", "\n\nThe entry fee is £22.\n\n"),
        ("power.html", "held 10^6 cells. The museum had 45[^2] volunteers."),
        ("infobox.html", "Mayor | Ada Finch |\n| Languages | Welsh; English |\n| Founded | 1851 |"),
        ("mjml.html", "Top.\n\nOur fund returned 40% last year."),
    ],
)
def test_a_saved_page_says_what_it_shows(name, words, whole):
    assert words in text_of(FILES / name, whole=whole)


@both_readers
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<p>It is <i style='text-decoration: line-through'>15</i>22.</p>", "It is 22."),
        ("<style>.a{text-decoration:line-through}</style><p>It is <i class=a>1</i>2.", "is 2."),
        ("<p>Seen<i style='font-size:0'> not<i style='font-size:1em'> so</i></i>.", "Seen."),
        ("<p>Of 10<sup><a href='#n'>2</a></sup>.<ol><li id=n>Est.</ol>", "10[^2].\n\n[^2] Est."),
        ("<p>Of 10<a href='#n'><sup>2</sup></a>.<p id=n><sup>2</sup> Est.", "[^2].\n\n[^2] Est."),
        ("<p>Is <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>.", "Is (1)/(2)."),
        ("<ol start=3><li>A<ul><li>B</ul><li><p>C</ol>", "3. A\n\n    - B\n\n4. C"),
        ("<div><div>45%</div><div>of flats</div></div>", "45%\n\nof flats"),
        ("<table><tr><td><h2>Left</h2><p>A.<td>B.</table>", "## Left\n\nA.\n\nB."),
        (
            "<figure><table><caption>Visits</caption><thead><tr><th rowspan=2>Site<th colspan=2>All"
            "<tr><th>2022<th>2023<tfoot><tr><td>Sum<td>1<td>2"
            "<tbody><tr><td>Mill<td><td>2</table></figure>",
            "Visits\n\n| Site | All 2022 | All 2023 |\n| --- | --- | --- |\n"
            "| Mill |  | 2 |\n| Sum | 1 | 2 |",
        ),
        (
            "<table><tr><td><td colspan=3><b>2024</b><td><td colspan=3><b>2023</b>"
            "<tr><td>Loss<td>$<td>(12<td>)<td><td>$<td>7<td>"
            "<tr><td>Tax<td colspan=2>3<td><td><td colspan=2>4<td></table>",
            "|  | 2024 | 2023 |\n| --- | --- | --- |\n| Loss | $(12) | $7 |\n| Tax | 3 | 4 |",
        ),
    ],
)
def test_markup_is_written_as_markdown(tmp_path, body, words, whole):
    text = text_of(tmp_path / "page.html", page(body), whole)
    assert words in text and ("Subscribe" in text) == whole


@both_readers
@pytest.mark.parametrize("count", [130, 3000])
@pytest.mark.parametrize("tag", ["<div>", "<font size=2>", "<b><p>", "<table><tr><td>"])
def test_unclosed_tags_lose_nothing(tmp_path, tag, count, whole):
    body = "".join(f"{tag}Line {at}. " for at in range(count)) + "10<sup>6</sup><del>15</del>."
    text = text_of(tmp_path / "page.html", page(body), whole)
    assert text.count("Line ") == count and "10^6." in text


@pytest.mark.parametrize(
    "body",
    ["<div>" * 30_000, "".join(f"<p><font id={at}>x" for at in range(3000))],
    ids=["deep", "reopened"],
)
def test_a_page_that_would_take_minutes_to_parse_is_refused(tmp_path, body):
    with pytest.raises(Unreadable, match="which is the limit"):
        text_of(tmp_path / "page.html", body)


def test_only_the_articles_large_pictures_are_unread(tmp_path):
    body = "<img src='chart.png'><img src='t.gif' width=1><img src='our-logo.png'>"
    assert len(document_of(tmp_path / "page.html", page(body)).unread) == 1


@both_readers
def test_a_never_send_section_in_a_cell_is_found(tmp_path, whole):
    body = "<table><tr><th>A<th>B<tr><td>1<td><p>Ours.<p>Distribution record<p>quokka</table>"
    assert "quokka" not in text_of(tmp_path / "page.html", page(body), whole)


@pytest.mark.parametrize(
    ("abstract", "text"),
    [
        ("10<sup>6</sup> cells, 45<sup>2</sup> of them", "10^6 cells, 45[^2] of them"),
        ("p<0.05 if a<b and c>d, <i>in vivo</i>", "p<0.05 if a<b and c>d, in vivo"),
        ("One.<h4>Results</h4>CO<sub>2</sub> &lt;5<p>Next", "One. Results: CO2 <5 Next"),
    ],
)
def test_an_abstract_loses_only_its_tags(abstract, text):
    assert plain(abstract) == text
