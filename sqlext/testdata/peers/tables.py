"""Tables for the tests beside this file, and a database to put them in."""
import os
import pathlib
import sqlite3
import unittest

import numpy as np
import pandas as pd
import sqlite_dtree

db = sqlite3.connect(":memory:")
sqlite_dtree.load(db)


def one(sql, *parameters):
    return db.execute(sql, parameters).fetchone()[0]


def column(sql, *parameters):
    return np.array([row[0] for row in db.execute(sql, parameters)])


def store(frame, name="t"):
    frame.astype({c: object for c in frame.select_dtypes("category")}).to_sql(name, db, index=False, if_exists="replace")


def made_up(rows, seed):
    """Features with NULLs, zeros and awkward names, and a score that they explain."""
    r = np.random.default_rng(seed)
    x = pd.DataFrame({
        "size": r.normal(size=rows), "数": r.integers(-3, 4, rows).astype(float), "select": r.exponential(size=rows).round(1),
        "it's": pd.Categorical(r.choice(["a", "B", "红", "x y", "7"], rows)), "code": pd.Categorical(r.integers(0, 90, rows) * 3),
    })
    score = x["size"] + x["数"] / 2 * (x["select"] > 1) + (x["it's"] == "红") + np.sin(x["code"].astype(int)) + r.normal(0, 0.3, rows)
    for name in ("size", "数", "it's"):
        x[name] = x[name].mask(r.random(rows) < 0.1)
    return x, (score + x["size"].isna()).to_numpy()


def public(*names):
    """Those sets of the suite, if it is there."""
    for name in names:
        path = pathlib.Path(os.environ["SUITE"], name + ".csv")
        if not path.exists():
            raise unittest.SkipTest(f"this test needs {name}.csv in ../shared/data/suite")
        x = pd.read_csv(path).drop(columns="fold")
        y = x.pop("label")
        yield name, x.astype({c: "category" for c in x.select_dtypes(exclude="number")}), y
