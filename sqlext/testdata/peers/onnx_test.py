"""tree_onnx in ONNX Runtime, beside tree_score."""
import json
import sqlite3
import unittest

import numpy as np
import onnx
import onnxruntime
import pandas as pd
from tables import column, made_up, one, public, store


def with_dates(rows, seed):
    x, score = made_up(rows, seed)
    r = np.random.default_rng(seed)
    at = pd.Series(pd.to_datetime(r.integers(-3e9, 5e9, rows), unit="s"))
    shop, postcode = r.integers(0, 60 + 9 * seed, rows), r.integers(0, 80 + 9 * seed, rows)
    score = score + (at.dt.weekday > 4) + at.dt.hour // 8 + at.dt.month % 2 + (at.dt.day > 28) + (at.dt.dayofyear > 300) + at.dt.year % 2 + shop % 3 + postcode % 2
    x = x.assign(at=at.astype(str).mask(r.random(rows) < 0.05), shop=[f"s{n}" for n in shop], _1=pd.Series(10 * postcode).mask(r.random(rows) < 0.05))
    x.loc[::11, "select"] = -999
    return x.assign(y=score, two=1 * (score > 5), three=np.array(["low", "mid", "高"])[np.digitize(score, [4, 6])], count=np.floor(np.exp(score / 4)))


def inputs(session, frame, dates):
    def one_input(name, kind):
        if kind == "tensor(string)":
            return np.array(["" if pd.isna(v) else str(v) for v in frame[name].astype(object)], dtype=object)
        if name in dates:
            return ((pd.to_datetime(frame[name]) - pd.Timestamp(0)) / pd.Timedelta(milliseconds=1)).to_numpy()
        return frame[name].to_numpy(float)
    return {i.name: one_input(i.name, i.type) for i in session.get_inputs()}


