"""Prints a table of the estimator's times beside LightGBM's, on the same frames. Each is the best of three."""
from __future__ import annotations

import statistics
import timeit
import warnings
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from sqlite_dtree.sklearn import Classifier


def made_up(rows: int) -> tuple[pd.DataFrame, pd.Series]:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 16))).add_prefix("x")
    score = frame.x0 * frame.x1 + frame.x2.abs() + random.logistic(size=rows) / 3
    for values in 4, 25, 80, 240:
        codes = random.integers(values, size=rows)
        frame[f"kind{values}"] = pd.Categorical(codes.astype(str))
        score += random.normal(size=values)[codes] / 2
    return frame, score > score.median()


def ratio(name: str, models: list[Any], job: Callable[[Any], object], calls: int = 1) -> float:
    ours, theirs = (min(timeit.repeat(partial(job, model), number=calls, repeat=3)) / calls for model in models)
    print(f"| {name} | {ours:.2g} s | {ours / theirs:.2f}× |", flush=True)
    return ours / theirs


warnings.simplefilter("ignore")
print("| estimator | time | / LightGBM's |\n| --- | --- | --- |")
ratios = []
for size in 2000, 200_000:
    x, y = made_up(size)
    pair = [Classifier(algorithm="boost", trees=100, learning_rate=0.1), lightgbm.LGBMClassifier(verbose=-1)]
    ratios.append(ratio(f"`fit`, {size:,} rows", pair, methodcaller("fit", x, y)))
    ratios.append(ratio(f"`predict_proba`, {size:,} rows", pair, methodcaller("predict_proba", x)))
ratios.append(ratio("`predict_proba`, one row", pair, methodcaller("predict_proba", x[:1]), 50))
print(f"| geometric mean | | {statistics.geometric_mean(ratios):.2f}× |")
