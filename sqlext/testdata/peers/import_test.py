"""tree_import beside LightGBM's and XGBoost's own predictions and contributions."""
import json
import sqlite3
import tempfile
import unittest

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from tables import column, db, made_up, one, public, store

X, SCORE = made_up(1500, 0)
LABELS = {"number": SCORE, "count": np.floor(np.exp(SCORE / 2)), "amount": np.exp(SCORE / 2), "two": 1 * (SCORE > 0), "three": np.digitize(SCORE, [0, 1])}


def fit_lightgbm(x, y, **parameters):
    booster = lightgbm.train({"verbose": -1, "min_data_per_group": 5, **parameters}, lightgbm.Dataset(x, y), 12)
    return booster.model_to_string(), booster.predict, lambda rows: booster.predict(rows, pred_contrib=True)


def fit_xgboost(x, y, types=None, **parameters):
    def matrix(rows):
        return xgboost.DMatrix(rows, enable_categorical=True, feature_types=types)
    booster = xgboost.train({"verbosity": 0, **parameters}, xgboost.DMatrix(x, y, enable_categorical=True, feature_types=types), 12)
    return bytes(booster.save_raw("json")), lambda rows: booster.predict(matrix(rows)), lambda rows: booster.predict(matrix(rows), pred_contribs=True)


def at_thresholds(model, x):
    """The rows, with numbers replaced by each threshold and its neighbours of four and eight bytes."""
    x, r = x.copy(), np.random.default_rng(0)
    for name in x.select_dtypes("number"):
        at = column("SELECT DISTINCT threshold FROM tree_nodes(?) WHERE feature = ? AND abs(threshold) < 1e30", model, name)
        near = [at, np.nextafter(at, np.inf), np.nextafter(at, -np.inf), at.astype(np.float32), [0, np.nan, 1e-35, -1e-35]] if len(at) else [[np.nan]]
        x[name] = np.where(r.random(len(x)) < 0.7, r.choice(np.concatenate(near), len(x)), x[name])
    return x


