//go:build spark

package shell

import "github.com/sqlite-dtree/sqlite-dtree/sqlext/remote/spark"

var registerSpark = spark.Register
