"""One peer on the benchmark table: peers.py DATABASE PEER.

Prints the seconds to load, to fit and to predict the same rows (or explain the holdout), and the accuracy on the holdout.
"""
import sqlite3
import sys
import time

import pandas as pd

database, peer = sys.argv[1:]


def read(table: str) -> tuple[pd.DataFrame, pd.Series]:
    x = pd.read_sql_query(f"SELECT * FROM {table}", sqlite3.connect(database))
    y = x.pop("label")
    x = x.astype({name: "category" for name in x if name.startswith("c")})
    if peer in ("lightgbm", "lightgbm contributions"):
        # It grows a tree for each class, so one tree gets the easier yes-or-no question.
        return x, y == "high"
    if peer.startswith("scikit-learn"):
        x = pd.get_dummies(x, dtype="float32")
    return x, y.map({"low": 0, "mid": 1, "high": 2})


if peer == "lightgbm":
    from lightgbm import LGBMClassifier
    model = LGBMClassifier(n_estimators=1, learning_rate=1, max_depth=10, num_leaves=2**10, n_jobs=2, verbose=-1)
elif peer in ("lightgbm boost", "lightgbm contributions"):
    from lightgbm import LGBMClassifier
    model = LGBMClassifier(n_estimators=100, learning_rate=0.1, num_leaves=31, n_jobs=2, verbose=-1)
elif peer == "xgboost boost":
    from xgboost import XGBClassifier
    model = XGBClassifier(n_estimators=100, learning_rate=0.1, max_leaves=31, max_depth=0, grow_policy="lossguide",
                          enable_categorical=True, n_jobs=2)
elif peer == "scikit-learn tree":
    from sklearn.tree import DecisionTreeClassifier
    model = DecisionTreeClassifier(criterion="entropy", random_state=0)
else:
    from sklearn.ensemble import RandomForestClassifier
    model = RandomForestClassifier(n_estimators=10, n_jobs=2, random_state=0)

started = time.monotonic()
features, labels = read("t")
loaded = time.monotonic()
model.fit(features, labels)
fitted = time.monotonic()
holdout, answers = read("holdout")
predicting = time.monotonic()
if peer == "lightgbm contributions":
    model.predict(holdout, pred_contrib=True)
else:
    model.predict(features)
print(loaded - started, fitted - loaded, time.monotonic() - predicting, model.score(holdout, answers))
