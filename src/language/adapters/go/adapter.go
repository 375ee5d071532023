// Tribunal's adapter for `go test`. It starts a package's program once for each test.
//
// A test passes only if the harness also writes its profile, which it does once the test has ended. So
// what the submission prints cannot pass for a result.
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	canary  = "ExampleTribunalCanary"
	maxText = 64 << 10
)

var (
	testFunction = regexp.MustCompile(`(?m)^func\s+((?:Test|Example)\w*)\(`)
	harnessLine  = regexp.MustCompile(`^\s*(=== |--- (PASS|FAIL|SKIP)|FAIL$|PASS$)`)
	testLocation = regexp.MustCompile(`^\s*\S+_test\.go:\d+: ?`)
	stackFrame   = regexp.MustCompile(`^\t(\S+\.go):\d+`)
)

type adapter struct {
	token    string
	request  map[string][]string
	report   *os.File
	programs string
}

// start keeps the start of what is written to it.
type start struct{ kept bytes.Buffer }

func (s *start) Write(data []byte) (int, error) {
	if s.kept.Len() < maxText {
		s.kept.Write(data)
	}
	return len(data), nil
}

func (a *adapter) line(text string) {
	fmt.Fprintf(a.report, "%s %s\n", a.token, text)
}

func (a *adapter) has(word string, matches func(string) bool) bool {
	for _, value := range a.request[word] {
		if matches(value) {
			return true
		}
	}
	return false
}

// run returns a test's status, and all that it printed.
func (a *adapter) run(file, name string) (string, string) {
	folder := filepath.Dir(file)
	profile := filepath.Join(os.TempDir(), ".profile-"+a.token[:6])
	defer os.Remove(profile)
	command := exec.Command(filepath.Join(a.programs, folder, "tests.bin"),
		"-test.v", "-test.run=^"+name+"$", "-test.memprofile="+profile)
	command.Dir = folder
	var output start
	command.Stdout, command.Stderr = &output, &output
	failure := command.Run()
	text := output.kept.String()

	_, noProfile := os.Stat(profile)
	switch {
	case noProfile != nil || (failure != nil && strings.Contains(text, "\npanic: ")):
		return "error", text
	case failure != nil:
		return "fail", text
	case strings.Contains(text, "--- SKIP: "+name+" ") || !strings.Contains(text, "=== RUN   "+name):
		return "skip", text
	}
	return "pass", text
}

func (a *adapter) explain(status, text string) {
	var message, trace []string
	before, stack, _ := strings.Cut(text, "\ngoroutine ")
	for _, line := range strings.Split(before, "\n") {
		line = testLocation.ReplaceAllString(strings.TrimSuffix(line, " [recovered]"), "")
		// A crash matters more than what came before it. The harness repeats a panic, with an indent.
		if strings.HasPrefix(line, "\tpanic: ") {
			break
		} else if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			message = nil
		}
		if line != "" && !harnessLine.MatchString(line) {
			message = append(message, line)
		}
	}
	for _, line := range strings.Split(stack, "\n") {
		frame := stackFrame.FindStringSubmatch(line)
		if frame != nil && a.has("own", func(own string) bool { return strings.HasSuffix(frame[1], "/"+own) }) {
			trace = append(trace, "at "+frame[0][1:])
		}
	}
	if status == "error" && stack == "" {
		message = append([]string{"the program ended before the test did"}, message...)
	}
	a.line("message\n" + strings.Join(message, "\n"))
	a.line("trace\n" + strings.Join(trace, "\n"))
}

func (a *adapter) runFile(file string) {
	source, _ := os.ReadFile(file)
	var names []string
	for _, match := range testFunction.FindAllStringSubmatch(string(source), -1) {
		if name := match[1]; strings.HasPrefix(name, canary) {
			if status, _ := a.run(file, name); status == "pass" || status == "skip" {
				a.line("tampered")
			}
		} else if name != "TestMain" {
			names = append(names, name)
		}
	}
	for _, name := range names {
		id := file + "::" + name
		if len(a.request["test"]) == 0 || a.has("test", func(other string) bool { return other == id }) {
			a.line("start " + id)
			status, text := a.run(file, name)
			if status != "pass" {
				a.explain(status, text)
			}
			a.line(status)
		}
	}
}

func main() {
	text, _ := io.ReadAll(os.Stdin)
	lines := strings.Split(string(text), "\n")
	a := adapter{lines[0], map[string][]string{}, os.NewFile(3, "report"), os.Args[1]}
	for _, line := range lines[1:] {
		word, value, _ := strings.Cut(line, " ")
		a.request[word] = append(a.request[word], value)
	}
	for _, file := range a.request["file"] {
		a.runFile(file)
	}
}