class Import(unittest.TestCase):
    def check(self, fitted, x, tolerance, explains=True, edges=True, **options):
        text, predict, explain = fitted
        model = one("SELECT tree_import(?, ?)", text, json.dumps(options))
        summary = json.loads(one("SELECT tree_info(?)", model))
        named = pd.DataFrame(x).set_axis(summary["features"], axis=1)
        rows = pd.concat([named[:200], at_thresholds(model, named[200:900])] if edges else [named], ignore_index=True)
        store(rows)
        theirs = rows.set_axis(x.columns, axis=1) if isinstance(x, pd.DataFrame) else rows.to_numpy()
        classes = summary["classes"] or [None]
        classes = classes[1:] if len(classes) == 2 else classes
        ours = [column("SELECT ifnull(probability, prediction) FROM tree_score(?, 't', NULL, ?)", model, c) for c in classes]
        want = predict(theirs).reshape(len(rows), -1)
        np.testing.assert_allclose(np.transpose(ours), want, rtol=tolerance, atol=tolerance * np.abs(want).max() / 10)
        sql = one("SELECT tree_sql(?, json_object('output', ?, 'class', ?))", model, "probability" if summary["classes"] else None, classes[0])
        np.testing.assert_allclose(column(f"SELECT {sql} FROM t"), ours[0], rtol=1e-9, atol=1e-12)
        if explains:
            want = explain(theirs[:40]).reshape(40, len(classes), -1)[:, -1]
            got = np.zeros_like(want)
            for key, name, part, baseline in db.execute(
                    "SELECT key, feature, contribution, baseline FROM tree_contributions(?, 'SELECT * FROM t LIMIT 40', NULL, ?)", (model, classes[-1])):
                got[key - 1, summary["features"].index(name)], got[key - 1, -1] = part, baseline
            np.testing.assert_allclose(got, want, atol=10 * tolerance * np.abs(want).max())
        return model

    def test_lightgbm(self):
        for label, parameters in [
            ("number", {}), ("number", {"objective": "quantile", "alpha": 0.8}), ("number", {"zero_as_missing": True}), ("number", {"use_missing": False}),
            ("number", {"num_leaves": 100, "min_data_in_leaf": 2, "boosting": "dart"}), ("count", {"objective": "poisson"}), ("count", {"objective": "tweedie"}),
            ("amount", {"objective": "gamma"}), ("two", {"objective": "binary"}), ("three", {"objective": "multiclass", "num_class": 3}),
            ("two", {"objective": "binary", "sigmoid": 2}), ("number", {"boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.5}),
            ("number", {"min_data_in_leaf": 5000}),
        ]:
            with self.subTest(parameters):
                is_scaled = "sigmoid" in parameters or parameters.get("boosting") == "rf"
                self.check(fit_lightgbm(X, LABELS[label], **parameters), X, 1e-9, explains=not is_scaled and "min_data_in_leaf" not in parameters, edges="zero_as_missing" not in parameters)

    def test_xgboost(self):
        for label, parameters in [
            ("number", {}), ("number", {"objective": "reg:quantileerror", "quantile_alpha": 0.8}), ("number", {"num_parallel_tree": 2, "subsample": 0.7}),
            ("number", {"booster": "dart", "rate_drop": 0.5}), ("number", {"max_depth": 10, "gamma": 0.5}), ("count", {"objective": "count:poisson"}),
            ("count", {"objective": "reg:tweedie"}), ("amount", {"objective": "reg:gamma"}), ("two", {"objective": "binary:logistic"}),
            ("three", {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2}),
        ]:
            with self.subTest(parameters):
                self.check(fit_xgboost(X, LABELS[label], **parameters), X, 1e-5)

    def test_codes_without_names_and_new_ones(self):
        x = X.assign(**{c: X[c].cat.codes.replace(-1, np.nan) for c in ("it's", "code")}).to_numpy()
        later = x.copy()
        later[::3, 3:] += 500
        self.check(fit_xgboost(x, SCORE, types=["q", "q", "q", "c", "c"]), later, 1e-5, edges=False)
        self.check(fit_lightgbm(x, SCORE, categorical_column=[3, 4]), later, 1e-9, edges=False)

    def test_names_are_given(self):
        x = pd.DataFrame({"my size": pd.Categorical(np.array(["S", "M", "L"])[LABELS["three"]], ["S", "M", "L"], ordered=True), "code": X["code"]})
        fitted = fit_lightgbm(x, LABELS["two"], objective="binary")
        self.assertRaisesRegex(sqlite3.OperationalError, "which is which", one, "SELECT tree_import(?)", fitted[0])
        self.assertRaisesRegex(sqlite3.OperationalError, "all 2", one, "SELECT tree_import(?, ?)", fitted[0], '{"categories": {"my_size": [1, 2, 3]}}')
        model = self.check(fitted, x, 1e-9, label="sold", classes=["yes", "no"], features=list(x), categories={c: x[c].cat.categories.tolist() for c in x})
        self.assertEqual(one("""SELECT tree_predict(?, '{"my size": "L", "code": "new"}')""", model), "no")

    def test_a_list_is_not_given_to_a_column_that_cannot_own_it(self):
        x = pd.DataFrame({"size": X["it's"], "shop": X["code"].astype(int)})
        text = lightgbm.train({"verbose": -1}, lightgbm.Dataset(x, SCORE, categorical_feature=["shop"]), 3).model_to_string()
        self.assertRaisesRegex(sqlite3.OperationalError, "which is which", one, "SELECT tree_import(?)", text)

    def test_an_estimator_that_stopped_early_and_its_importance(self):
        model = xgboost.XGBClassifier(enable_categorical=True, early_stopping_rounds=5, n_jobs=1)
        model.fit(X[:900], LABELS["two"][:900], eval_set=[(X[900:], LABELS["two"][900:])], verbose=False)
        with tempfile.NamedTemporaryFile(suffix=".json") as file:
            model.save_model(file.name)
            ours = self.check((file.read(), lambda rows: model.predict_proba(rows)[:, 1], None), X, 1e-5, explains=False)
        gains = model.get_booster()[:model.best_iteration + 1].get_score(importance_type="total_gain")
        for name, share in db.execute("SELECT * FROM tree_importance(?)", [ours]):
            self.assertAlmostEqual(share, gains[name] / sum(gains.values()), 5)

    def test_public_sets(self):
        for name, x, y in public("credit_g", "penguins", "abalone"):
            codes, classes = (y, 0) if name == "abalone" else (pd.factorize(y)[0], y.nunique())
            with self.subTest(name):
                self.check(fit_lightgbm(x, codes, **({"objective": "multiclass", "num_class": classes} if classes > 2 else {})), x, 1e-9)
                self.check(fit_xgboost(x, codes, **({"objective": "binary:logistic"} if classes == 2 else {})), x, 1e-5)

    def test_what_cannot_be_scored_is_refused_by_name(self):
        numbers = X[["size", "select"]]
        for text, name in [
            (fit_lightgbm(numbers, SCORE, linear_tree=True)[0], "linear leaves"),
            (fit_lightgbm(numbers, LABELS["three"], objective="multiclassova", num_class=3)[0], "multiclassova"),
            (fit_xgboost(numbers, np.c_[SCORE, SCORE])[0], "several outputs"), (fit_xgboost(numbers, SCORE, booster="gblinear")[0], "gblinear"),
        ]:
            self.assertRaisesRegex(sqlite3.OperationalError, name, one, "SELECT tree_import(?)", text)


unittest.main()
