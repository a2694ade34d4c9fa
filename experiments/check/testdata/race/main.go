// Two goroutines add to one total without a lock. The process id makes sure that runs differ.
package main

import (
	"fmt"
	"os"
	"sync"
)

func main() {
	total := os.Getpid()
	for tick := range 20 {
		var done sync.WaitGroup
		for range 2 {
			done.Go(func() {
				total++ // want data-race
			})
		}
		done.Wait()
		fmt.Printf("tick %d checksum %016x\n", tick, total)
	}
}
