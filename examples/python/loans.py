"""Trains on a DataFrame, and scores in SQL. Run it from the folder that has examples/."""
import sqlite3

import pandas as pd
from sqlite_dtree.sklearn import Classifier

loans = pd.read_csv("examples/loans.csv")
model = Classifier().fit(loans.drop(columns="defaulted"), loans["defaulted"])

db = sqlite3.connect(":memory:")
model.save(db, "risk")
first = loans.iloc[0].to_json()
print("the first loan defaults:", db.execute("SELECT tree_predict('risk', ?)", [first]).fetchone()[0])
