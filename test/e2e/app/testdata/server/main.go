// Command server is both test applications. It greets whoever has an account in /data; given a URL, it first
// waits to be greeted there itself.
package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

func main() {
	for len(os.Args) > 1 {
		err := logIn(os.Args[1])
		if err == nil {
			break
		}
		log.Print(err)
		time.Sleep(time.Second)
	}
	log.Fatal(http.ListenAndServe(":8080", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if known, err := os.ReadFile(filepath.Join("/data", filepath.Base(user))); err != nil || string(known) != password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprintln(w, "hello", user)
	})))
}

func logIn(url string) error {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	user, _ := os.ReadFile("/etc/app-config/sa-db/username")
	password, _ := os.ReadFile("/etc/app-config/sa-db/password")
	request.SetBasicAuth(string(user), string(password))
	reply, err := (&http.Client{Timeout: 3 * time.Second}).Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("refused: %s", reply.Status)
	}
	greeting, err := io.ReadAll(reply.Body)
	if err != nil {
		return err
	}
	return os.WriteFile("/data/greeting", greeting, 0o644)
}
