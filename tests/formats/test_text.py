import gzip
import random

import pytest

from workbench import WorkbenchError
from workbench.formats.text import read_utf8

NAMES = {
    "cp1252": "Zoë José Françoise Hélène Geneviève Anaïs Maïté Müller Weiß Jörg Muñoz Iñaki Núñez "
    "Ángel Søren Åsa Kjær Þóra João Simões Niccolò Œuvre 90° µs m² £5 5€ don\u2019t",
    "cp1250": "Łukasz Michał Małgorzata Wałęsa Wiśniewski Żaneta Dąbrowski Dvořák Jiří Růžena",
    "cp1251": "Иван Ольга Дмитрий",
    "cp932": "田中 さくら うなずき ユーザー",
}
UNICODE = ["utf-8", "utf-8-sig", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be"))]
LOG = "time,x,y,z\n" + "0.016,1.25,1.62,-0.33\n" * 12_000


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "table.csv").write_bytes(data)
        return read_utf8(tmp_path / "table.csv", 10**8).decode()

    return read


def tables_with(name):
    yield f"recording,participant,stage\nP01_S1,{name},S1\nP02_S1,Ann,S1\n"
    yield "start;end;value;annotator\n" + f"0,5;2,5;high;{name}\n" * 20
    yield f"1.0\t2.5\t{name}"
    yield f"Participant: {name}\n{LOG[:5000]}"
    yield f"{LOG}Logged by {name}\n"


@pytest.mark.parametrize("encoding", NAMES)
def test_one_name_in_an_ascii_table_is_read_in_its_code_page_and_in_utf8(read, encoding):
    for name in NAMES[encoding].split():
        for text in tables_with(name):
            for saved_as in (encoding, "utf-8"):
                assert read(text.encode(saved_as)).removeprefix(LOG) == text.removeprefix(LOG)


@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_with_or_without_a_byte_order_mark(read, encoding):
    for name in ("Ann", "Łukasz", "田中"):
        for text in tables_with(name):
            assert read(text.encode(encoding)).removeprefix(LOG) == text.removeprefix(LOG)


@pytest.mark.parametrize("text", ["", "a,b\n1,\x1b[0m\n", "a,b\n1,+AGE-\n", "a,b\n1,~{x~}\n"])
def test_ascii_is_kept_even_if_it_looks_like_an_escape_sequence(read, text):
    assert read(text.encode()) == text


def test_line_ends_repeated_byte_order_marks_and_final_zero_bytes_are_cleaned_up(read):
    assert read("\ufeffa\r\nZoë\r\ufeffb\n\0\0\0".encode()) == "a\nZoë\nb\n"


@pytest.mark.parametrize(
    "data",
    [
        bytes(range(256)),
        random.Random(0).randbytes(5000),
        gzip.compress(LOG.encode(), mtime=0),
        b"PK\x03\x04\x14\x00\x06\x00",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        LOG.encode() + b"\0\0" + LOG.encode(),
    ],
    ids=["every byte", "random", "gzip", "zip", "png", "zero bytes inside"],
)
def test_binary_data_is_refused_with_advice(read, data):
    with pytest.raises(WorkbenchError, match=r"table\.csv is not a text table\. Save it as CSV"):
        read(data)
