package private

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/pattern"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// ManyPeople is the most values that are still an ordinary category, such as a firm's salespeople.
const ManyPeople = 50

const persons = `customer|client|patient|user|employee|student|pupil|member|person|passenger|applicant|borrower|subject|participant|respondent|guest|donor|buyer|owner|contact|holder|cardholder|recipient|` +
	`cust|emp|staff|worker|driver|rider|tenant|landlord|insured|policy ?holder|account ?holder|claimant|beneficiary|payee|payer|sender|subscriber|candidate|visitor|resident|voter|child|parent|spouse|guardian|traveller|traveler`

// These match a column's name as [Words] spells it. "product name" is no person's.
var (
	personalName = pattern.Lazy(`^((` + persons + `)s? ?)?((first|last|full|given|family|middle|maiden|nick|sur|fore|real|display|legal|f|l) ?)?names?( \d)?$|` +
		`(^| )((first|last|full|given|family|maiden|sur) ?name|vorname|nachname|prénom|prenom|apellidos?|cognome|sobrenome|фамилия|фио)$|^name of (the )?(` + persons + `)$|^(nom|nombre|nome|naam|имя|이름|성명)$|姓名|氏名|^名字$|^名前$`)
	contactName = pattern.Lazy(`(^| )(e ?mail|(tele|cell|mobile)? ?phone|tel|mobile|fax|msisdn|telefon|téléphone|teléfono|телефон)( ?(address|number|no|nr|num|\d))?$|(电话|電話|手机|手機|邮箱|郵箱)(号|號|号码|號碼|番号)?$`)
	person      = pattern.Lazy(`^(` + persons + `|客户|客戶|患者|病人|用户|用戶)$`)

	// The values of such a column may look like telephone numbers, and are no one's.
	thingName = pattern.Lazy(`(^| )(sku|ean|upc|gtin|isbn|issn|barcode|part|product|item|article|model|catalog|catalogue|material|ndc|version)s?( |$)|商品|产品|型号`)

	wordStart = pattern.Lazy(`(\p{Ll})(\p{Lu})`)
	telephone = pattern.Lazy(`^\+?[\d ()./-]{7,24}( ?(x|ext\.?) ?\d{1,6})?$`)
)

// Words spells a column's name as small words between spaces: lastName and LAST_NAME are "last name".
func Words(name string) string {
	name = strings.ToLower(wordStart().ReplaceAllString(name, "$1 $2"))
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// IsPerson reports whether a column is called after one, as "patient" is.
func IsPerson(name string) bool { return person().MatchString(Words(name)) }

// IsPersonal reports whether a column is called like a person's name, address or telephone number.
func IsPersonal(name string) bool {
	words := Words(name)
	return personalName().MatchString(words) || contactName().MatchString(words)
}

// NamesPeople reports whether a column only names people, given over ManyPeople of its different values.
func NamesPeople(name string, values []value.Value) bool {
	const sampled = 200
	if len(values) <= ManyPeople {
		return false
	}
	areMost := func(are func(value.Value) bool) bool { return value.ShareThat(values, sampled, are) > 0.5 }
	words := Words(name)
	switch {
	case personalName().MatchString(words):
		return areMost(isText)
	case contactName().MatchString(words) && areMost(hasManyDigits), person().MatchString(words) && areMost(isFullName):
		return true
	}
	isOfThings := thingName().MatchString(words)
	return areMost(func(v value.Value) bool { return isAddress(v) || !isOfThings && isTelephone(v) })
}

// ContactsIn returns the test for those of a column's values that must not be kept whole.
func ContactsIn(column string) func(value.Value) bool {
	if thingName().MatchString(Words(column)) {
		return hasAddress
	}
	return isOrHasContact
}

func isOrHasContact(v value.Value) bool { return HasContact(v) || isTelephone(v) }

// IsRemark reports whether a stray cell may be about someone: it has several words, an address or a telephone number.
func IsRemark(v value.Value) bool {
	text := bytes.TrimSpace(v.Bytes())
	isPhrase := bytes.ContainsFunc(text, unicode.IsLetter) && bytes.ContainsFunc(text, func(r rune) bool { return r == ' ' || r == ',' || unicode.Is(unicode.Han, r) })
	return isPhrase || isOrHasContact(v)
}

func isText(v value.Value) bool {
	_, isNumber := value.AsNumber(v)
	return v.Type() == value.TextType && !isNumber
}

func isFullName(v value.Value) bool {
	text := bytes.TrimSpace(v.Bytes())
	return isText(v) && !bytes.ContainsFunc(text, unicode.IsDigit) && bytes.ContainsFunc(text, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Han, r) })
}

func isAddress(v value.Value) bool {
	const longest = 254
	text := v.Bytes()
	if len(text) > longest || bytes.IndexByte(text, '@') < 0 {
		return false
	}
	return 2*len(address().Find(text)) > len(bytes.TrimSpace(text))
}

// hasManyDigits tells a telephone number from minutes on the phone.
func hasManyDigits(v value.Value) bool {
	const sevenDigits = 1e6
	if n, isNumber := value.AsNumber(v); isNumber {
		whole, isWhole := value.Whole(n)
		return isWhole && whole >= sevenDigits
	}
	return telephone().Match(bytes.TrimSpace(v.Bytes()))
}

// isTelephone goes by the text alone, which must then have a country's code, brackets, or groups of digits.
func isTelephone(v value.Value) bool {
	const local, national = 7, 10
	text := bytes.TrimSpace(v.Bytes())
	if v.Type() != value.TextType || !telephone().Match(text) {
		return false
	}
	digits, groups := 0, bytes.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	for _, group := range groups {
		digits += len(group)
	}
	if n, isNumber := value.AsNumber(v); isNumber {
		return text[0] == '+' && n.Type() == value.IntType && digits >= national
	}
	return digits >= local && bytes.ContainsAny(text, "+(") || digits >= national && len(groups) > 1 || digits == national-1 && len(groups) > 2
}
