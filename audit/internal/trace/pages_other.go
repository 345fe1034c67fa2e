//go:build !linux

package trace

func askForHugePages([]byte) {}
