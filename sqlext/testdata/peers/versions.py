"""Has whichever versions of XGBoost and LightGBM are installed save models, beside their answers: versions.py FOLDER."""
import importlib.util
import json
import os
import sys
import warnings

import numpy as np
import pandas as pd

warnings.simplefilter("ignore")
random, cases = np.random.RandomState(0), []
TOWNS = ["Köln", "München", "Paris", "Ulm"]
X = pd.DataFrame({"floor area": random.normal(size=400).round(1), "shop": random.randint(0, 4, 400), "town": pd.Categorical(random.choice(TOWNS, 400), TOWNS)})
Y = (X["floor area"] + (X["town"] == "München") - (X["shop"] == 2) + 2 * (X["floor area"] == 0) + random.normal(size=400)).values
NUMBERS, CLASSES = X[["floor area", "shop"]], 1 * (Y > 0)


def add(name, model, want, suffix=".json", needs=None, edit=None, **options):
    """`needs` is a word of the refusal that the file gets without the options."""
    path = os.path.join(sys.argv[1], name + suffix)
    model.save_model(path)
    if edit:
        with open(path, encoding="utf-8") as file:
            text = edit(file.read())
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)
    cases.append({"name": name, "path": path, "want": [float(x) for x in want], "needs": needs or "", "options": json.dumps(options)})


def save_xgboost():
    import scipy.sparse
    import xgboost as xgb
    version = tuple(int(part) for part in xgb.__version__.split(".")[:2])
    frame, numbers = xgb.DMatrix(X, Y, enable_categorical=True), xgb.DMatrix(NUMBERS, Y)
    if version >= (1, 6):  # before which only a GPU splits categories
        model = xgb.train({"tree_method": "hist"}, frame, 8)
        needs = "keeps no names" if version < (3, 1) else "garbles" if version < (3, 4) else None
        add("categories", model, model.predict(frame), needs=needs, categories={"town": TOWNS})
        add("binary", model, model.predict(frame), ".ubj", needs, categories={"town": TOWNS})
    model = xgb.XGBRFRegressor(n_estimators=20).fit(NUMBERS, Y)
    add("forest", model, model.predict(NUMBERS))
    model = xgb.XGBRegressor(n_estimators=8, missing=0).fit(NUMBERS, Y)
    add("zeros", model, model.predict(NUMBERS), **({} if version < (1, 6) else {"missing": [0]}))
    sparse = scipy.sparse.csr_matrix(NUMBERS.values)
    model = xgb.XGBRegressor(n_estimators=8).fit(sparse, Y)
    add("sparse", model, model.predict(sparse), missing=[0], features=list(NUMBERS))
    stopping = [{"early_stopping_rounds": 3}, {}][::1 if version >= (1, 6) else -1]
    model = xgb.XGBRegressor(num_parallel_tree=2, **stopping[0])
    model.fit(NUMBERS[:200], Y[:200], eval_set=[(NUMBERS[200:], Y[200:])], verbose=False, **stopping[1])
    add("its booster", model.get_booster(), model.get_booster().predict(numbers))
    add("its best round", model.get_booster(), model.predict(NUMBERS), rounds=model.best_iteration + 1)
    add("stopped", model, model.predict(NUMBERS))
    ranked = xgb.DMatrix(NUMBERS, CLASSES)
    ranked.set_group([400])
    model = xgb.train({"objective": "rank:pairwise"}, ranked, 5)
    add("ranking", model, model.predict(numbers))
    for label in 0, 1:
        model = xgb.train({"objective": "binary:logistic", "verbosity": 0}, xgb.DMatrix(NUMBERS, [label] * 400), 2)
        add(f"all {label}", model, model.predict(numbers))


def save_lightgbm():
    import lightgbm as lgb
    quiet, x = {"verbose": -1, "min_data_per_group": 5}, X[["floor area", "town"]]
    model = lgb.train(quiet, lgb.Dataset(x, Y), 8)
    add("spaces", model, model.predict(x), ".txt")
    add("no last line", model, model.predict(x), ".txt", "pandas_categorical", lambda text: text[:text.index("pandas_categorical")], categories={"town": TOWNS})
    add("a tree lost", model, [], ".txt", "tree_sizes", lambda text: text[:text.index("Tree=7")] + text[text.index("end of trees"):])
    if lgb.__version__ < "3":
        add("no end", model, model.predict(x), ".txt", edit=lambda text: text.replace("end of trees\n", ""))
    else:
        model = lgb.train(quiet, lgb.Dataset(X, Y, categorical_feature=["shop"]), 8)
        add("another column", model, model.predict(X), ".txt", "whether", categories={"town": TOWNS})
    model = lgb.train(dict(quiet, objective="lambdarank"), lgb.Dataset(x, CLASSES, group=[400]), 5)
    add("ranks", model, model.predict(x), ".txt")

    def squared(scores, _):
        return scores - Y, np.ones(400)
    model = lgb.train(quiet, lgb.Dataset(x, Y), 5, fobj=squared) if lgb.__version__ < "4" else lgb.train(dict(quiet, objective=squared), lgb.Dataset(x, Y), 5)
    add("custom", model, model.predict(x), ".txt")


for library, save in ("xgboost", save_xgboost), ("lightgbm", save_lightgbm):
    if importlib.util.find_spec(library):
        save()
with open(os.path.join(sys.argv[1], "cases"), "w", encoding="utf-8") as out:
    json.dump({"rows": X.to_json(orient="values"), "cases": cases}, out)
