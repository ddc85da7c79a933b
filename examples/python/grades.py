"""Train and predict from Python: python3 examples/python/grades.py ./dtree.so"""
import json
import sqlite3
import sys

db = sqlite3.connect(":memory:")
db.enable_load_extension(True)
db.load_extension(sys.argv[1])
db.enable_load_extension(False)

db.execute("CREATE TABLE students (hours, attendance, label)")
db.executemany("INSERT INTO students VALUES (?, ?, ?)", [
    (1, "low", "fail"), (2, "high", "fail"), (3, "low", "fail"),
    (7, "low", "pass"), (8, "high", "pass"), (9, "high", "pass"),
])
(summary,) = db.execute("SELECT tree_train('passing', 'students', 'label')").fetchone()
db.commit()  # the model is part of the transaction that the INSERT opened
print("leaves:", json.loads(summary)["leaves"])

(tree,) = db.execute("SELECT tree_text('passing')").fetchone()
print(tree)

(prediction,) = db.execute("SELECT tree_predict('passing', ?)", [json.dumps({"hours": 6})]).fetchone()
print("6 hours:", prediction)
