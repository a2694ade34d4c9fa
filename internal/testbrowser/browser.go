// Package testbrowser drives Chromium for tests.
package testbrowser

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/ulplab/ulplab/internal/testenv"
)

// Tab is a page in a browser that runs until the test ends.
type Tab struct {
	context.Context
	t *testing.T
}

// Open starts a browser, or skips the test.
func Open(t *testing.T) Tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.WindowSize(1300, 1100),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return Tab{ctx, t}
}

// Do takes some steps, which must succeed.
func (tab Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	err := chromedp.Do(tab, steps...)
	if err != nil {
		tab.t.Fatal(err)
	}
}

// Eval returns the value of some JavaScript.
func Eval[T any](tab Tab, script string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab, chromedp.Evaluate[T](script))
	if err != nil {
		tab.t.Fatalf("%s: %v", script, err)
	}
	return value
}

// Until waits for a condition in JavaScript. The time limit only turns a hang into a failure.
func Until(condition string) chromedp.Action[chromedp.Void] {
	return chromedp.Poll[chromedp.Void](condition, chromedp.WithPollingInterval(100*time.Millisecond), chromedp.WithPollingTimeout(2*time.Minute))
}
