"""100 rounds of LightGBM and of XGBoost on one of the shapes: boosters.py DATABASE.

Prints the seconds that the faster takes to fit, and to predict the same rows; and LightGBM's loss on the holdout.
"""
import sqlite3
import sys
import time

import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.metrics import log_loss, mean_squared_error
from xgboost import XGBClassifier, XGBRegressor


def read(table: str) -> tuple[pd.DataFrame, pd.Series, pd.Series | None]:
    x = pd.read_sql_query(f"SELECT * FROM {table}", sqlite3.connect(sys.argv[1]))
    x = x.astype({name: "category" for name in x if name.startswith("c")})
    return x, x.pop("label"), x.pop("w0") if "w0" in x else None


features, labels, weights = read("t")
is_number = labels.dtype.kind == "f"
lightgbm = (LGBMRegressor if is_number else LGBMClassifier)(reg_lambda=1, n_jobs=2, verbose=-1)
xgboost = (XGBRegressor if is_number else XGBClassifier)(
    learning_rate=0.1, max_leaves=31, max_depth=0, grow_policy="lossguide", enable_categorical=True, n_jobs=2)
fitting, predicting = [], []
for peer in (lightgbm, xgboost):
    started = time.perf_counter()
    peer.fit(features, labels, sample_weight=weights)
    fitted = time.perf_counter()
    peer.predict(features)
    fitting.append(fitted - started)
    predicting.append(time.perf_counter() - fitted)

features, labels, weights = read("holdout")
if is_number:
    loss = mean_squared_error(labels, lightgbm.predict(features))
else:
    loss = log_loss(labels, lightgbm.predict_proba(features), sample_weight=weights)
print(min(fitting), min(predicting), f"{loss:.4f}")
