"""One peer on the benchmark table: peers.py DATABASE PEER.

Prints the seconds to load, the seconds to fit, and the accuracy on the holdout.
"""
import sqlite3
import sys
import time

import pandas as pd

database, peer = sys.argv[1:]


def read(table):
    x = pd.read_sql_query(f"SELECT * FROM {table}", sqlite3.connect(database))
    y = x.pop("label")
    x = x.astype({name: "category" for name in x if name.startswith("c")})
    if peer == "lightgbm":
        # It grows a tree for each class, so one tree gets the easier yes-or-no question.
        return x, y == "high"
    return pd.get_dummies(x, dtype="float32"), y.map({"low": 0, "mid": 1, "high": 2})


if peer == "lightgbm":
    from lightgbm import LGBMClassifier
    model = LGBMClassifier(n_estimators=1, learning_rate=1, max_depth=10, num_leaves=2**10, n_jobs=2, verbose=-1)
elif peer == "scikit-learn tree":
    from sklearn.tree import DecisionTreeClassifier
    model = DecisionTreeClassifier(criterion="entropy", random_state=0)
else:
    from sklearn.ensemble import RandomForestClassifier
    model = RandomForestClassifier(n_estimators=10, n_jobs=2, random_state=0)

started = time.monotonic()
training = read("t")
loaded = time.monotonic()
model.fit(*training)
fitted = time.monotonic()
print(loaded - started, fitted - loaded, model.score(*read("holdout")))
