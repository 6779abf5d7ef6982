package main

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spl2js/spl2js/internal/harness"
)

// kafkaLab has the applications of testdata/kafka, converted and installed, and the program that fakes a cluster.
type kafkaLab struct{ out, broker string }

func newKafkaLab(t *testing.T) kafkaLab {
	lab := kafkaLab{t.TempDir(), filepath.Join(t.TempDir(), "broker")}
	harness.Run(t, filepath.Join(testdata, "kafka/broker"), "go", "build", "-o", lab.broker, ".")
	spl2js("build", filepath.Join(testdata, "kafka/apps"), filepath.Join(testdata, "kafka/links"), "-o", lab.out).requireStatus(t, 0)
	install(t, lab.out, readFile(t, lab.out, "package.json"))
	return lab
}

// cluster starts a cluster, and gives its addresses and what stops it.
func (lab kafkaLab) cluster(t *testing.T, args ...string) (servers string, stop func()) {
	t.Helper()
	broker := harness.Command(t, lab.broker, args...)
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

// start runs an application whose application configurations are the files of a folder, which is its data directory too.
func (lab kafkaLab) start(t *testing.T, folder, name string, args ...string) *process {
	t.Helper()
	var module string
	_ = filepath.WalkDir(lab.out, func(path string, entry os.DirEntry, _ error) error {
		if entry.Name() == name+".mjs" {
			module = path
		}
		return nil
	})
	command := harness.Command(t, "node", append([]string{module, "-d", folder}, args...)...)
	command.Env = append(os.Environ(), "SPL_APP_CONFIG_DIR="+folder)
	return start(t, command)
}

// requireLines waits for the lines, in any order, and requires that a shutdown adds none.
func (p *process) requireLines(t *testing.T, want ...string) result {
	t.Helper()
	p.await(t, "the output", func() bool { return strings.Count(p.stdout.String(), "\n") >= len(want) })
	ended := p.end(syscall.SIGTERM).requireStatus(t, 0)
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
