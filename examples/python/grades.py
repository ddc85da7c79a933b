"""Train and predict from Python, once the wheel is installed."""
import json
import sqlite3

import sqlite_dtree

db = sqlite3.connect(":memory:")
sqlite_dtree.load(db)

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
