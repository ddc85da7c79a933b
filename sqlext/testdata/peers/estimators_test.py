"""The estimators for scikit-learn."""
import os
import pickle
import signal
import sqlite3
import subprocess
import sys
import threading
import unittest
import warnings

import numpy as np
import pandas as pd
import polars as pl
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from sqlite_dtree.sklearn import Classifier, Regressor
from tables import column, db, made_up, one, store

X, SCORE = made_up(600, 0)

EXCEPTIONS = {
    "check_sample_weight_equivalence_on_dense_data": "the default tree counts its rows to decide how hard to prune",
}


class Estimators(unittest.TestCase):
    def test_polars_gives_the_model_of_pandas(self):
        columns = {"size": [None if i % 9 == 0 else i % 17 / 2 for i in range(200)], "kind": ["abc"[i % 3] for i in range(200)]}
        labels = ["yes" if i % 17 > 8 or i % 3 == 0 else "no" for i in range(200)]
        theirs, ours = Classifier().fit(pd.DataFrame(columns), labels), Classifier().fit(pl.DataFrame(columns), pl.Series(labels))
        self.assertEqual(ours.model_, theirs.model_)
        np.testing.assert_array_equal(ours.predict(pl.DataFrame(columns)), theirs.predict(pd.DataFrame(columns)))

    def test_a_gap_in_polars_keeps_long_integers_apart(self):
        model = Classifier(categorical=["x"]).fit(pl.DataFrame({"x": [2**60, 2**60 + 1] * 50}), ["a", "b"] * 50)
        self.assertEqual(list(model.predict(pl.DataFrame({"x": [2**60, 2**60 + 1, None]}))[:2]), ["a", "b"])

    def test_the_names_of_scikit_learn(self):
        def forest(**options):
            return Regressor(algorithm="forest", trees=3, **options).fit(X, SCORE).model_
        self.assertEqual(forest(random_state=7, n_jobs=-1), forest(seed=7))
        self.assertNotEqual(forest(random_state=np.random.RandomState(1)), forest(seed=7))

    def test_text_sql_and_onnx(self):
        model = Regressor(max_depth=1).fit(pd.DataFrame({"x": [1.0, 2, 3, 4] * 20}), [0.5, 0.5, 9.5, 9.5] * 20)
        self.assertIn("x ≤ 2.5", model.to_text())
        self.assertGreater(sqlite3.connect(":memory:").execute(f"WITH t (x) AS (VALUES (3)) {model.to_sql(from_='t')}").fetchone()[1], 9)
        self.assertEqual(model.to_onnx(), one("SELECT tree_onnx(?)", model.model_))

    def test_series_go_on_with_their_week(self):
        days = pd.date_range("2024-01-01", periods=140)
        rows = pd.DataFrame([(day, shop) for day in days for shop in ("a", "b")], columns=["day", "shop"])
        truth = lambda day, shop: np.where(shop == "a", 100, 300) * np.where(pd.to_datetime(day).dt.weekday == 5, 2, 1)
        labels = truth(rows.day, rows.shop) + np.random.default_rng(0).normal(size=len(rows))
        model = Regressor(time="day", series=["shop"]).fit(rows, labels)
        ahead = model.forecast(7)
        self.assertEqual(list(ahead.columns), ["shop", "day", "step", "prediction", "low", "high"])
        np.testing.assert_allclose(ahead.prediction, truth(ahead.day, ahead.shop), rtol=0.02)
        coming = pd.DataFrame({"day": pd.to_datetime(ahead.day), "shop": ahead.shop})
        np.testing.assert_allclose(model.predict_quantile(coming, 0.9), ahead.high)
        np.testing.assert_allclose(model.contributions(coming).sum(axis=1), ahead.prediction)

    def setUp(self):
        warnings.simplefilter("ignore")

    def test_conventions(self):
        for estimator in (Classifier(), Regressor(), Classifier(algorithm="boost", trees=30)):
            results = check_estimator(estimator, expected_failed_checks=EXCEPTIONS, on_fail=None)
            self.assertEqual([(r["check_name"], str(r["exception"])[:300]) for r in results if r["status"] == "failed"], [])

    def test_each_option_is_a_keyword(self):
        self.assertEqual(set(Regressor().get_params()) | {"task", "related"}, {*os.environ["OPTIONS"].split(), "random_state", "n_jobs"})

    def test_it_trains_the_model_that_sql_does(self):
        model = Regressor(algorithm="boost", trees=5).fit(X, pd.Series(SCORE, name="y"))
        store(X.assign(y=SCORE))
        one("""SELECT tree_train('m', 't', 'y', '{"algorithm": "boost", "trees": 5, "categorical": ["it''s", "code"]}')""")
        self.assertEqual(model.model_, one("SELECT model FROM models WHERE name = 'm'"))
        np.testing.assert_array_equal(Regressor.load(db, "m").predict(X.iloc[:, ::-1]), column("SELECT prediction FROM tree_score('m', 't')"))
        np.testing.assert_allclose(model.contributions(X).sum(axis=1), model.predict(X))
        self.assertEqual(X.columns[model.feature_importances_.argmax()], one("SELECT feature FROM tree_importance('m')"))
        self.assertIn("<svg", model.report(X, SCORE))

    def test_labels_keep_their_type(self):
        high = SCORE > 0.5
        for labels in (high, high * 7, high * 1.0, np.where(high, "01", "2"), pd.Series(np.where(high, "b", "a"), dtype="category"), pd.array(high * 1, "Int64")):
            model = pickle.loads(pickle.dumps(Classifier().fit(X, labels)))
            got = model.predict(X)
            self.assertIs(type(got[0]), type(np.asarray(labels)[0]))
            self.assertGreater((got == np.asarray(labels)).mean(), 0.75)
            np.testing.assert_array_equal(model.classes_[model.predict_proba(X).argmax(axis=1)], got)

    def test_frames_keep_their_meaning(self):
        days = pd.Series(pd.date_range("2024-01-01", periods=400, tz="Asia/Tokyo"))
        frame = pd.DataFrame({"at": days.mask(days.index % 50 == 0), "n": pd.array([1, None] * 200, "Int64"), "c": pd.Categorical([1, 2, 3, 4] * 100)})
        db = sqlite3.connect(":memory:")
        for name, labels, rule in [("at", days.dt.weekday == 5, "weekday(at) = Sat"), ("n", frame.n.isna(), "NULL"), ("c", frame.c.isin([1, 3]), "c in {1, 3}")]:
            model = Classifier(features=[name], derive=True).fit(frame, labels)
            model.save(db, "m")
            self.assertIn(rule, db.execute("SELECT tree_text('m')").fetchone()[0])
            self.assertIn("<svg", model._repr_mimebundle_()["image/svg+xml"])
        self.assertEqual(Classifier.load(db, "m").predict(frame[:2]).tolist(), [1, 0])
        self.assertRaisesRegex(ValueError, "classification", Regressor.load, db, "m")

    def test_a_search_in_a_pipeline(self):
        search = GridSearchCV(make_pipeline(StandardScaler(), Regressor()), {"regressor__max_depth": np.array([0, 3])}, cv=2)
        self.assertEqual(search.fit(X.iloc[:, :3], SCORE).best_params_, {"regressor__max_depth": 3})

    def test_weights_and_warnings(self):
        self.assertEqual(Regressor().fit([[0], [0]], [0, 4], sample_weight=[1, 3]).predict([[0]]), [3])
        with self.assertWarnsRegex(UserWarning, "leak"):
            Classifier().fit(X.assign(leak=SCORE > 0), SCORE > 0)

    def test_ctrl_c_stops_training(self):
        x = np.random.default_rng(0).normal(size=(5000, 30))
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        # Unless it is stopped, this search outlasts the test's time limit.
        self.assertRaises(KeyboardInterrupt, Classifier(algorithm="optimal", max_depth=6, max_seconds=3600).fit, x[:, 1:], x[:, 0] > 0)

    def test_a_failed_fit_leaves_no_model(self):
        model = Classifier().fit(X, SCORE > 0)
        self.assertRaises(ValueError, model.set_params(max_depth=-1).fit, X, np.where(SCORE > 0, "cat", "dog"))
        self.assertRaises(NotFittedError, model.predict, X)

    def test_a_time_is_spelt_alike_in_any_batch(self):
        frame = pd.DataFrame({"at": pd.to_datetime(["2024-01-01 00:00", "2024-01-01 12:00"] * 30)})
        self.assertEqual(Regressor(categorical=["at"], algorithm="id3").fit(frame, [1, 5] * 30).predict(frame[:1]), [1])

    def test_a_loaded_model_takes_the_same_array(self):
        x = X.iloc[:, :3].to_numpy()
        model = Regressor(exclude=["x1"]).fit(x, SCORE, sample_weight=np.ones(len(x)))
        model.save(db, "array")
        np.testing.assert_array_equal(Regressor.load(db, "array").predict(x), model.predict(x))
        clone(Regressor.load(db, "array")).fit(x, SCORE)

    def test_a_boolean_label_comes_back_from_a_database_with_a_table_called_models(self):
        other = sqlite3.connect(":memory:")
        other.execute("CREATE TABLE models (name, model)")
        for y in SCORE > 0, pd.Series(SCORE > 0, dtype="boolean"), pd.Series(SCORE > 0, dtype=object).infer_objects():
            model = Classifier().fit(X, y)
            model.save(other, "flag")
            loaded = Classifier.load(other, "flag").predict(X)
            self.assertEqual((loaded.dtype, model.predict(X).dtype), (bool, bool))
            np.testing.assert_array_equal(loaded, model.predict(X))

    def test_the_parts_of_a_time_with_a_zone_are_local(self):
        at = pd.Series(pd.date_range("2024-01-01", periods=2000, freq="7h", tz="America/St_Johns"))
        model = Classifier().fit(pd.DataFrame({"at": at.mask(at.index == 5)}), at.dt.weekday > 4)
        self.assertIn("{Sat, Sun}", one("SELECT tree_text(?)", model.model_))

    def test_it_predicts_in_a_forked_pool_and_after_the_main_thread_without_typing_extensions(self):
        program = """
import multiprocessing, sys, threading
import pandas, sklearn.utils.validation, sklearn.utils.multiclass
sys.modules["typing_extensions"] = None
from sqlite_dtree.sklearn import Classifier
model = Classifier(algorithm="forest").fit([[i] for i in range(100)], [i > 49 for i in range(100)])
with multiprocessing.get_context("fork").Pool(2) as pool:
    print([answer.tolist() for answer in pool.map(model.predict, [[[1]], [[99]], [[2]]])])
threading.Thread(target=lambda: (threading.main_thread().join(), print(model.predict([[80]]).tolist()))).start()
"""
        said = subprocess.run([sys.executable, "-W", "ignore", "-c", program], capture_output=True, text=True, timeout=60, check=False)
        self.assertEqual(said.stdout, "[[False], [True], [False]]\n[True]\n", said.stderr)

    def test_classes_that_sql_would_lose_are_refused(self):
        for classes in (["", "1"], ["1", "01"], [b"a", b"b"]):
            self.assertRaises(ValueError, Classifier().fit, [[0], [1]], np.array(classes))


unittest.main()
