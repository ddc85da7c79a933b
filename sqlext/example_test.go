package sqlext_test

import (
	"database/sql"
	"fmt"
	"log"

	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

func ExampleOpen() {
	db, err := sqlext.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	db.MustExec(`CREATE TABLE students (hours, label);
		INSERT INTO students VALUES (1, 'fail'), (3, 'fail'), (7, 'pass'), (9, 'pass');
		SELECT tree_train('passing', 'students', 'label')`)

	var prediction string
	if err := db.Get(&prediction, "SELECT tree_predict('passing', tree_row('hours', ?))", 6); err != nil {
		log.Fatal(err)
	}
	fmt.Println(prediction)
	// Output: pass
}

func ExampleRegister() {
	if err := sqlext.Register(); err != nil {
		log.Fatal(err)
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	var bits float64
	if err := db.QueryRow("SELECT self_information(0.25)").Scan(&bits); err != nil {
		log.Fatal(err)
	}
	fmt.Println(bits)
	// Output: 2
}

func ExampleFunctions() {
	fmt.Println(sqlext.Functions()[0].Signature)
	// Output: entropy(label [, weight])
}
