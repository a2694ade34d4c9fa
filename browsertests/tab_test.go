//go:build linux

// These tests drive Chromium. They are a module of their own, so that ulplab's users do not depend on chromedp.
package browsertests

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/ulplab/ulplab/internal/testuser"

	"github.com/chromedp/chromedp"

	"github.com/ulplab/ulplab/internal/testenv"
)

func TestMain(m *testing.M) { testuser.Main(m) }

// Tab is a page in a browser that runs until the test ends.
type Tab struct {
	context.Context
	T *testing.T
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
	tab.T.Helper()
	err := chromedp.Do(tab, steps...)
	if err != nil {
		tab.T.Fatal(err)
	}
}

// Eval returns the value of some JavaScript.
func Eval[T any](tab Tab, script string) T {
	tab.T.Helper()
	value, err := chromedp.Run(tab, chromedp.Evaluate[T](script))
	if err != nil {
		tab.T.Fatalf("%s: %v", script, err)
	}
	return value
}

// Until waits for a condition in JavaScript. The time limit only turns a hang into a failure.
func Until(condition string) chromedp.Action[chromedp.Void] {
	poll := chromedp.Poll[chromedp.Void](condition, chromedp.WithPollingInterval(100*time.Millisecond), chromedp.WithPollingTimeout(3*time.Minute))
	return func(ctx context.Context, t *chromedp.Target) (chromedp.Void, error) {
		done, err := poll(ctx, t)
		if err != nil {
			err = fmt.Errorf("%s: %w", condition, err)
		}
		return done, err
	}
}
