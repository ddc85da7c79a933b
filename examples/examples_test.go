package examples

import (
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

func TestExamples(t *testing.T) {
	sqlrun := testenv.Sqlrun(t)
	for files, lines := range map[string][]string{
		"grades.sql":                  {"attendance|0.881", "exam|0.557", "homework|0.406", "└─ attendance = low → fail (3 rows)", "fail"},
		"grades.sql grades_steps.sql": {"0.881|0.881", "fair|4|0.811", "0.325|0.557", "0|attendance|0.881|0.0|0.881|1"},
		"dating.sql":                  {"5|4", "富|1.0"},
		"restaurant.sql":              {"Wait > 10 AND Wait <= 30|2.0|1.0", "Pat = 'Some'|4.0", "wait|7|1.0", "smallest|6|1.0", "Pat = 'Full' AND Hun = 'Yes' AND Type = 'Thai' AND Fri = 'Yes'|1.0"},
		"rents.sql":                   {"4", "floor|0.0"},
		"titanic.sql":                 {"Sex|0.218|2|0", "├─ Sex = female (314 rows; 0: 81, 1: 233)"},
	} {
		t.Run(files, func(t *testing.T) {
			command := []string{sqlrun, "--list"}
			if files == "titanic.sql" {
				command = append(command, "--import", testenv.Data(t, "titanic.csv"))
			}
			for file := range strings.FieldsSeq(files) {
				command = append(command, "--file", file)
			}
			printed := "\n" + testenv.Run(t, "", command...)
			for _, line := range lines {
				if !strings.Contains(printed, "\n"+line+"\n") {
					t.Errorf("no line %q in:%s", line, printed)
				}
			}
		})
	}
}
