package check

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/ulplab/ulplab/experiments/check/internal/inquiry"
	"github.com/ulplab/ulplab/internal/words"
)

// The zone is a day ahead of most, by no whole number of hours, and has summer time.
const (
	zone     = "Pacific/Chatham"
	zoneFile = "/usr/share/zoneinfo/" + zone
)

// All of these write a decimal comma, and Turkish has its own upper case of i.
var locales = []string{"tr_TR", "de_DE", "fr_FR"}

// elsewhere returns the leg with another time zone and locale.
func elsewhere(reference *leg, isGo bool) *leg {
	settings := []string{"TZ=" + zone}
	locale := locales[0] // a Go program can only read its name
	if !isGo {
		locale = installedLocale()
	}
	if locale != "" {
		settings = append(settings, "LC_ALL="+locale+".UTF-8", "LANG="+locale+".UTF-8", "LANGUAGE="+locale)
	}
	l := like(reference, environmentLeg, "zone-and-locale", "the same, with "+words.Command(settings...))
	l.program = l.program.With(settings...)
	if locale == "" {
		l.How += ", and no other locale, since none of " + words.List(locales) + " is installed"
	}
	_, err := os.Stat(zoneFile)
	isZoneKnown := err == nil || isGo && runtime.GOOS != "windows" // Go brings its own zones
	if !isZoneKnown {
		l.Required = false
		l.skip("this machine has no "+zoneFile, "install tzdata")
	}
	return l
}

// installedLocale returns one of the locales, or "". The C library ignores one that it does not have.
func installedLocale() string {
	printed, _ := exec.Command("locale", "-a").Output() // without the command, none is known to work
	installed := strings.Fields(strings.ReplaceAll(string(printed), "UTF-8", "utf8"))
	for _, name := range locales {
		if slices.Contains(installed, name+".utf8") {
			return name
		}
	}
	return ""
}

// explainEnvironment tells the zone from the locale, by a run that changes only the zone.
func (m *matrix) explainEnvironment(ctx context.Context, l *leg) error {
	reference := m.reference()
	f := inquiry.Finding{Kind: inquiry.Environment, Legs: []string{l.Name}, Tick: l.diff.First}
	zoned, _, err := m.Attempt(ctx, reference.program.With("TZ="+zone))
	if err != nil {
		return err
	}
	zoneMatters, localeMatters := true, false
	if zoned != nil {
		byZone, _ := m.Compare(ctx, reference.out, zoned) // its only error is the context's
		byLocale, _ := m.Compare(ctx, zoned, l.out)
		zoneMatters, localeMatters = byZone.Changed(), byLocale.Changed()
	}
	var what, advice []string
	if zoneMatters {
		what, advice = append(what, "time zone"), append(advice, "Keep times in UTC, or name the zone in the program.")
	}
	if localeMatters {
		what, advice = append(what, "locale"), append(advice, "Format, parse and sort by a locale that the program names.")
	}
	f.Evidence = fmt.Sprintf("Another %s changes the output %s. The leg ran %s.", words.List(what), l.diff.When(), l.How)
	f.Advice = strings.Join(advice, " ")
	m.Findings = append(m.Findings, f)
	return ctx.Err()
}
