package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestKafka(t *testing.T) {
	t.Parallel()
	lab := newKafkaLab(t)
	for name, test := range map[string]func(*testing.T){
		"killed copy": lab.testKilledCopy, "outage": lab.testOutage, "start positions": lab.testStartPositions,
		"links": lab.testLinks, "held tuples": lab.testHeldTuples, "security": lab.testSecurity, "consistent region": lab.testConsistentRegion,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func kafkaConfiguration(t *testing.T, servers string) string {
	return tree(t, map[string]string{"kafka.properties": "bootstrap.servers=" + servers + "\nauto.offset.reset=earliest\nsession.timeout.ms=3000\nheartbeat.interval.ms=300\n"})
}

// shared counts each message in the files that copies of Share have written.
func shared(folder string, files ...string) map[string]int {
	messages := map[string]int{}
	for _, file := range files {
		text, _ := os.ReadFile(filepath.Join(folder, file))
		for line := range strings.Lines(string(text)) {
			if message, _, ok := strings.Cut(line, ","); ok {
				messages[message]++
			}
		}
	}
	return messages
}

func holdsNumbers(folder string, count int, files ...string) func() bool {
	return func() bool {
		messages := shared(folder, files...)
		for n := range count {
			if messages[fmt.Sprint(n)] == 0 {
				return false
			}
		}
		return true
	}
}

func (lab kafkaLab) testKilledCopy(t *testing.T) {
	servers, _ := lab.cluster(t, "numbers")
	folder := kafkaConfiguration(t, servers)
	survivor, victim := lab.start(t, folder, "Share", "file=survivor"), lab.start(t, folder, "Share", "file=victim")
	filler := lab.start(t, folder, "Fill", "count=1000000", "period=0.005")
	// Messages keep coming, so the victim dies with some in its window and some in its queue.
	victim.await(t, "both copies to work, each on two partitions", func() bool {
		for _, file := range []string{"survivor", "victim"} {
			text, _ := os.ReadFile(filepath.Join(folder, file))
			lines, partitions := strings.Fields(string(text)), map[byte]bool{}
			for _, line := range lines[max(len(lines)-200, 0):] {
				partitions[line[len(line)-1]] = true
			}
			if len(lines) < 300 || len(partitions) != 2 {
				return false
			}
		}
		return true
	})
	_ = victim.Process.Kill()
	victim.end(nil)
	filler.end(syscall.SIGTERM).requireStatus(t, 0)
	count := strings.Count(readFile(t, folder, "sent"), "\n")
	if holdsNumbers(folder, count, "survivor", "victim")() {
		t.Fatal("the victim had nothing on its way")
	}
	survivor.await(t, fmt.Sprintf("all %d messages", count), holdsNumbers(folder, count, "survivor", "victim"))
	survivor.end(syscall.SIGTERM).requireStatus(t, 0)
}

// A run that stops with tuples in a window or a Barrier must leave their messages to the next.
func (lab kafkaLab) testHeldTuples(t *testing.T) {
	servers, _ := lab.cluster(t, "numbers")
	folder, sum := kafkaConfiguration(t, servers), "Sum.Printer {count=4}"
	// Each Fill begins at partition 0, so they come to hold 3, 3, 2 and 2 messages, and then 4, 4, 2 and 2.
	lab.start(t, folder, "Fill", "count=10").end(nil).requireStatus(t, 0)
	lab.start(t, folder, "Hoard").requireLines(t, sum, sum)
	lab.start(t, folder, "Fill", "count=2").end(nil).requireStatus(t, 0)
	lab.start(t, folder, "Hoard").requireLines(t, sum, sum, sum)
}

func (lab kafkaLab) testConsistentRegion(t *testing.T) {
	servers, _ := lab.cluster(t, "numbers", "relayed")
	folder := kafkaConfiguration(t, servers)
	lab.start(t, folder, "Fill", "count=600").end(nil).requireStatus(t, 0)
	first := lab.start(t, folder, "Consistent")
	first.await(t, "some output", func() bool { return len(shared(folder, "once")) >= 200 })
	_ = first.Process.Kill()
	first.end(nil)
	second := lab.start(t, folder, "Consistent")
	second.await(t, "the rest", holdsNumbers(folder, 600, "once"))
	requireContains(t, second.end(syscall.SIGTERM).requireStatus(t, 0).stderr, "resuming from checkpoint")
	if text := readFile(t, folder, "once"); strings.Count(text, "\n") != 600 || !strings.HasSuffix(text, ",600\n") {
		t.Errorf("want each message once, and counted once, got:\n%s", text)
	}
	lab.start(t, folder, "Share", "topic=relayed", "file=relayed").await(t, "the transactions", holdsNumbers(folder, 600, "relayed"))
}

func (lab kafkaLab) testOutage(t *testing.T) {
	data := t.TempDir()
	servers, stop := lab.cluster(t, "-data", data, "-single", "numbers")
	stop()
	folder, restart := kafkaConfiguration(t, servers), []string{"-data", data, "-single", "-port", servers[strings.IndexByte(servers, ':')+1:], "numbers"}
	reader := lab.start(t, folder, "Share", "file=out")
	for round := range 2 {
		// The cluster is down at first, and then drops its connections.
		filler := lab.start(t, folder, "Fill", "count=100", fmt.Sprint("first=", 100*round))
		filler.await(t, "a warning", func() bool { return filler.stderr.String() != "" })
		reader.await(t, "a warning", func() bool { return strings.Count(reader.stderr.String(), "\n") > round })
		_, stop = lab.cluster(t, restart...)
		if got, want := filler.end(nil).requireStatus(t, 0).stderr, "warning: Outcomes: cannot reach Kafka at "+servers+": connection refused; trying again\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		reader.await(t, "the messages", holdsNumbers(folder, 100*(round+1), "out"))
		if round == 0 {
			stop()
		}
	}
	said := reader.end(syscall.SIGTERM).requireStatus(t, 0).stderr
	if strings.Count(said, "\n") != 2 || strings.Count(said, "warning: Messages: cannot reach Kafka at "+servers) != 2 {
		t.Errorf("want one warning for each outage, got:\n%s", said)
	}

	// A shutdown commits, so the next run repeats nothing.
	lab.start(t, folder, "Fill", "count=4", "first=200").end(nil).requireStatus(t, 0)
	next := lab.start(t, folder, "Share", "file=next")
	next.await(t, "the new messages", func() bool { return len(shared(folder, "next")) >= 4 })
	if messages := shared(folder, "next"); len(messages) != 4 || messages["200"] != 1 {
		t.Errorf("the next run read %v", messages)
	}
}

func (lab kafkaLab) testStartPositions(t *testing.T) {
	servers, _ := lab.cluster(t, "ways.a", "ways.b", "ways.other")
	folder := kafkaConfiguration(t, servers)
	requireContains(t, lab.start(t, folder, "Ways").end(nil).requireStatus(t, 0).stdout,
		`Failed.Printer {failed={partition=9,messageTimestamp=0,key=0,message="nowhere"},why="{\"failedTopics\":[\"ways.a\"]`, "there is no partition 9")
	last := ` {topic="ways.a",partition=1,offset=3,messageTimestamp=3000,key=-9223372036854775804,message="é3"}`
	said := lab.start(t, folder, "Starts").requireLines(t,
		"ByTime.Printer"+last, "ByControl.Printer"+last, `ByOffset.Printer {message="é3",at=3}`,
		`ByPattern.Printer {topic="ways.b",partition=0,key="21",message=1.5}`, `ByPattern.Printer {topic="ways.b",partition=3,key="abc",message=1.5}`,
		`Messaging.Printer {topic="ways.b",message=3ff8000000000000}`,
		// A Java string has U+FFFD for the byte F8.
		`Deserialized.Printer {key="21",message=3fefbfbd000000000000}`,
	).stderr
	requireContains(t, said, "Steered: ignored a control message: the action must be ADD or REMOVE", "Placed: messages of ways.a that do not fit the attribute's type are dropped, as at offset 2")
}

func (lab kafkaLab) testLinks(t *testing.T) {
	// Without the flag, nothing need be installed.
	out := t.TempDir()
	spl2js("build", filepath.Join(testdata, "kafka/links"), "-o", out).requireStatus(t, 0)
	sender, receiver := filepath.Join(out, "Sender.mjs"), filepath.Join(out, "Receiver.mjs")
	direct := strings.Split(strings.TrimSpace(node(receiver, "--with", sender, "-k", "0.3").requireStatus(t, 0).stdout), "\n")
	if len(direct) != 7 || exists(filepath.Join(out, "package.json")) {
		t.Fatalf("want 7 lines and no packages, got %q", direct)
	}
	servers, _ := lab.cluster(t)
	requireContains(t, node(sender, "--kafka", servers).requireStatus(t, 2).stderr, "run `npm install` in ")

	folder := kafkaConfiguration(t, servers)
	lab.start(t, folder, "Sender", "--kafka", servers).end(nil).requireStatus(t, 0)
	lab.start(t, folder, "Receiver", "--kafka", filepath.Join(folder, "kafka.properties")).requireLines(t, direct...)
}

func (lab kafkaLab) testSecurity(t *testing.T) {
	certificate, key := selfSigned(t)
	keys := tree(t, map[string]string{"trusted.pem": certificate, "own.pem": certificate + key})
	servers, _ := lab.cluster(t, "-single", "-tls", filepath.Join(keys, "own.pem"), "-login", `PLAIN:token:se"cret`, "numbers")
	start := func(password, trust string) *process {
		credentials := fmt.Sprintf(`eventstreams.creds={"kafka_brokers_sasl": [%q], "user": "token", "password": "%s"}`, servers, password)
		return lab.start(t, tree(t, map[string]string{"eventstreams.properties": credentials + "\n" + trust}), "Cloud")
	}
	trust := "ssl.truststore.type=PEM\nssl.truststore.location=" + filepath.Join(keys, "trusted.pem")
	good, stranger, impostor := start(`se\\"cret`, trust), start(`se\\"cret`, ""), start("wrong", trust)
	if said := good.requireLines(t, `Echo.Printer {message="hello"}`).stderr; said != "" {
		t.Error(said)
	}
	requireContains(t, stranger.end(nil).requireStatus(t, 1).stderr, "Kafka at "+servers+": self-signed certificate")
	impostor.await(t, "a warning", func() bool {
		return strings.Contains(impostor.stderr.String(), "check security.protocol and the password")
	})
}
