package foreign

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/ints"
	"github.com/sqlite-dtree/sqlite-dtree/internal/base/suggest"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/schema"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/stream"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// A builder makes our features of an ensemble's columns, and then our trees.
type builder struct {
	*ensemble
	features []schema.Feature
	// theirCodes has, for each feature, the library's code of each of our categories.
	theirCodes [][]int32
	allCodes   int // that the splits have listed so far
}

// noCode is the code of the category that stands for all others. No split names it.
const noCode = -1

func newBuilder(e *ensemble, names Names) (*builder, error) {
	if err := e.rename(names); err != nil {
		return nil, err
	}
	grouped, isCompared := make([]map[int32]bool, len(e.columns)), make([]bool, len(e.columns))
	for _, t := range slices.Concat(e.trees...) {
		for _, n := range t {
			switch {
			case n.isLeaf:
			case uint(n.column) >= uint(len(e.columns)):
				return nil, damaged("a split is on column %d of %d", n.column, len(e.columns))
			case !n.isGroup:
				isCompared[n.column] = true
			case grouped[n.column] == nil:
				grouped[n.column] = map[int32]bool{}
				fallthrough
			default:
				for _, code := range n.codes {
					grouped[n.column][code] = true
					if len(grouped[n.column]) > mostCategories {
						return nil, tooMany("categories", mostCategories)
					}
				}
			}
		}
	}
	b, categories := &builder{ensemble: e}, 0
	for i, c := range e.columns {
		categories += max(len(grouped[i]), len(c.codes), len(c.categories))
		if categories > mostCategories {
			return nil, tooMany("categories", mostCategories)
		}
		if grouped[i] != nil && isCompared[i] {
			return nil, damaged("%s is both a number and a category", suggest.Quote(c.name))
		}
		if err := b.addFeature(c, grouped[i]); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// rename puts the given names in place of the file's.
func (e *ensemble) rename(names Names) error {
	if len(e.columns) == 0 || len(e.columns) > schema.MaxFeatures {
		return fmt.Errorf("the model has %d columns, and may have from 1 to %d", len(e.columns), schema.MaxFeatures)
	}
	if names.Features != nil && len(names.Features) != len(e.columns) {
		return fmt.Errorf(`option "features" lists %d names, and the model has %d columns; list them all, in the order of training`, len(names.Features), len(e.columns))
	}
	var all []string
	taken := map[string]bool{}
	for i := range e.columns {
		c := &e.columns[i]
		if names.Features != nil {
			c.name = names.Features[i]
		}
		if taken[stream.Fold(c.name)] {
			return fmt.Errorf(`two columns are called %s, as SQL ignores case; name them apart with the option "features"`, suggest.Quote(c.name))
		}
		all, taken[stream.Fold(c.name)] = append(all, c.name), true
	}
	if e.unnamedColumns > 0 && (names.Categories == nil || 0 < len(names.Categories) && len(names.Categories) < e.unnamedColumns) {
		return fmt.Errorf(`%s; list the categories of all %d such columns in the option "categories", in the order of their codes, or give {} to use the codes`, e.whyUnnamed, e.unnamedColumns)
	}
	known := stream.NewNames("the model's columns", all)
	for _, name := range slices.Sorted(maps.Keys(names.Categories)) {
		i, err := known.Find(name)
		if err != nil {
			return fmt.Errorf(`option "categories": %w`, err)
		}
		e.columns[i].categories = append([]value.Value{}, names.Categories[name]...)
	}
	return nil
}

func (e *ensemble) isMissing(code int32) bool {
	return code != noCode && slices.Contains(e.missing, float64(code))
}

// addFeature is given the codes that splits name, or nil if none groups the column.
func (b *builder) addFeature(c column, grouped map[int32]bool) error {
	f := schema.Feature{Name: c.name}
	var codes []int32
	switch named := slices.Sorted(maps.Keys(grouped)); {
	case c.categories != nil:
		if err := checkDistinct(c.categories, "the categories of "+suggest.Quote(c.name)); err != nil {
			return err
		}
		if len(named) > 0 && int(named[len(named)-1]) >= len(c.categories) {
			return fmt.Errorf(`%s has %d categories, and the model tests number %d, counted from 0; list them all in the option "categories"`,
				suggest.Quote(c.name), len(c.categories), named[len(named)-1])
		}
		codes = ints.UpTo(int32(len(c.categories)))
		slices.SortFunc(codes, func(a, b int32) int { return value.Compare(c.categories[a], c.categories[b]) })
		for _, code := range codes {
			f.Categories = append(f.Categories, c.categories[code])
		}
		f.Kind = schema.Categorical
	case grouped != nil || c.codes != nil:
		// The library is given the codes themselves, and one that no split names is not NULL to it.
		codes = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(slices.Concat(named, c.codes)))), b.isMissing)
		for _, code := range codes {
			f.Categories = append(f.Categories, value.Int(int64(code)))
		}
		f.Kind, f.Traits = schema.Categorical, schema.HasOther|schema.Numbered // so that a text is an error
		f.Categories, codes = append(f.Categories, value.Text(schema.Other)), append(codes, noCode)
	case c.zeroIsNull:
		f.Missing = []string{"0", value.FormatNumber(nearZero), value.FormatNumber(-nearZero)}
	case c.isFlag:
		f.Traits = schema.ZeroOne
	}
	for i := 0; i < len(b.missing) && f.TakesNumbers(); i++ {
		f.Missing = append(f.Missing, value.FormatNumber(b.missing[i]))
	}
	f.Prepare()
	b.features, b.theirCodes = append(b.features, f), append(b.theirCodes, codes)
	return nil
}
