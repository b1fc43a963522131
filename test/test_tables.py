import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dab_lfd.errors import DataError
from dab_lfd.tables import read_table, write_table


def read(tmp_path, content, **options):
    file = tmp_path / "table.csv"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(file, ["image", "control_x"], **options)


@pytest.mark.parametrize(
    "text",
    [
        "image,control_x\na.png,0.5\nb.png,-1.25\n",
        "\ufeffImage;Control X\r\na.png;0,5\r\nb.png;-1,25\r\n",
        "My paths, May\n\ncontrol_x\timage\tnote\n0.5\ta.png\n\t\t\n−1.25\tb.png\tgood, mostly",
        'sep=,\rimage, control_x,\r "a.png", "0,5",\rimage,control_x,\r# more\rb.png,-125e-2,\r',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    table = read(tmp_path, text)
    assert [table.text(row, "image") for row in table.rows] == ["a.png", "b.png"]
    assert table.numbers("control_x") == [0.5, -1.25]


def test_a_table_that_needs_no_header_holds_the_columns_in_order(tmp_path):
    table = read(tmp_path, "a.png;0,5\nb.png;2\n", needs_header=False)
    assert table.numbers("control_x") == [0.5, 2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header row"),
        ("picture,x\na,1\n", r"columns image, control_x.*picture \| x"),
        ("image,control_x,Image\na,1,b\n", "two columns are called image"),
        ("image,control_x\n\na,0,5\n", "row 3: it has more cells"),
        ("image,control_x\na,1\nb,nan\n", "row 3: control_x is 'nan'"),
        ("image,control_x\na,1e999\n", "row 2: control_x is '1e999'"),
        ("image,control_x\na\n", "row 2: control_x is empty"),
        ("image;control_x\na;0,5\nb;1.234\n", "row 3.*ambiguous"),
        ("image,control_x\na,1\n".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_the_row_and_the_cause(tmp_path, content, cause):
    with pytest.raises(DataError, match=cause):
        read(tmp_path, content).numbers("control_x")


def test_written_text_never_becomes_a_formula(tmp_path):
    write_table(tmp_path / "out.csv", ["image", "x"], [["=1+1", -0.5], ["@sum", "-1,5"]], ";")
    assert (tmp_path / "out.csv").read_text().split() == ["image;x", "'=1+1;-0.5", "'@sum;-1,5"]


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(
    st.text('ab=+-@,;|"é#', min_size=1),
    st.floats(allow_nan=False, allow_infinity=False),
    st.sampled_from(",;\t"),
)
def test_what_is_written_reads_back(tmp_path_factory, text, number, separator):
    file = tmp_path_factory.getbasetemp() / "round_trip.csv"
    write_table(file, ["image", "x"], [[text, number]], separator)
    table = read_table(file, ["image", "x"])
    assert (table.text(table.rows[0], "image"), table.numbers("x")) == (text, [number])