class ONNX(unittest.TestCase):
    def check(self, label, options, new, dates=()):
        summary = json.loads(one("SELECT tree_train('m', 't', ?, ?)", label, json.dumps(options)))
        exported = one("SELECT tree_onnx('m')")
        onnx.checker.check_model(onnx.load_from_string(exported), full_check=True)
        session = onnxruntime.InferenceSession(exported)
        store(new, "new")
        got = dict(zip([o.name for o in session.get_outputs()], session.run(None, inputs(session, new, dates))))
        want = column("SELECT prediction FROM tree_score('m', 'new')")
        if summary["classes"]:
            self.assertEqual(got["prediction"].tolist(), want.tolist())
            shares = [column("SELECT probability FROM tree_score('m', 'new', NULL, ?)", c) for c in summary["classes"]]
            np.testing.assert_allclose(got["probabilities"], np.transpose(shares), atol=1e-12)
        else:
            np.testing.assert_allclose(got["prediction"], want, rtol=1e-11, atol=1e-12)
        return summary

    def test_every_kind_of_model(self):
        store(with_dates(3000, 0))
        new = with_dates(1500, 1)
        new["it's"] = new["it's"].cat.rename_categories({"a": "new"})
        new.loc[::9, "select"], new.loc[::13, "_1"], new.loc[::17, "size"] = np.nan, 10.5, np.inf
        derived = set()
        for label, options in [
            ("three", {}), ("y", {"derive": True}), ("two", {"algorithm": "id3"}), ("three", {"algorithm": "id3", "cuts": {"size": [-1, 0, 0.01, 1]}}),
            ("three", {"algorithm": "c45", "nulls": "share"}), ("two", {"max_depth": 0}), ("two", {"algorithm": "optimal", "max_depth": 2}),
            ("three", {"algorithm": "forest", "trees": 70, "max_depth": 7, "class_weight": {"mid": 2}}), ("y", {"algorithm": "forest", "trees": 5}),
            ("y", {"algorithm": "boost", "trees": 150}), ("two", {"algorithm": "boost", "trees": 20}), ("three", {"algorithm": "boost", "trees": 20}),
            ("count", {"algorithm": "boost", "trees": 20, "loss": "poisson"}),
            ("y", {"algorithm": "scorecard"}), ("two", {"algorithm": "scorecard"}), ("count", {"algorithm": "scorecard", "loss": "poisson"}),
        ]:
            with self.subTest(label=label, **options):
                others = [name for name in ("y", "two", "three", "count") if name != label]
                derived.update(self.check(label, {**options, "exclude": others, "missing": [-999]}, new, ["at"])["derived"])
        self.assertLessEqual({"time(at)", "weekday(at)", "day(at)", "day_of_year(at)", "month(at)", "year(at)", "mean(shop)"}, derived)

    def test_microseconds_are_refused(self):
        days = pd.Series(pd.date_range("2020-01-01", periods=200))
        store(pd.DataFrame({"at": days.astype(str), "y": days.index > 99}))
        session = onnxruntime.InferenceSession(one("SELECT tree_onnx(tree_train('m', 't', 'y') ->> 'name')"))
        self.assertRaisesRegex(Exception, "too small a unit", session.run, None, {"at": days.to_numpy("datetime64[us]").astype(float)})

    def test_each_day_of_the_calendar(self):
        days = pd.Series(pd.date_range("1895-01-01", "2105-12-31", freq="3D"))
        frame = pd.DataFrame({"at": days.astype(str), "y": days.dt.dayofyear * 7 % 11 + days.dt.day % 3 + days.dt.year % 4 + 0.5})
        store(frame)
        self.check("y", {"algorithm": "boost", "trees": 40, "bins": 400}, frame, ["at"])

    def test_dates_and_codes_that_are_numbers(self):
        def table(rows, seed):
            r = np.random.default_rng(seed)
            at = pd.Series(pd.to_datetime(r.integers(4e8, 4e9, rows), unit="s"))
            seconds = (at - pd.Timestamp(0)) // pd.Timedelta(seconds=1)
            store_, rare = r.integers(1, 30 + seed, rows), r.zipf(1.3, rows) % 500
            y = (at.dt.weekday > 4) + at.dt.month % 2 + at.dt.year / 40 + store_ * 7 % 5 + rare % 2
            spellings = {"created_at": seconds, "timestamp": 1000 * seconds, "date": at.dt.strftime("%Y%m%d").astype(int), "excel_date": seconds / 86400 / 2 + 25569}
            return pd.DataFrame({**spellings, "store": pd.Series(store_).mask(r.random(rows) < 0.05), "rare": [f"r{n}" for n in rare], "y": y})

        store(table(3000, 0))
        for name in ("created_at", "timestamp", "date", "excel_date"):
            for options in ({}, {"algorithm": "boost", "trees": 20}):
                with self.subTest(name, **options):
                    self.assertIn(f"month({name})", self.check("y", {**options, "features": [name, "store", "rare"]}, table(1000, 5))["derived"])
                    self.assertEqual(one("SELECT tree_json('m') ->> '$.columns[1].kind'"), "categorical")
                    self.assertIn(("store", "tensor(double)"), [(i.name, i.type) for i in onnxruntime.InferenceSession(one("SELECT tree_onnx('m')")).get_inputs()])

    def test_values_at_thresholds(self):
        store(made_up(500, 0)[0].assign(y=lambda x: x["select"] + x["size"].fillna(0)))
        one("""SELECT tree_train('m', 't', 'y', '{"algorithm": "id3", "features": ["size"]}')""")
        at = column("SELECT threshold FROM tree_nodes('m') WHERE threshold NOT NULL")
        self.check("y", {"algorithm": "id3", "features": ["size"]}, pd.DataFrame({"size": np.r_[at, np.nextafter(at, 9), np.nextafter(at, -9)]}))

    def test_public_sets(self):
        for name, x, y in public("credit_g", "soybean", "concrete"):
            store(x.assign(label=y)[::2])
            for options in ({}, {"algorithm": "boost", "trees": 20}):
                with self.subTest(name, **options):
                    self.check("label", options, x)

    def test_refusals(self):
        for cells, options, reason in [(["a fridge", "an oven"], {"text": ["x"]}, "words"), (["", "a"], {}, "empty string"), ([b"a", b"b"], {}, "BLOB")]:
            suffixes = [f" {i}" if options else cells[0][:0] for i in range(200)]
            store(pd.DataFrame({"x": [cells[i % 2] + suffix for i, suffix in enumerate(suffixes)], "y": [0, 1] * 100}))
            one("SELECT tree_train('m', 't', 'y', ?)", json.dumps(options))
            self.assertRaisesRegex(sqlite3.OperationalError, reason, one, "SELECT tree_onnx('m')")


unittest.main()
