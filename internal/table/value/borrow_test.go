package value

import "testing"

func TestWhatIsKeptOutlastsBorrowedBytes(t *testing.T) {
	buffer := []byte("red")
	borrowed := TextBytes(buffer)
	var d Dictionary
	d.Set(borrowed, 7)
	text, clone := borrowed.String(), Clone(borrowed)
	moved, _ := CloneInto(borrowed, nil)
	copy(buffer, "tan")
	if code, found := d.Find(Text("red")); !found || code != 7 || text != "red" || clone.String() != "red" || moved.String() != "red" {
		t.Errorf("after the bytes changed: code %d, text %q, clones %q and %q", code, text, clone, moved)
	}
}
