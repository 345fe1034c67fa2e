// Package store reaches the files of evidence where they lie, and undoes their compression and text encoding.
package store
