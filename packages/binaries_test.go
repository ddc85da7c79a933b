// This folder holds what goes into the wheels and the npm packages. These tests read a
// release's binaries. Those for macOS cannot be run on Linux, so they are read most closely.
package packages

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

// unpacked is a file of a release's archive for one system.
func unpacked(t *testing.T, system, name string) []byte {
	folder := os.Getenv("DTREE_UNPACKED")
	if folder == "" {
		t.Skip("scripts/check-release --all runs this test")
	}
	content, err := os.ReadFile(filepath.Join(folder, system, name))
	testenv.Check(t, err)
	return content
}

func TestLinux(t *testing.T) {
	for system, machine := range map[string]elf.Machine{"linux-amd64": elf.EM_X86_64, "linux-arm64": elf.EM_AARCH64} {
		t.Run(system, func(t *testing.T) {
			file, err := elf.NewFile(bytes.NewReader(unpacked(t, system, "dtree.so")))
			testenv.Check(t, err)
			if file.Machine != machine {
				t.Errorf("it is for %v", file.Machine)
			}
			if flags, _ := file.DynValue(elf.DT_FLAGS_1); len(flags) == 0 || flags[0]&uint64(elf.DF_1_NODELETE) == 0 {
				t.Error("SQLite could unload it while Go's threads run")
			}
			imports, err := file.ImportedSymbols()
			if err != nil || len(imports) == 0 {
				t.Fatal("no imports", err)
			}
			sqlrun, err := elf.NewFile(bytes.NewReader(unpacked(t, system, "sqlrun")))
			if testenv.Check(t, err); sqlrun.Section(".interp") != nil {
				t.Error("sqlrun needs a C library")
			}
			for _, symbol := range imports {
				var minor int
				if _, err := fmt.Sscanf(symbol.Version, "GLIBC_2.%d", &minor); err != nil || minor > 17 {
					t.Errorf("%s needs %q, and not glibc 2.17", symbol.Name, symbol.Version)
				}
			}
		})
	}
}

func TestWindowsNeedsOnlyItsOwnLibraries(t *testing.T) {
	file, err := pe.NewFile(bytes.NewReader(unpacked(t, "windows-amd64", "dtree.dll")))
	testenv.Check(t, err)
	imports, err := file.ImportedSymbols()
	if err != nil || len(imports) == 0 {
		t.Fatal("no imports", err)
	}
	for _, symbol := range imports {
		if _, library, _ := strings.Cut(strings.ToLower(symbol), ":"); library != "kernel32.dll" && !strings.HasPrefix(library, "api-ms-win-crt-") {
			t.Errorf("it imports %s", symbol)
		}
	}
}

func TestMacOS(t *testing.T) {
	for system, cpu := range map[string]macho.Cpu{"darwin-amd64": macho.CpuAmd64, "darwin-arm64": macho.CpuArm64} {
		for _, name := range []string{"sqlrun", "dtree.dylib"} {
			t.Run(system+"/"+name, func(t *testing.T) {
				content := unpacked(t, system, name)
				file, err := macho.NewFile(bytes.NewReader(content))
				testenv.Check(t, err)
				if file.Cpu != cpu {
					t.Errorf("it is for %v", file.Cpu)
				}
				const buildVersion, macOS, twelve = 0x32, 1, 12 << 16
				if words := loadCommand(file, buildVersion); len(words) < 2 || words[0] != macOS || words[1] != twelve {
					t.Errorf("its platform and oldest version are %x", words)
				}
				if cpu == macho.CpuArm64 { // which runs nothing unsigned
					checkSignature(t, file, content)
				}
				if name == "dtree.dylib" {
					checkSymbols(t, file)
				}
			})
		}
	}
}

// loadCommand is the words after the number and size of a Mach-O load command.
func loadCommand(file *macho.File, number uint32) (words []uint32) {
	for _, load := range file.Loads {
		if raw := load.Raw(); file.ByteOrder.Uint32(raw) == number {
			for word := range slices.Chunk(raw[8:], 4) {
				words = append(words, file.ByteOrder.Uint32(word))
			}
		}
	}
	return words
}

// checkSignature compares each page of the file with its hash in the code directory.
func checkSignature(t *testing.T, file *macho.File, content []byte) {
	const codeSignature, directoryMagic = 0x1d, 0xfade0c02
	place := loadCommand(file, codeSignature)
	if place == nil {
		t.Fatal("it is not signed")
	}
	word, signature := binary.BigEndian.Uint32, content[place[0]:]
	const firstBlobAt, hashOffsetAt, codeLimitAt, pageBitsAt = 16, 16, 32, 39
	directory := signature[word(signature[firstBlobAt:]):]
	hashes, signed, pageSize := directory[word(directory[hashOffsetAt:]):], word(directory[codeLimitAt:]), 1<<directory[pageBitsAt]
	if word(directory) != directoryMagic || signed != place[0] {
		t.Fatalf("the signature is of the kind %x, and covers %d of %d bytes", word(directory), signed, place[0])
	}
	for page := range slices.Chunk(content[:signed], pageSize) {
		if hash := sha256.Sum256(page); !bytes.HasPrefix(hashes, hash[:]) {
			t.Fatal("a page has changed since it was signed")
		}
		hashes = hashes[sha256.Size:]
	}
}

// checkSymbols wants the entry point exported, and every import from libSystem, as the other libraries were empty stubs.
func checkSymbols(t *testing.T, file *macho.File) {
	const external, undefined, defined = 0x01, 0x00, 0x0e
	libraries, _ := file.ImportedLibraries()
	isExported := false
	for _, symbol := range file.Symtab.Syms {
		switch ordinal := int(symbol.Desc >> 8); symbol.Type {
		case external | defined:
			isExported = isExported || symbol.Name == "_sqlite3_extension_init"
		case external | undefined:
			if ordinal < 1 || ordinal > len(libraries) || libraries[ordinal-1] != "/usr/lib/libSystem.B.dylib" {
				t.Errorf("%s is from library %d of %v", symbol.Name, ordinal, libraries)
			}
		}
	}
	if !isExported {
		t.Error("it does not export its entry point")
	}
}
