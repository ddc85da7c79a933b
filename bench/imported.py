"""Saves a peer's default model of 300 trees, and prints the seconds that it takes to predict: imported.py DATABASE PEER FILE."""
import sqlite3
import sys
import time

import pandas as pd
from lightgbm import LGBMRegressor
from xgboost import XGBRegressor

database, peer, file = sys.argv[1:]
features = pd.read_sql_query("SELECT * FROM t", sqlite3.connect(database))
labels = features.pop("label")
model = LGBMRegressor(n_estimators=300, n_jobs=2, verbose=-1) if peer == "LightGBM" else XGBRegressor(n_estimators=300, n_jobs=2)
model.fit(features[:50_000], labels[:50_000])
(model.booster_ if peer == "LightGBM" else model).save_model(file)
started = time.perf_counter()
model.predict(features)
print(time.perf_counter() - started)
