// Package id3 learns decision trees: ID3 as the textbook has it, C4.5, CART,
// random forests, and a default that makes small and accurate trees.
//
// Give [Train] a [Source] of rows and the name of the column to predict. It
// decides by itself which columns are numbers, dates and categories, and
// whether the label is a class or a quantity; [Options] override any of that.
// It derives features from dates, codes and the texts that Options.Text names.
// The [Model] predicts, prints itself, and marshals to the same bytes that
// the SQL functions store. [CrossValidate] says how well options generalise,
// and [Entropy], [InfoGain], [FeatureGains] and [Model.Steps] show the working.
//
// The same rows and options give the same model, whatever the order of the
// rows or the number of threads. Training takes time in proportion to
// rows × features × depth, and holds the table in memory. A Model is safe for
// concurrent use.
package id3
