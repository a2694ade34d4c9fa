module github.com/ulplab/ulplab/browsertests

go 1.26.0

require (
	github.com/coder/websocket v1.8.15
	github.com/ulplab/ulplab v0.0.0
)

require (
	github.com/klauspost/cpuid/v2 v2.2.10 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/ulplab/ulplab => ../
