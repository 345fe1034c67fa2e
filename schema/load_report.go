package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"strconv"
	"strings"

	strictjson "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const reportMend = "Give a file that traceaudit check --format json wrote."

// ParseReport reads a JSON report and checks it against its JSON Schema. Keys that it does not know are ignored,
// so that a later release may add some. The path is for messages.
func ParseReport(path string, data []byte) (*Report, error) {
	text, err := plainText(path, data)
	if err != nil {
		return nil, err
	}
	file := Location{Path: path}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, file.errorf("the file is empty. %s", reportMend)
	}
	if err := checkJSON(path, text); err != nil {
		return nil, err
	}
	var instance any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&instance); err != nil {
		return nil, file.errorf("not a report: %w. %s", err, reportMend)
	}
	if err := reportSchema().Validate(instance); err != nil {
		return nil, reportError(path, text, err)
	}
	var report Report
	// The schema tells letter cases apart, so a key in another one would get past it and replace a checked value.
	err = strictjson.Unmarshal(text, &report)
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
		file.Line = indexLines(text).at(int(fault.ByteOffset))
		return nil, file.errorf("the key %q stands twice, so readers may differ on its value. %s", fault.JSONPointer, reportMend)
	}
	if err != nil {
		return nil, file.errorf("not a report: %w. %s", err, reportMend)
	}
	return &report, nil
}

// reportError reads the report again for its lines, which a sound one has no need of.
func reportError(path string, text []byte, invalid error) error {
	root, err := parseJSON(path, text)
	if err != nil {
		return err
	}
	if err := checkVersion(path, root); err != nil {
		return err
	}
	fault, ok := firstFault(invalid, func(pointer string) int { return locate(root, pointer).line })
	if !ok {
		return Location{Path: path}.errorf("not a report: %w. %s", invalid, reportMend)
	}
	cause := fault.Message
	if fault.InstanceLocation != "" {
		cause = strings.ReplaceAll(fault.InstanceLocation[1:], "/", ".") + ": " + cause
	}
	return Location{path, locate(root, fault.InstanceLocation).line}.errorf("not a report: %s. %s", cause, reportMend)
}

// locate follows a JSON Pointer as far as it leads.
func locate(n *node, pointer string) *node {
	for _, token := range strings.Split(pointer, "/")[1:] {
		key, _ := url.PathUnescape(token)
		next := n.child(key)
		if i, err := strconv.Atoi(key); err == nil && n.kind == listNode && i < len(n.children) {
			next = n.children[i]
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}
