"""What the classifier and the regressor share."""
from __future__ import annotations

import dataclasses
import json
import re
import sqlite3
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from . import load
from ._tables import Cell, cell, query, table

if TYPE_CHECKING:
    from typing_extensions import Self

Fitted = TypeVar("Fitted", bound="Estimator")


@dataclasses.dataclass(kw_only=True, eq=False, repr=False)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """Each keyword is the option of tree_train that has its name. None leaves it out."""

    algorithm: str | None = None
    features: Sequence[str] | None = None
    exclude: Sequence[str] | None = None
    categorical: Sequence[str] | None = None
    numeric: Sequence[str] | None = None
    missing: Sequence[str | float] | None = None
    cuts: Mapping[str, Sequence[float]] | None = None
    weight: str | None = None
    derive: bool | Sequence[str] | None = None
    text: bool | Sequence[str] | None = None
    group: str | bool | None = None
    time: str | None = None
    series: bool | Sequence[str] | None = None
    positive: Cell = None
    class_weight: str | Mapping[Cell, float] | None = None
    criterion: str | None = None
    split: str | None = None
    nulls: str | None = None
    min_leaf: float | None = None
    min_gain: float | None = None
    max_depth: int | None = None
    max_leaves: int | None = None
    bins: int | None = None
    order: Sequence[str] | None = None
    prune: str | None = None
    confidence: float | None = None
    alpha: float | None = None
    smooth: float | None = None
    max_seconds: float | None = None
    merge: bool | None = None
    trees: int | None = None
    learning_rate: float | None = None
    l2: float | None = None
    subsample: float | None = None
    loss: str | None = None
    quantile: float | None = None
    power: float | None = None
    monotone: Mapping[str, int] | None = None
    max_features: int | None = None
    seed: int | None = None
    threads: int | None = None
    max_memory_mb: int | None = None
    # These are scikit-learn's names for seed and threads.
    random_state: int | np.random.RandomState | None = None
    n_jobs: int | None = None

    _task: ClassVar[str]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Trains on a frame or an array, whose columns are then called x0, x1 and so on."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        self.__dict__.pop("model_", None)  # so that a failure does not leave the old model with new names
        frame = self._frame(X, reset=True)
        labels = self._learn_labels(y)
        check_consistent_length(frame, labels, sample_weight)
        columns = dict(frame.items())
        options = self._options(frame)
        label = _unused(y.name if isinstance(y, pd.Series) and isinstance(y.name, str) and y.name else "label", columns)
        columns[label] = labels
        if sample_weight is not None:
            if self.weight is not None:
                raise ValueError("give sample_weight or the option weight, not both")
            weights = column_or_1d(check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"))
            if not weights.any():
                raise ValueError("sample_weight is zero for every row, so there is nothing to learn from")
            options["weight"] = _unused("sample_weight", columns)
            columns[options["weight"]] = pd.Series(weights)
        with table(columns) as connection:
            [(summary,)] = query(connection, "SELECT tree_train('model', 't', ?, ?)", label, json.dumps(options, default=_plain))
            [(model,)] = query(connection, "SELECT model FROM models")
        self._names = list(frame.columns)
        self._adopt(model)
        for sentence in json.loads(summary)["warnings"]:
            warnings.warn(sentence, UserWarning, stacklevel=2)
        return self

    def _learn_labels(self, y: ArrayLike) -> pd.Series:
        return self._labels(series(y))

    def _labels(self, labels: pd.Series) -> pd.Series:
        return labels

    def _options(self, frame: pd.DataFrame) -> dict[str, Any]:
        options = {key: value for key, value in self.get_params().items() if value is not None}
        for theirs, ours, convert in ("random_state", "seed", _seed), ("n_jobs", "threads", effective_n_jobs):
            if theirs in options and ours in options:
                raise ValueError(f"give {theirs} or {ours}, not both")
            if theirs in options:
                options[ours] = convert(options.pop(theirs))
        if isinstance(self.class_weight, Mapping):
            options["class_weight"] = {str(cell(name)): weight for name, weight in self.class_weight.items()}
        # A column that an option gives another role is left to it.
        taken = {self.weight, self.group, self.time, *(self.cuts or ())}
        for names in (self.exclude, self.numeric, self.categorical, self.text, self.series):
            taken.update(names if np.ndim(names) else ())  # type: ignore[arg-type]
        categories = [name for name in frame.select_dtypes("category") if name not in taken and (self.features is None or name in self.features)]
        if categories:
            options["categorical"] = [*options.get("categorical", ()), *categories]
        return {**options, "task": self._task}

    def _frame(self, X: ArrayLike, reset: bool) -> pd.DataFrame:
        """The rows under the model's names. A frame's columns are found by name, and an array's by place."""
        if hasattr(X, "to_pandas"):
            # Integers with gaps would become floats, in which long ones are equal.
            gapped = [column for column in getattr(X, "iter_columns", list)() if column.dtype.is_integer() and column.null_count()]
            X = X.to_pandas().assign(**{column.name: pd.Series(column.to_list(), dtype=object) for column in gapped})
        if not isinstance(X, pd.DataFrame):
            rows = np.array(X, dtype=object) if isinstance(X, (list, tuple)) else X  # which keeps numbers beside texts as numbers
            X = pd.DataFrame(check_array(rows, dtype=None, ensure_all_finite=False, estimator=self))
        frame: pd.DataFrame = X
        has_names = all(isinstance(name, str) for name in frame.columns)
        if not (reset or has_names or hasattr(self, "n_features_in_")):  # a loaded model of an array may lack some of its columns
            frame = frame.set_axis([f"x{i}" for i in range(frame.shape[1])], axis=1)
        elif reset or not (has_names and hasattr(self, "feature_names_in_")):
            validate_data(self, frame, reset=reset, skip_check_array=True)
            frame = frame.set_axis((frame.columns if has_names else [f"x{i}" for i in range(frame.shape[1])]) if reset else self._names, axis=1)
        if frame.columns.has_duplicates:
            raise ValueError(f"two columns are called {frame.columns[frame.columns.duplicated()][0]!r}; rename one")
        return frame

    def _adopt(self, model: bytes) -> None:
        with table({}) as connection:
            [(summary,)] = query(connection, "SELECT tree_info(?)", model)
            self._importance = dict(query(connection, "SELECT feature, importance FROM tree_importance(?)", model))
        self.model_, self._summary = model, json.loads(summary)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the total gain."""
        check_is_fitted(self)
        return np.array([self._importance.get(name, 0.0) for name in self._names])

    def _columns(self, X: ArrayLike) -> dict[str, pd.Series]:
        """Those that the model may read. There is always one, so that the rows are counted."""
        check_is_fitted(self)
        frame, options = self._frame(X, reset=False), self._summary["options"]
        wanted = {name.lower() for name in [*self._summary["features"], *(options.get(key, "") for key in ("weight", "group", "time"))]}
        return {name: column for name, column in frame.items() if name.lower() in wanted} or {"": pd.Series(np.zeros(len(frame)))}

    def _score(self, X: ArrayLike, result: str, classes: Sequence[Cell] = (None,)) -> list[list[Any]]:
        """One column of tree_score, for each class."""
        with table(self._columns(X)) as connection:
            sql = f"SELECT {result} FROM tree_score(?, 't', NULL, ?)"
            return [[answer for answer, in query(connection, sql, self.model_, each)] for each in classes]

    def _contributions(self, X: ArrayLike, of_class: Cell) -> pd.DataFrame:
        columns = self._columns(X)
        with table(columns) as connection:
            rows = query(connection, "SELECT key, feature, contribution, baseline FROM tree_contributions(?, 't', NULL, ?)", self.model_, of_class)
        past = [f"past({self._summary['label']})"] if "series" in self._summary else []
        places = {name: place for place, name in enumerate([*self._names, *past])}
        values = np.zeros((len(next(iter(columns.values()))), len(places) + 1))
        for key, feature, contribution, baseline in rows:
            values[key - 1, places[feature]], values[key - 1, -1] = contribution, baseline
        return pd.DataFrame(values, X.index if isinstance(X, pd.DataFrame) else None, [*places, _unused("baseline", places)])

    def report(self, X: ArrayLike, y: ArrayLike, *, title: str | None = None, folds: int | None = None) -> str:
        """The page of tree_report, as HTML, which judges the model by these rows."""
        columns, labels = self._columns(X), self._labels(series(y))
        check_consistent_length(next(iter(columns.values())), labels)
        with table({**columns, self._summary["label"]: labels}) as connection:
            [(page,)] = query(connection, "SELECT tree_report(?, 'SELECT * FROM t', ?)", self.model_, json.dumps({"title": title, "folds": folds}))
        return str(page)

    def to_text(self, **options: object) -> str:
        """The tree or the scorecard as text. The keywords are the options of tree_text."""
        return str(self._export("tree_text(?, ?)", json.dumps(options, default=_plain)))

    def to_sql(self, **options: object) -> str:
        """The model as SQL. The keywords are the options of tree_sql; write from_ and class_ for those two."""
        return str(self._export("tree_sql(?, ?)", json.dumps({key.rstrip("_"): value for key, value in options.items()}, default=_plain)))

    def to_onnx(self) -> bytes:
        """The content of an ONNX file."""
        return bytes(self._export("tree_onnx(?)"))

    def _export(self, call: str, *arguments: Cell) -> Any:
        check_is_fitted(self)
        with table({}) as connection:
            return query(connection, f"SELECT {call}", self.model_, *arguments)[0][0]

    def save(self, connection: sqlite3.Connection, name: str) -> None:
        """Stores the model, as tree_save does. The connection then has the SQL functions."""
        check_is_fitted(self)
        try:
            connection.execute("SELECT tree_version()").fetchall()
        except sqlite3.OperationalError:
            load(connection)
        connection.execute("SELECT tree_save(?, ?)", (name, self.model_)).fetchall()

    @classmethod
    def load(cls, connection: sqlite3.Connection, name: str) -> Self:
        """A stored model, whether Python or SQL trained it."""
        cursor = connection.cursor()
        cursor.row_factory = None
        # Where the user has a table called models, ours is tree_models.
        ours = [each for each in ("tree_models", "models") if cursor.execute("SELECT 1 FROM pragma_table_info(?, 'main') WHERE name = 'label_column'", (each,)).fetchall()]
        found = cursor.execute(f"SELECT model FROM main.{ours[0]} WHERE name = ?", (name,)).fetchall() if ours else []
        if not found:
            raise ValueError(f"this database has no model {name!r}; store one with save or tree_train")
        estimator = cls()
        estimator._adopt(found[0][0])
        summary = estimator._summary
        if summary["task"] != cls._task:
            raise ValueError(f"the model {name!r} is a {summary['task']}, which {cls.__name__} cannot load; use the other estimator")
        estimator.set_params(**{key: value for key, value in summary["options"].items() if key in estimator.get_params()})
        if estimator.weight == "sample_weight":  # which was an argument of fit, and no column
            estimator.weight = None
        estimator._names = summary["features"]
        estimator.feature_names_in_ = np.array(estimator._names, dtype=object)
        if not (estimator.exclude or estimator.features) or not all(re.fullmatch(r"x\d+", name) for name in estimator._names):
            estimator.n_features_in_ = len(estimator._names)
        return estimator

    def _repr_svg_(self) -> str | None:
        if not hasattr(self, "model_") or self._summary["trees"] > 1 and "start" not in self._summary:
            return None
        return str(self._export("tree_svg(?)"))

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        """A notebook draws a single tree. It would prefer HTML, so that is the picture too."""
        picture = self._repr_svg_()
        if picture is None:
            return dict(super()._repr_mimebundle_(**options))
        return {"text/plain": repr(self), "image/svg+xml": picture, "text/html": picture}


def series(labels: ArrayLike) -> pd.Series:
    if hasattr(labels, "to_pandas"):
        labels = labels.to_pandas()
    if isinstance(labels, pd.DataFrame) and labels.shape[1] == 1:
        return labels.iloc[:, 0]
    return pd.Series(labels if isinstance(labels, (pd.Series, pd.api.extensions.ExtensionArray)) else column_or_1d(labels, warn=True))


def _seed(state: int | np.random.RandomState) -> int:
    return int(state if isinstance(state, (int, np.integer)) else check_random_state(state).randint(2**31 - 1))


def _unused(name: str, taken: Mapping[str, object]) -> str:
    while name.lower() in map(str.lower, taken):
        name += "_"
    return name


def _plain(option: object) -> object:
    """JSON's form of numpy's numbers and arrays, and of sets."""
    if isinstance(option, (np.generic, np.ndarray, pd.Index, pd.Series)):
        return option.tolist()
    if isinstance(option, (set, frozenset)):
        return sorted(option)
    raise TypeError(f"an option cannot be a {type(option).__name__}; give a number, a string, a list or a dict")
