package remote

import "testing"

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		".remote wh postgres://me:p@ss/w rd@host/shop":       ".remote wh postgres://me:…@host/shop",
		".remote wh postgres://me@host:5432/shop":            ".remote wh postgres://me@host:5432/shop",
		".remote wh postgres://me@host/shop?password=a&b=c":  ".remote wh postgres://me@host/shop?password=…",
		".remote wh postgres://host:5432/s?password=a@b":     ".remote wh postgres://host:…",
		".remote wh postgres://me:mypassword=1@host":         ".remote wh postgres://me:…",
		".remote wh me:secret@host:5432/shop":                ".remote wh me:…@host:5432/shop",
		".remote wh postgres:/me:secret@host":                ".remote wh postgres:/me:…@host",
		".remote wh postgres//me:secret@host":                ".remote wh postgres//me:…@host",
		".remote wh 'host=h password = x'":                   ".remote wh 'host=h password =…",
		".remote lake sc://host:443/;token=abc;use_ssl=true": ".remote lake sc://host:443/;token=…",
		"SELECT * FROM users WHERE token = 'a@b'":            "SELECT * FROM users WHERE token = 'a@b'",
		"SELECT 'https://example.com:80/', 'a@b'":            "SELECT 'https://example.com:80/', 'a@b'",
	} {
		if got := Redact(text); got != want {
			t.Errorf("%s gave %s", text, got)
		}
	}
}

func TestQuery(t *testing.T) {
	for source, want := range map[string]string{
		"SELECT 1; -- the end":      "SELECT 1",
		"SELECT 1;\n/* the end */;": "SELECT 1",
		"SELECT 'a; -- b'":          "SELECT 'a; -- b'",
		"SELECT 1 /* a; -- b */":    "SELECT 1 /* a; -- b */",
	} {
		if got, _ := Query(source); got != "("+want+"\n)" {
			t.Errorf("%s gave %s", source, got)
		}
	}
}
