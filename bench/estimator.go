//go:build unix

package main

import (
	"log"
	"os"
	"os/exec"
)

// estimator puts the Python package together beside the extension, and has estimator.py print its table.
func (b *bench) estimator() {
	if *python == "" || b.extension == "" {
		log.Print("leaving out the estimator, which needs -python and dtree.so")
		return
	}
	must("cp", "-r", "packages/python/sqlite_dtree", b.folder)
	must("cp", b.extension, b.path("sqlite_dtree"))
	command := exec.Command(*python, "bench/estimator.py")
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), "PYTHONPATH="+b.folder), os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		log.Panic(err)
	}
}
