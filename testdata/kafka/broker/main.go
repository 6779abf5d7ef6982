// Broker runs a fake Kafka cluster on loopback for tests, until its standard input ends.
// It prints the addresses of its brokers. It is a module of its own, so that spl2js does not depend on it.
package main

import (
	"crypto/tls"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
)

func main() {
	single := flag.Bool("single", false, "run one broker, not two")
	port := flag.Int("port", 0, "the port of the single broker")
	data := flag.String("data", "", "keep messages and offsets in this folder")
	login := flag.String("login", "", "require SASL, with this mechanism:user:password")
	identity := flag.String("tls", "", "require TLS, with the certificate and key in this PEM file")
	flag.Parse()

	options := []kfake.Opt{kfake.NumBrokers(2), kfake.DefaultNumPartitions(4), kfake.GroupMinSessionTimeout(time.Second)}
	if flag.NArg() > 0 {
		options = append(options, kfake.SeedTopics(4, flag.Args()...))
	} else {
		options = append(options, kfake.AllowAutoTopicCreation())
	}
	if *single {
		options = append(options, kfake.Ports(*port))
	}
	if *data != "" {
		options = append(options, kfake.DataDir(*data))
	}
	if parts := strings.SplitN(*login, ":", 3); len(parts) == 3 {
		options = append(options, kfake.EnableSASL(), kfake.Superuser(parts[0], parts[1], parts[2]))
	}
	if *identity != "" {
		certificate, err := tls.LoadX509KeyPair(*identity, *identity)
		if err != nil {
			log.Fatal(err)
		}
		options = append(options, kfake.TLS(&tls.Config{Certificates: []tls.Certificate{certificate}}))
	}
	cluster, err := kfake.NewCluster(options...)
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()
	fmt.Println(strings.Join(cluster.ListenAddrs(), ","))
	_, _ = io.Copy(io.Discard, os.Stdin)
}
