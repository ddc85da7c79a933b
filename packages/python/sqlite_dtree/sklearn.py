"""Estimators for scikit-learn. They need it and pandas: pip install 'sqlite-dtree[sklearn]'."""
from __future__ import annotations

import hashlib
import json
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted

from ._estimator import Estimator, series
from ._tables import Cell, cell, cells, json_rows, query, table

__all__ = ["Classifier", "Regressor"]

# SQL has no booleans, so an empty section of the stored model says that its classes 0 and 1 were those.
_BOOLEAN_LABEL = b"y\0\0\0\0"


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """A tree, a forest or a boosted model of classes. Each option of tree_train is a keyword."""

    _task = "classification"
    classes_: NDArray[Any]

    def _learn_labels(self, y: ArrayLike) -> pd.Series:
        labels = series(y)
        if labels.isna().any():
            raise ValueError("y contains NaN; leave those rows out")
        plain = np.asarray(labels.astype(labels.cat.categories.dtype) if labels.dtype == "category" else labels)
        if labels.dtype != "category" and plain.dtype.kind in "fcO":
            check_classification_targets(pd.Series(plain).infer_objects())
        self.classes_ = np.unique(y if isinstance(y, np.ndarray) else plain)
        _check_distinct(cells(pd.Series(self.classes_)))
        return labels

    def _adopt(self, model: bytes) -> None:
        if hasattr(self, "classes_") and all(isinstance(name, (bool, np.bool_)) for name in self.classes_):
            model = _with_section(model, _BOOLEAN_LABEL)
        super()._adopt(model)
        known = self._summary["classes"] or []
        if not hasattr(self, "classes_") and model.endswith(_BOOLEAN_LABEL):
            self.classes_ = np.array(known, dtype=bool)
        elif not hasattr(self, "classes_"):
            self.classes_ = np.array(known, dtype=None if len(set(map(type, known))) == 1 and not isinstance(known[0], str) else object)
        # The model lacks a class whose rows all weigh 0, and may spell the text "01" as a number.
        places = {name: place for place, name in enumerate(cells(pd.Series(self.classes_)))}
        self._places = {name: places[name] if name in places else _place_of_number(name, places) for name in known}

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row, in the labels' own type."""
        [names] = self._score(X, "prediction")
        return self.classes_[[self._places[name] for name in names]]

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each row's probability of each of classes_."""
        check_is_fitted(self)
        if len(self._places) == 2:
            later = np.array(self._score(X, "probability")[0], dtype=np.float64)
            columns = np.array([1 - later, later])
        else:
            columns = np.array(self._score(X, "probability", list(self._places)), dtype=np.float64)
        probabilities = np.zeros((len(columns[0]), len(self.classes_)))
        probabilities[:, list(self._places.values())] = np.transpose(columns)
        return probabilities

    def contributions(self, X: ArrayLike, of_class: object = None) -> pd.DataFrame:
        """How far each column moves each row's answer from the last column, the baseline.

        The class is the later of two, or else the one predicted, unless it is given.
        """
        return self._contributions(X, cell(of_class))


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """A tree, a forest or a boosted model of a number. Each option of tree_train is a keyword."""

    _task = "regression"

    def _labels(self, labels: pd.Series) -> pd.Series:
        return pd.Series(check_array(labels, ensure_2d=False, dtype=np.float64, input_name="y"))

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        """The number of each row."""
        return np.array(self._score(X, "prediction")[0], dtype=np.float64)

    def predict_quantile(self, X: ArrayLike, q: float) -> NDArray[np.float64]:
        """The value that each row's label stays at or below with the chance q."""
        columns = self._columns(X)
        with table({}) as connection:
            connection.execute("CREATE TABLE t (row)")
            connection.executemany("INSERT INTO t VALUES (?)", zip(json_rows(columns)))
            rows = query(connection, "SELECT tree_quantile(?, row, ?) FROM t", self.model_, float(q))
        return np.array([answer for answer, in rows], dtype=np.float64)

    def forecast(self, steps: int, coverage: float = 0.8) -> pd.DataFrame:
        """The next steps of each series that is still running: its columns, the time, step, prediction, low and high."""
        check_is_fitted(self)
        with table({}) as connection:
            rows = query(connection, "SELECT * FROM tree_forecast(?, ?, ?)", self.model_, int(steps), float(coverage))
        keys = pd.DataFrame([json.loads(row[0]) for row in rows], index=range(len(rows)))
        rest = pd.DataFrame([row[1:] for row in rows], columns=[self._summary["options"]["time"], "step", "prediction", "low", "high"])
        return pd.concat([keys, rest], axis=1)

    def contributions(self, X: ArrayLike) -> pd.DataFrame:
        """How far each column moves each row's answer from the last column, the baseline."""
        return self._contributions(X, None)


def _with_section(model: bytes, section: bytes) -> bytes:
    """Adds a section at the end, and renews the checksum that follows the first eight bytes."""
    body = model[40:] + section
    return model[:8] + hashlib.sha256(body).digest() + body


def _place_of_number(number: Cell, places: dict[Cell, int]) -> int:
    spellings = pd.to_numeric(pd.Series(list(places), dtype=object), errors="coerce")
    return int(np.argmax(spellings == number))


def _check_distinct(classes: list[Cell]) -> None:
    """Refuses classes that SQL would join or drop. It reads texts as numbers if all of them are numbers or blank."""
    if any(isinstance(name, bytes) for name in classes):
        raise ValueError("the classes are bytes; decode them first")
    names = pd.Series(classes, dtype=object)
    numbers = pd.to_numeric(names, errors="coerce")
    is_blank = names.map(lambda name: isinstance(name, str) and not name.strip())
    lost = is_blank | numbers.duplicated() if (numbers.notna() | is_blank).all() else names.duplicated()
    if lost.any():
        raise ValueError(f"SQL would read the class {names[lost].iloc[0]!r} as NULL, or as the same number as another; rename it")
