// Train and predict from Node.js 22.13 or later, once the package is installed.
import { DatabaseSync } from "node:sqlite";
import { load } from "sqlite-dtree";

const db = new DatabaseSync(":memory:", { allowExtension: true });
load(db);

db.exec(`CREATE TABLE students (hours, label);
  INSERT INTO students VALUES (1, 'fail'), (2, 'fail'), (3, 'fail'), (7, 'pass'), (8, 'pass'), (9, 'pass')`);
db.prepare("SELECT tree_train('passing', 'students', 'label')").get();

const row = db.prepare("SELECT tree_predict('passing', ?) AS prediction").get(JSON.stringify({ hours: 6 }));
console.log("6 hours:", row?.prediction);
