"""Compressed files, JSON, NumPy and Parquet, and the formats that are only named."""

import gzip
import io
import json
import lzma
import pickle
import zipfile
from datetime import time
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import limits, read_table, table_from_arrays

FRAME = pd.DataFrame({"x": [1.5, 2, 4], "größe": [2, None, 7.25]})
CSV = FRAME.to_csv(index=False).encode()
LINES = FRAME.to_json(orient="records", lines=True)


def written(write, **options):
    write(stream := io.BytesIO(), **options)
    return stream.getvalue()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return stream.getvalue()


def npy(array):
    return written(np.save, arr=array)


FILES = {
    "gzip": gzip.compress(CSV),
    "joined gzip": gzip.compress(CSV[:9]) + gzip.compress(CSV[9:]),
    "zip": zipped({"table": CSV}),
    "zip with extras": zipped(
        {"d/": "", "d/t.csv": CSV, "__MACOSX/d/._t.csv": "?", "README.txt": "?", "t.names": "?"}
    ),
    "zipped workbook": zipped({"t.xlsx": written(FRAME.to_excel, index=False)}),
    "zipped gzip": zipped({"t.jsonl.gz": gzip.compress(LINES.encode())}),
    "parquet": written(FRAME.set_axis([7, 3, 4]).to_parquet),
    "npy": npy(np.array(list(FRAME.itertuples(index=False)), [(n, ">f4") for n in FRAME])),
    "json lines": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "pasted json": LINES,
    "fenced json": f"```json\n{FRAME.to_json(orient='records', indent=2)}\n```\n",
    "commented json": f"// exported today\r\n# by hand\r\n{LINES}// end".encode(),
    "utf-16 json": FRAME.to_json(orient="records", indent=2).encode("utf-16"),
    "json lists": json.dumps(FRAME.to_dict("list")).encode(),
    **{
        f"json {orient}": FRAME.to_json(orient=orient).encode()
        for orient in ("records", "columns", "index", "split")
    },
    "json table": FRAME.to_json(orient="table", index=False).encode(),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_table(kind):
    table = read_table(FILES[kind], name="mine").table
    assert (table.name, table.names) == ("mine", tuple(FRAME))
    assert_array_equal([column.values for column in table.columns], FRAME.to_numpy().T)


@pytest.mark.parametrize("kind", ["gzip", "zip", "parquet", "npy", "json records"])
def test_a_file_cut_short_is_refused(kind):
    with pytest.raises(InputError, match=r"damaged|broken"):
        read_table(FILES[kind][:-9])


def test_a_preview_reads_the_first_rows():
    frame = pd.DataFrame({"x": np.arange(1000.0), "y": np.arange(1000.0) ** 2})
    text = gzip.compress(frame.to_csv(index=False).encode())
    for source in (text, written(frame.to_parquet), frame.to_json(), npy(frame.to_numpy())):
        assert read_table(source).table.rows == 1000
        assert read_table(source, preview=True).table.rows == limits.PREVIEW_ROWS


def test_parquet_keeps_the_types_that_a_frame_has():
    frame = pd.DataFrame(
        {
            "code": pd.Categorical([3, None, 1]),
            "group": pd.Categorical(["2", None, "NA"]),
            "region": ["NA", None, "EU"],
            "n": pd.array([1, None, 3], dtype="Int64"),
            "flag": pd.array([True, None, False], dtype="boolean"),
            "day": pd.to_datetime(["1970-01-02 01:00+01:00", None, "1970-01-03 13:00+01:00"]),
            "at": [time(6), None, time(12)],
            "price": [Decimal("1.25"), None, Decimal("2.50")],
        }
    )
    for table in (read_table(written(frame.to_parquet)).table, table_from_arrays(frame)):
        kinds = " ".join(column.kind for column in table.columns)
        assert kinds == "text text text number boolean date number number"
        assert [c.levels for c in table.columns[:3]] == [("1", "3"), ("2", "NA"), ("EU", "NA")]
        assert_array_equal(
            np.transpose([column.values for column in table.columns]),
            [[1, 0, 1, 1, 1, 1, 0.25, 1.25], [np.nan] * 8, [0, 1, 0, 3, 0, 2.5, 0.5, 2.5]],
        )


def test_nested_fields_become_columns_and_lists_are_named():
    records = [{"size": {"w": 1, "h": 2}, "tags": [1]}, {"size": {"w": 3, "h": 4}, "tags": []}]
    for source in (json.dumps(records), written(pd.DataFrame(records).to_parquet)):
        table = read_table(source).table
        assert table.column("size.h").values.tolist() == [2, 4]
        assert "“tags”" in table.notices[0]


def test_records_may_lack_fields_or_order_them_freely():
    table = read_table('[{"a": 1, "b": 2}, {"b": 3}, {"c": true, "a": 4}]').table
    expected = [[1, np.nan, 4], [2, 3, np.nan], [np.nan, np.nan, 1]]
    assert_array_equal([column.values for column in table.columns], expected)


REFUSED = {
    "MATLAB": written(savemat, mdict={"x": [1.0]}),
    "Stata file": written(FRAME[["x"]].to_stata, version=114),
    "Stata": gzip.compress(written(FRAME[["x"]].to_stata, version=118)),
    "SPSS": b"$FL2@(#) SPSS DATA FILE\0",
    "ARFF": b"% Cars\r\n\r\n@RELATION cars\r\n@attribute x real\r\n@data\r\n1\r\n",
    "pickle": pickle.dumps(FRAME),
    "Python objects": npy(np.array([{}, 1], dtype=object)),
    "3 dimensions": npy(np.zeros((2, 2, 2))),
    "200,000,000 cells": npy(np.zeros((1, 2))).replace(b"(1, 2), }        ", b"(900000000, 2), }"),
    "unpack it first": lzma.compress(CSV),
    "a.csv and b.csv": zipped({"a.csv": CSV, "b.csv": CSV}),
    "times over": gzip.compress(gzip.compress(gzip.compress(CSV))),
    "line 2": b'{"x": 1}\n{"x": oops}\n',
    "not one table": b'{"x": [1, 2], "y": [1]}',
    "list of records": b'{"a": ' * 100_000,
    "empty": written(FRAME[:0].to_parquet),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(InputError, match=cause):
        read_table(REFUSED[cause])


@pytest.mark.parametrize("kind", ["gzip", "zip", "parquet", "json records"])
def test_the_unpacked_size_is_limited(kind, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 20)
    monkeypatch.setattr(limits, "JSON_BYTES", 20)
    with pytest.raises(InputError, match="over the limit"):
        read_table(FILES[kind])


def test_a_second_table_follows_the_fitted_one_in_every_format():
    fitted = read_table("a;date;g\n1.200,5;45292;u\n950,0;45293;7\n80,5;45300;v\n").table
    new = pd.DataFrame({"a": ["1.500"], "date": pd.to_datetime(["2024-01-31"]), "g": [7]})
    json_text = new.to_json(orient="records", date_format="iso")
    for source in (written(new.to_parquet), json_text, gzip.compress(json_text.encode())):
        a, day, g = read_table(source, like=fitted).table.columns
        assert (a.values[0], day.values[0], day.kind, g.levels) == (1500, 19753, "date", ("7",))
