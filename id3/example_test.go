package id3_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"log"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/id3"
)

// weather is Quinlan's table of when to play tennis.
func weather() id3.Source {
	records, err := csv.NewReader(strings.NewReader(`outlook,humidity,windy,play
sunny,85,no,no
sunny,90,yes,no
overcast,86,no,yes
rainy,96,no,yes
rainy,80,no,yes
rainy,70,yes,no
overcast,65,yes,yes
sunny,95,no,no
sunny,70,no,yes
rainy,80,no,yes
sunny,70,yes,yes
overcast,90,yes,yes
overcast,75,no,yes
rainy,91,yes,no`)).ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	return id3.Records(records)
}

func ExampleTrain() {
	model, err := id3.Train(context.Background(), weather(), "play", id3.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model)
	fmt.Println(model.Predict(map[string]id3.Value{"outlook": id3.Text("sunny"), "humidity": id3.Int(60), "windy": {}}))
	// Output:
	// play (14 rows; no: 5, yes: 9)
	// ├─ outlook = overcast → yes (4 rows)
	// ├─ outlook = rainy (5 rows; no: 2, yes: 3)
	// │  ├─ windy = no → yes (3 rows)
	// │  └─ windy = yes → no (2 rows)
	// └─ outlook = sunny (5 rows; no: 3, yes: 2)
	//    ├─ humidity ≤ 77.5 → yes (2 rows)
	//    └─ humidity > 77.5 → no (3 rows)
	// yes <nil>
}

func ExampleModel_Probability() {
	model, err := id3.Train(context.Background(), weather(), "play", id3.Options{MaxDepth: new(1)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Probability(map[string]id3.Value{"outlook": id3.Text("rainy")}, id3.Text("yes")))
	// Output: 0.6 <nil>
}

func ExampleModel_MarshalBinary() {
	model, err := id3.Train(context.Background(), weather(), "play", id3.Options{MaxDepth: new(0)})
	if err != nil {
		log.Fatal(err)
	}
	stored, err := model.MarshalBinary() // what the SQL functions take as a model
	if err != nil {
		log.Fatal(err)
	}
	var copied id3.Model
	if err := copied.UnmarshalBinary(stored); err != nil {
		log.Fatal(err)
	}
	fmt.Println(&copied)
	// Output: play → yes (14 rows; no: 5, yes: 9)
}

func ExampleModel_Steps() {
	model, err := id3.Train(context.Background(), weather(), "play", id3.Options{MaxDepth: new(1)})
	if err != nil {
		log.Fatal(err)
	}
	steps, err := model.Steps(context.Background(), weather())
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range steps {
		fmt.Printf("%s: %.3f − %.3f = %.3f %v\n", s.Feature, s.Entropy, s.ConditionalEntropy, s.Gain, s.Chosen)
	}
	// Output:
	// outlook: 0.940 − 0.694 = 0.247 true
	// humidity: 0.940 − 0.788 = 0.152 false
	// windy: 0.940 − 0.892 = 0.048 false
}

func ExampleFeatureGains() {
	gains, err := id3.FeatureGains(context.Background(), weather(), "play", id3.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, g := range gains {
		fmt.Printf("%s %s %.3f %v\n", g.Feature, g.Kind, g.Gain, g.Threshold)
	}
	// Output:
	// outlook categorical 0.247 NULL
	// humidity numeric 0.152 82.5
	// windy categorical 0.048 NULL
}

// With a fold for each row, a tree of no questions guesses "yes" every time.
func ExampleCrossValidate() {
	cv, err := id3.CrossValidate(context.Background(), weather(), "play", 14, id3.Options{MaxDepth: new(0)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f of 14\n", 14*cv.Mean)
	// Output: 9 of 14
}

func ExampleInfoGain() {
	passed := []bool{true, true, false, false}
	fmt.Println(id3.Entropy(passed))
	fmt.Println(id3.InfoGain(passed, []string{"high", "high", "low", "low"}))
	fmt.Println(id3.InfoGain(passed, []int{1, 2, 1, 2}))
	// Output:
	// 1
	// 1 <nil>
	// 0 <nil>
}
