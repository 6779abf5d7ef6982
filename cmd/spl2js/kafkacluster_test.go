package main

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience ends a test that is stuck.
const patience = time.Minute

// kafkaLab has the applications of testdata/kafka, converted and installed, and the program that fakes a cluster.
type kafkaLab struct{ out, broker string }

func newKafkaLab(t *testing.T) kafkaLab {
	lab := kafkaLab{t.TempDir(), filepath.Join(t.TempDir(), "broker")}
	build := exec.Command("go", "build", "-o", lab.broker, ".")
	build.Dir = filepath.Join(testdata, "kafka/broker")
	if text, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the broker: %v\n%s", err, text)
	}
	spl2js("build", filepath.Join(testdata, "kafka/apps"), filepath.Join(testdata, "kafka/links"), "-o", lab.out).requireStatus(t, 0)
	var problems lockedBuffer
	packages, err := cached(map[string][]byte{"package.json": []byte(readFile(t, lab.out, "package.json"))}, console{err: &problems})
	if err == nil {
		err = os.Symlink(filepath.Join(filepath.Dir(packages), "node_modules"), filepath.Join(lab.out, "node_modules"))
	}
	if err != nil {
		t.Fatal(err, problems.String())
	}
	return lab
}

// cluster starts a cluster, and gives its addresses and what stops it.
func (lab kafkaLab) cluster(t *testing.T, args ...string) (servers string, stop func()) {
	t.Helper()
	broker := exec.Command(lab.broker, args...)
	broker.Stderr = os.Stderr
	input, _ := broker.StdinPipe()
	output, _ := broker.StdoutPipe()
	if err := broker.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() { _, _ = input.Close(), broker.Wait() }
	t.Cleanup(stop)
	servers, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal("the broker did not start: ", err)
	}
	return strings.TrimSpace(servers), stop
}

// running is an application in a process of its own.
type running struct {
	*exec.Cmd
	stdout, stderr lockedBuffer
}

// start runs an application whose application configurations are the files of a folder, which is its data directory too.
func (lab kafkaLab) start(t *testing.T, folder, name string, args ...string) *running {
	t.Helper()
	var module string
	_ = filepath.WalkDir(lab.out, func(path string, entry os.DirEntry, _ error) error {
		if entry.Name() == name+".mjs" {
			module = path
		}
		return nil
	})
	limit, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	r := &running{Cmd: exec.CommandContext(limit, "node", append([]string{module, "-d", folder}, args...)...)}
	r.Env, r.Stdout, r.Stderr = append(os.Environ(), "SPL_APP_CONFIG_DIR="+folder), &r.stdout, &r.stderr
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Wait() })
	return r
}

func (r *running) wait() result {
	_ = r.Wait()
	return result{r.ProcessState.ExitCode(), r.stdout.String(), r.stderr.String()}
}

func (r *running) terminate() result {
	_ = r.Process.Signal(syscall.SIGTERM)
	return r.wait()
}

// until waits for something that the application is to bring about.
func (r *running) until(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) || strings.Contains(r.stderr.String(), "error: ") {
			t.Fatalf("waited in vain for %s\n%s\n%s", what, r.stdout.String(), r.stderr.String())
		}
	}
}

// requireLines waits for the lines, in any order, and requires that a shutdown adds none.
func (r *running) requireLines(t *testing.T, want ...string) result {
	t.Helper()
	r.until(t, "the output", func() bool { return strings.Count(r.stdout.String(), "\n") >= len(want) })
	ended := r.terminate().requireStatus(t, 0)
	got := strings.Split(strings.TrimSpace(ended.stdout), "\n")
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got:\n%s\nwant:\n%s", ended.stdout, strings.Join(want, "\n"))
	}
	return ended
}

// selfSigned gives a certificate for loopback, and its key, as PEM.
func selfSigned(t *testing.T) (certificate, key string) {
	private, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "broker"
	signed, err := x509.CreateCertificate(rand.Reader, template, template, &private.PublicKey, private)
	if err != nil {
		t.Fatal(err)
	}
	secret, _ := x509.MarshalPKCS8PrivateKey(private)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}))
}
