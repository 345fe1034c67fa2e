// Package ahead has the config's JSON Schema compiled on another core, while the remaining packages are initialised.
package ahead

import "github.com/traceaudit/traceaudit/schema"

func init() {
	go func() { _, _ = schema.ParseConfig("audit.json", []byte("{}")) }()
}
