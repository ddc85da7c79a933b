package remote

import "testing"

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		".remote wh postgres://me:p@ss/w rd@host/shop":       ".remote wh postgres://me:…@host/shop",
		".remote wh postgres://me@host:5432/shop":            ".remote wh postgres://me@host:5432/shop",
		".remote wh postgres://me@host/shop?password=a&b=c":  ".remote wh postgres://me@host/shop?password=…",
		".remote wh postgres://host:5432/s?password=a@b":     ".remote wh postgres://host:5432/s?password=…",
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
